"""Replica algebra against ordinary matrices and numerical integrals."""

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, linalg

from symrep import Average, Finite, InputError, Minimum
from symrep.symbolic.replica import BorderedMatrix, ReplicaMatrix
from symrep.symbolic.replica_limits import (
    replica_limit,
    replicated_average,
    replicated_integral,
    zero_temperature,
)

n, beta, chi, h = sp.symbols("n beta chi h", positive=True)
Q, q, R, r, y, z = sp.symbols("Q q R r y z", real=True)
entries = st.fractions(-1, 1, max_denominator=9).map(sp.Rational)


def at(matrix, size):
    """The matrix, worked out for a symbolic n, written out at a whole one."""
    if isinstance(matrix, BorderedMatrix):
        corner, edge = (entry.subs(n, size) for entry in (matrix.corner, matrix.edge))
        return BorderedMatrix(corner, edge, sized(matrix.block, size)).explicit()
    return sized(matrix, size).explicit()


def sized(matrix, size):
    return ReplicaMatrix(size, matrix.diagonal.subs(n, size), matrix.off_diagonal.subs(n, size))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 4), entries, entries, entries, entries)
def test_operations_are_those_of_ordinary_matrices(size, a, b, c, d):
    first, second = ReplicaMatrix(n, 5 + a, b), ReplicaMatrix(n, c, d)
    A, B, identity = at(first, size), at(second, size), sp.eye(size)
    assert at(first @ second, size) == A * B
    assert at(2 - first * 3 + second - 1, size) == identity - 3 * A + B
    assert at(first.inverse(), size) == A.inv()
    assert at(second.apply(lambda x: x**3), size) == B**3
    scalars = [first.det(), first.trace(), first.total(), first.dot(second), second.trace(lambda x: x**2)]
    assert [x.subs(n, size) for x in scalars] == [
        A.det(),
        A.trace(),
        sum(A),
        (A * B).trace(),
        (B * B).trace(),
    ]
    assert np.allclose(np.array(at(first.apply(sp.log), size), float), linalg.logm(np.array(A, float)))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 4), entries, entries, entries, entries)
def test_bordered_operations_are_those_of_ordinary_matrices(size, a, b, c, d):
    first = BorderedMatrix(6 + a, b, ReplicaMatrix(n, 6 + c, d))
    second = BorderedMatrix(d, c, ReplicaMatrix(n, b, a))
    A, B = at(first, size), at(second, size)
    assert at(first.inverse(), size) == A.inv()
    assert at(first.conditional(), size) == A.inv()[1:, 1:].inv()
    scalars = [first.det(), sp.exp(first.log_det()), first.trace(), first.dot(second)]
    assert [x.subs(n, size) for x in scalars] == [A.det(), A.det(), A.trace(), (A * B).trace()]


def gaussian_mean(average):
    """A mean over z of an expression with one integral in it, by quadrature."""
    [inner] = average.body.atoms(sp.Integral)
    integrand, outer = sp.lambdify((y, z), inner.function), sp.lambdify(h, average.body.subs(inner, h))
    nodes, weights = np.polynomial.hermite_e.hermegauss(30)
    values = [outer(integrate.quad(integrand, -12, 12, args=(node,))[0]) for node in nodes]
    return weights @ values / weights.sum()


def test_decoupled_replicas_give_the_joint_integral():
    grid = np.linspace(-9, 9, 241)
    pairs = np.stack(np.meshgrid(grid, grid), axis=-1)
    weight = np.prod(1 / np.cosh(pairs), axis=-1) * (grid[1] - grid[0]) ** 2

    def joint(matrix, centre):
        return np.sum(
            weight * np.exp(-np.einsum("xyi,ij,xyj->xy", pairs - centre, matrix, pairs - centre) / 2)
        )

    covariance = np.array([[1.5, 0.6], [0.6, 1.5]])
    mean = replicated_average(-sp.log(sp.cosh(y)), y, ReplicaMatrix(2, 1.5, 0.6), z, mean=0.4)
    normalisation = 2 * np.pi * np.sqrt(np.linalg.det(covariance))
    assert gaussian_mean(mean) == pytest.approx(joint(np.linalg.inv(covariance), 0.4) / normalisation)
    integral = replicated_integral(-sp.log(sp.cosh(y)), y, ReplicaMatrix(2, 1.5, -0.4), z)
    assert gaussian_mean(integral) == pytest.approx(joint(np.array([[1.5, -0.4], [-0.4, 1.5]]), 0))


