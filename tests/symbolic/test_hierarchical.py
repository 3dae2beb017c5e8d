"""The algebra at K steps of symmetry breaking, against explicit matrices and sums over whole numbers of replicas."""

import itertools

import numpy as np
import pytest
import sympy as sp
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import linalg

from symrep import (
    Average,
    BorderedMatrix,
    InputError,
    Minimum,
    ReplicaMatrix,
    replica_limit,
    replicated_average,
    replicated_integral,
    replicated_sum,
    zero_temperature,
)

R = sp.Rational
n, beta, x1, x2, x3, y1, chi = sp.symbols("n beta x1 x2 x3 y1 chi", positive=True)
q0, q1, q2, y, z, z0, z1 = sp.symbols("q0 q1 q2 y z z0 z1", real=True)
entries = st.lists(st.fractions(-1, 1, max_denominator=7).map(R), min_size=5, max_size=5)
SIZES = [(4, 2), (6, 3), (6, 2), (8, 4, 2), (8, 8, 2), (8, 4, 2, 1)]


def written_out(sizes, diagonal, levels):
    """Entry by entry: the level of two replicas is the number of blocks that they share."""
    return sp.Matrix(
        sizes[0],
        sizes[0],
        lambda a, b: diagonal if a == b else levels[sum(a // x == b // x for x in sizes[1:])],
    )


@example(SIZES[3], [R(k, 7) for k in (1, -2, 3, 5, -6)], [R(k, 5) for k in (4, 1, -3, 2, 2)])
@settings(max_examples=6)
@given(st.sampled_from(SIZES), entries, entries)
def test_operations_are_those_of_ordinary_matrices(sizes, a, b):
    blocks, count = [x1, x2, x3][: len(sizes) - 1], len(sizes)
    whole = dict(zip([n, *blocks], map(sp.Integer, sizes), strict=True))
    first, second = ReplicaMatrix(n, 14 + a[4], a[:count], blocks), ReplicaMatrix(n, b[4], b[:count], blocks)
    A, B = written_out(sizes, 14 + a[4], a), written_out(sizes, b[4], b)

    def at(matrix):
        return written_out(sizes, matrix.diagonal.xreplace(whole), [x.xreplace(whole) for x in matrix.levels])

    assert ReplicaMatrix(sizes[0], b[4], b[:count], sizes[1:]).explicit() == B
    assert at(first @ second) == A * B
    assert at(2 - first / 3 + second + ReplicaMatrix(n, 1, 1)) == 2 * A**0 - A / 3 + B + sp.ones(len(A[0, :]))
    assert at(first.inverse()) * A == A**0
    assert at(second.apply(lambda x: x**3)) == B**3
    assert at(second.entrywise(lambda x: x**3)) == B.applyfunc(lambda x: x**3)
    scalars = [first.det(), first.trace(), first.total(), first.dot(second), second.trace(lambda x: x**2)]
    assert [x.xreplace(whole) for x in scalars] == [
        A.det(),
        A.trace(),
        sum(A),
        (A * B).trace(),
        (B * B).trace(),
    ]
    assert float(first.log_det().xreplace(whole)) == pytest.approx(np.linalg.slogdet(np.array(A, float))[1])
    assert np.allclose(np.array(at(second.apply(sp.exp)), float), linalg.expm(np.array(B, float)))


def test_a_bordered_matrix_may_be_hierarchical():
    matrix = BorderedMatrix(3, R(1, 2), ReplicaMatrix(8, 4, [R(1, 3), 1, 2], [4, 2]))
    A = matrix.explicit()
    assert matrix.inverse().explicit() == A.inv()
    assert (matrix.det(), matrix.dot(matrix)) == (A.det(), (A * A).trace())


def evaluated(node, values):
    """Averages and integrals on grids, each along an axis of its own."""
    if isinstance(node, Average | sp.Integral):
        grid = np.linspace(-8, 8, 33 if isinstance(node, Average) else 41)
        weights = np.full(len(grid), grid[1] - grid[0])
        if isinstance(node, Average):
            weights = weights * np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)
        body, x = (
            (node.body, node.variable) if isinstance(node, Average) else (node.function, node.variables[0])
        )
        return (
            evaluated(body, {key: np.asarray(v)[..., None] for key, v in values.items()} | {x: grid})
            @ weights
        )
    if not node.has(Average, sp.Integral):
        where = {"Where": lambda gap, above, below: np.where(gap > 0, above, below)}
        return sp.lambdify(list(values), node, [where, "numpy"])(*values.values())
    parts = [sp.Dummy() for _ in node.args]
    return sp.lambdify(parts, node.func(*parts))(*(evaluated(x, values) for x in node.args))


@pytest.mark.parametrize(("sizes", "values"), [((6, 3), (-1, 1)), ((8, 4, 2), (-1, 1)), ((6, 2), (-1, 0, 1))])
def test_a_replicated_sum_is_that_over_all_configurations(sizes, values):
    coupling = ReplicaMatrix(sizes[0], 0.4, [-0.03, -0.1, -0.25][: len(sizes)], sizes[1:])
    spins = np.array(list(itertools.product(values, repeat=sizes[0])))
    J = np.array(coupling.explicit(), float)
    exact = np.exp(0.2 * spins.sum(axis=1) - np.einsum("sa,ab,sb->s", spins, J, spins) / 2).sum()
    assert evaluated(replicated_sum(y / 5, y, coupling, z, values), {}) == pytest.approx(exact, rel=1e-8)


def test_decoupled_blocks_give_the_joint_integral():
    grid = np.linspace(-7, 7, 29)
    points = np.stack(np.meshgrid(*[grid] * 4), axis=-1).reshape(-1, 4)
    weight = np.prod(2 + np.sin(points), axis=-1) * (grid[1] - grid[0]) ** 4

    def joint(matrix, centre):
        return weight @ np.exp(-np.einsum("pi,ij,pj->p", points - centre, matrix, points - centre) / 2)

    covariance = ReplicaMatrix(4, 1.1, [0.2, 0.5], [2])
    C, log_weight = np.array(covariance.explicit(), float), sp.log(2 + sp.sin(y))
    mean = evaluated(replicated_average(log_weight, y, covariance, z, mean=0.4), {})
    assert mean == pytest.approx(joint(np.linalg.inv(C), 0.4) / np.sqrt(np.linalg.det(2 * np.pi * C)))
    integral = evaluated(replicated_integral(log_weight, y, covariance.inverse(), [z0, z1]), {})
    assert integral == pytest.approx(joint(np.linalg.inv(C), 0))


def test_the_limit_of_a_determinant_is_that_of_crisanti_and_sommers():
    inner, middle = 1 - q2, 1 - q2 + x2 * (q2 - q1)
    outer = middle + x1 * (q1 - q0)
    known = sp.log(inner) + sp.log(middle / inner) / x2 + sp.log(outer / middle) / x1 + q0 / outer
    limit = replica_limit(ReplicaMatrix(n, 1, [q0, q1, q2], [x1, x2]).log_det(), n)
    assert (limit - known).subs({q0: 0.1, q1: 0.4, q2: 0.8, x1: 0.3, x2: 0.6}) == pytest.approx(0, abs=1e-14)


def test_spins_at_no_replicas_and_no_temperature():
    coupling = ReplicaMatrix(n, -(beta**2) * q1, [-(beta**2) * q0, -(beta**2) * q1], [x1])
    limit = replica_limit(sp.log(replicated_sum(beta * y / 4, y, coupling, z)), n)
    field, point = sp.sqrt(q0) * z0 + sp.sqrt(q1 - q0) * z1 + R(1, 4), {q0: 0.3, q1: 0.7, y1: 1.2}
    known = Average(sp.log(Average((2 * sp.cosh(beta * field)) ** x1, z1)), z0) / x1
    warm = point | {beta: 2, x1: 0.4}
    assert evaluated(limit.subs(warm), {}) == pytest.approx(evaluated(known.subs(warm), {}))
    cold = zero_temperature(limit, beta, [sp.Eq(beta * x1, y1)], [x1])
    known = Average(sp.log(Average(sp.exp(y1 * abs(field)), z1)), z0) / y1
    assert evaluated(cold.subs(point), {}) == pytest.approx(evaluated(known.subs(point), {}))


def test_a_block_of_patterns_at_no_temperature_weighs_their_minimum():
    replicated = replicated_average(-beta * sp.cosh(y), y, ReplicaMatrix(n, 1, [q0, q1], [x1]), z)
    scalings = [sp.Eq(beta * (1 - q1), chi), sp.Eq(beta * x1, y1)]
    cold = zero_temperature(replica_limit(sp.log(replicated), n), beta, scalings, [q1, x1])
    least = Minimum(sp.cosh(y) + (y - sp.sqrt(q0) * z0 - sp.sqrt(1 - q0) * z1) ** 2 / (2 * chi), y)
    assert cold == Average(sp.log(Average(sp.exp(-y1 * least), z1)), z0) / y1


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: ReplicaMatrix(n, 1, [q0, q1, q2], [x1]), "2 off-diagonal"),
        (lambda: ReplicaMatrix(n, 1, [q0, q1], x1), "list of sizes"),
        (lambda: ReplicaMatrix(6, 1, [q0, q1], [4]).explicit(), "divide"),
        (
            lambda: ReplicaMatrix(n, 1, [q0, q1], [x1]) @ ReplicaMatrix(n, 1, [q0, q1], [x2]),
            "different blocks",
        ),
        (lambda: replicated_sum(y, y, ReplicaMatrix(n, 1, [q0, q1], [x1]), [z0]), "2 levels"),
    ],
)
def test_what_is_not_covered_is_refused(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