def test_replica_limits():
    assert replica_limit(ReplicaMatrix(n, Q, q).log_det(), n) == sp.log(Q - q) + q / (Q - q)
    assert replica_limit(sp.log(Average(sp.cosh(h * z) ** n, z)), n) == Average(sp.log(sp.cosh(h * z)), z)
    tilted = sp.log(Average(sp.exp(n * h * z**2), z) * Average((1 + z**2) ** (2 * n), z))
    assert replica_limit(tilted, n) == Average(h * z**2, z) + Average(2 * sp.log(1 + z**2), z)


def test_the_log_of_an_integral_becomes_a_minimum():
    smoothed = sp.log(
        sp.Integral(sp.exp(-beta * sp.cosh(y) - (y - h) ** 2 / (2 * (Q - q))), (y, -sp.oo, sp.oo))
    )
    limit = zero_temperature(smoothed - sp.log(Q - q), beta, [sp.Eq(beta * (Q - q), chi)], [q])
    assert limit == -Minimum(sp.cosh(y) + (y - h) ** 2 / (2 * chi), y)

    energy = sp.lambdify(y, (-limit).body.subs({h: 2, chi: 0.5}), "mpmath")
    least = mpmath.findroot(lambda x: mpmath.diff(energy, x), 1)
    cold = mpmath.quad(lambda x: mpmath.exp(-1e4 * energy(x)), mpmath.linspace(1, 1.5, 21))
    assert float(mpmath.log(cold) / 1e4) == pytest.approx(-float(energy(least)), abs=1e-3)


def test_an_integrals_ends_confine_the_minimum():
    bounded = sp.log(3 * sp.Integral(y**beta * sp.exp(-beta * (y + h)), (y, 2, 5)))
    assert zero_temperature(bounded, beta) == -h - Minimum(y - sp.log(y), y, 2, 5)


def test_divergent_terms_may_cancel():
    scalings = [sp.Eq(Q - q, chi / beta), sp.Eq(r, beta**2 * h), sp.Eq(R + r, beta * y)]
    assert zero_temperature(R * Q + r * q, beta, scalings, [q, R, r]) == Q * y - chi * h
    across = Average(beta**2 * z**2 + beta * z**4, z) - beta**2 * Average(z**2, z)
    assert zero_temperature(across, beta) == Average(z**4, z)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: replica_limit(1 + n, n), "no limit"),
        (lambda: replica_limit(sp.sqrt(n), n), "not smooth"),
        (lambda: replica_limit(Average(z, z, Finite([n, 2 * n])) - Average(z, z, Finite([0, 0])), n), "law"),
        (lambda: zero_temperature(beta**2 * h, beta), "no finite limit"),
        (lambda: zero_temperature(beta * Q, beta, [sp.Eq(Q**2, 1 / beta)], [Q]), "linear"),
        (lambda: zero_temperature(beta * Q, beta, [sp.Eq(Q - q, 1 / beta)], [Q, q]), "fix each"),
        (lambda: zero_temperature(beta * Q, beta, [sp.Eq(Q, 1 / beta)]), "fix each"),
        (lambda: zero_temperature(sp.Function("G")(beta * h), beta), "not known"),
        (lambda: zero_temperature(sp.log(sp.Integral(sp.exp(-beta * y), y)), beta), "definite"),
        (lambda: zero_temperature(sp.Integral(sp.exp(-beta * y), (y, 0, 1)), beta), "log of"),
        (lambda: zero_temperature(sp.log(sp.Integral(sp.exp(-y), (y, 0, beta))), beta), "ends"),
        (lambda: ReplicaMatrix(n, Q, Q).inverse(), "singular"),
        (lambda: ReplicaMatrix(n, Q, q) @ ReplicaMatrix(2, Q, q), "different numbers"),
        (lambda: ReplicaMatrix(n, Q, q).explicit(), "whole number"),
        (lambda: ReplicaMatrix(n, "Q", q), "SymPy expression"),
    ],
)
def test_what_is_not_covered_is_refused(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
