"""Compiled values, derived equations and Jacobians of nests, against an evaluator that rewrites nothing.

SYMREP_NESTS sets how many random ones are tried through C.
"""

import copy
import os

import numpy as np
import pytest
import sympy as sp
from grammar import TABLES, Grammar, x
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from naive import evaluate
from scipy import stats
from through_c import Compiler

from symrep import (
    Average,
    Binomial,
    Density,
    Finite,
    InputError,
    Minimum,
    Model,
    Poisson,
    Root,
    Table,
    UnsolvedError,
)
from symrep.symbolic.kinks import unlisted_gaps
from symrep.symbolic.system import System
from symrep.theory import Theory

slope, z, w, u = sp.symbols("slope z w u", real=True)
STEP, SIMPSON = 1e-3, np.array([1, 4, 1]) / 6
# A derivative is compared over a short window, which a kink of the nest may fall into. It must agree in one.
WINDOWS = {0.8137: 1e-10, 1.2719: 1e-13, 0.6043: 1e-13}  # each with the naive evaluator's tolerance
REFUSALS = (
    "cannot locate the kink",
    "a moving jump for each",
    "at most 32 kinks",
    "simplify the formula",
    "recursion depth",
)


def mismatches(nest, elementary, is_adaptive, compiler):
    """For each window in turn: in the value, in the derived equation and in its Jacobian, over what is allowed."""
    # The equations are x = 1 and slope = nest' + 4 x**3, which is not linear in x, and so is solved for slope.
    system = System(nest + x**4 - slope * (x - 1), {x: 1, slope: None}, {"value": nest}, is_trusted=True)
    theory = Theory(None, lambda: system, is_adaptive)
    if compiler:
        theory.kernel.address = compiler.address(theory.kernel.source)

    def compiled(point, level):
        found = theory.evaluate({"x": point}, TABLES, level)
        return found.results["value"], found.sides[1] - 4 * point**3, found.partials[1, 0] - 12 * point**2

    for centre, tolerance in WINDOWS.items():
        points = centre + STEP * np.array([-1, 0, 1])
        found = np.array([compiled(point, 0 if is_adaptive else 3) for point in points])
        expected = evaluate(elementary, {x: points[::2]}, TABLES, tolerance)
        allowed = np.array([1e-7, 2e-5, 1e-4]) * np.maximum.accumulate(1 + abs(found).max(axis=0))
        if not is_adaptive:  # a fixed rule is as good as its agreement with others, which the solver demands
            allowed += 10 * sum(abs(found[1] - compiled(centre, level)) for level in (1, 2)).cumsum()
        value = abs(found[::2, 0] - expected).max()
        equation = abs(SIMPSON @ found[:, 1] - (expected[1] - expected[0]) / (2 * STEP))
        jacobian = abs(SIMPSON @ found[:, 2] - (found[2, 1] - found[0, 1]) / (2 * STEP))
        yield np.array([value, equation, jacobian]) / allowed


def assert_right(nest, is_adaptive, compiler=None, elementary=None):
    # Where each count has a kink of its own under a function, the Jacobian leaves out that those move.
    inner = [(node, outer.variable) for outer in nest.atoms(Average) for node in outer.body.atoms(Average)]
    checked = 2 if any(unlisted_gaps(node, variable) for node, variable in inner) else 3
    tried = []
    for excess in mismatches(nest, nest if elementary is None else elementary, is_adaptive, compiler):
        if (excess[:checked] <= 1).all():
            return
        tried.append(excess)
    raise AssertionError(f"{nest} is off by {np.array(tried).round(1).tolist()} times what is allowed")


def assert_right_or_refused(random, compiler=None):
    elementary = Grammar(copy.deepcopy(random), is_elementary=True).nest()
    nest = Grammar(random).nest()
    assume(x in nest.free_symbols)
    try:
        assert_right(nest, random.choice([True, True, False]), compiler, elementary)
    except InputError as error:
        assume(not any(refusal in str(error) for refusal in REFUSALS))
        raise


@settings(max_examples=5)
@given(st.randoms(use_true_random=True))
def test_random_nests(random):
    assert_right_or_refused(random)


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    return Compiler(tmp_path_factory.mktemp("nests"))


@settings(max_examples=int(os.environ.get("SYMREP_NESTS", 40)))
@given(random=st.randoms(use_true_random=True))
def test_random_nests_through_c(compiler, random):
    assert_right_or_refused(random, compiler)


def step(gap):
    return sp.Piecewise((1, gap > 0), (0, True))


TILT = sp.cosh(z + x * w)
ONCE_WRONG = {
    "a ratio over one variable": Average(Average(TILT * sp.tanh(z + x * w) ** 2, w) / Average(TILT, w), z),
    "a logarithm of an average": Average(sp.log(Average(sp.sqrt(TILT), w)), z),
    "a law that holds a namesake": Average(
        sp.log(Average(sp.cosh(x * z), z, Finite([1, z]))), z, Finite([1, x])
    ),
    "a kink outside the interval": Average(Minimum((u - x * z) ** 2 + sp.Abs(u + 1), u, 0).minimiser, z),
    "a kink that crosses a limit": Average(Minimum((u + z) ** 2 / x + sp.Abs(u - z), u, -x, 1), z),
    "a jump within a root": Average(Root(u + sp.tanh(u) - step(z - x), u), z),
    "a jump for each count": Average(sp.cos(z) * Average(step(z + w - x), w, Poisson(1)), z),
    "a jump for each table entry": Average(Average(step(z + x * w), w, Table("t")), z),
    "a jump for each success": Average(sp.log(1 + Average(step(z + w - x), w, Binomial(3, sp.S.Half))), z),
    "a density with a moving jump": Average(z + step(z - x), z, Density(sp.exp(-(z**2)) * step(z - x), z)),
    "cases within a condition": Average(step(Average(z * step(z - x), z) - z), z),
    "a jump in an inner density": Average(Average(w, w, Density(1 + step(x * z - u), u, -1, 1)) ** 2, z),
    "a kink that is not real": Average(sp.Abs(z) * sp.Max(sp.tanh(z / x), 2), z, Density(1 + z**2, z, -1, 2)),
    "a jump that is never reached": Average(sp.log(2 + step(sp.tanh(x * z) - 9 * x)), z),
    "one kink in two forms": Average(
        sp.log(
            Average(
                1 + step(5 * x * z / 17 - 11 * w / 13 - sp.Rational(7, 19)),
                w,
                Density(3 - 2 * step(x / 2 - u), u, -1, 2),
            )
        ),
        z,
    ),
    "a point that crosses a jump": Average(Average(step(w - x), w, Finite([0, z])) ** 2, z),
}


@pytest.mark.parametrize("is_adaptive", [True, False])
@pytest.mark.parametrize("name", ONCE_WRONG)
def test_nests_that_rewrites_can_spoil(compiler, name, is_adaptive):
    assert_right(ONCE_WRONG[name], is_adaptive, compiler)


def test_a_jump_moves_rightly_among_large_numbers():
    """The step is at z = size - x size, where terms of that size cancel."""
    size = sp.Symbol("size", positive=True)
    chance = Average(step((z + x * size) / (1 + x) - size / (1 + x)), z)
    solved = Model((x - 1) ** 2, {x: 1}, {"slope": chance.diff(x)}).sweep(size=np.geomspace(1, 1e6, 30))
    np.testing.assert_allclose(solved.slope, solved["size"] / np.sqrt(2 * np.pi), rtol=1e-9)


def test_jumps_that_cannot_be_followed_are_refused():
    nest = Average(sp.log(1 + Average(step(z + w - x), w, Poisson(1))), z)
    with pytest.raises(InputError, match="a moving jump for each w"):
        Model(x**2 + nest, {x: 1}).solve()


@pytest.mark.parametrize("body", [sp.atan(1 / (z - x)), Minimum((z - x) * u, u, -1, 1).minimiser], ids=str)
def test_a_jump_that_the_engine_cannot_see_is_refused(body):
    with pytest.raises(UnsolvedError, match="not flat"):
        Model(Average(body, z) - slope * (x - 1), {x: 1, slope: 0}).solve()


def test_a_kinked_minimum_that_is_not_known_to_be_convex():
    """The soft threshold's Moreau envelope, and the chance that it is not 0. Cauchy's has two wells from 4 on."""
    soft = Minimum((u - z) ** 2 / 2 + w * sp.Abs(u), u)
    selected = Average(sp.Piecewise((1, sp.Ne(soft.minimiser, 0)), (0, True)), z)
    solved = Model((x - 1) ** 2, {x: 1}, {"envelope": Average(soft, z), "selected": selected}).solve(w=0.3)
    tail, height = stats.norm.sf(0.3), stats.norm.pdf(0.3)
    assert [solved["envelope"], solved["selected"]] == pytest.approx(
        [1 / 2 - 1.09 * tail + 0.3 * height, 2 * tail]
    )
    cauchy = Average(Minimum((u - z) ** 2 / 2 + w * sp.log(1 + u**2), u), z)
    status = Model((x - 1) ** 2, {x: 1}, {"envelope": cauchy}).sweep(w=[3.99, 4.01]).status
    assert status[0] == "ok" and "several local minima" in status[1]


def test_the_chance_of_resting_on_a_corner_moves_with_the_threshold():
    soft = Minimum((u - z) ** 2 / 2 + x * sp.Abs(u), u).minimiser
    zeros = Average(sp.Piecewise((1, sp.Eq(soft, 0)), (0, True)), z)
    solved = Model(zeros - slope * (x - 1), {x: 1, slope: 0}).solve()
    assert solved["slope"] == pytest.approx(2 * stats.norm.pdf(1), rel=1e-9)


def test_one_step_of_replica_symmetry_breaking():
    """The values at beta = 3 are from an independent solver. In the cold, the inner average overflows a float."""
    beta, q0, gap = sp.symbols("beta q0 gap", positive=True)
    field = beta * (sp.sqrt(q0) * z + sp.sqrt(gap) * w + sp.Rational(3, 10))
    q1 = q0 + gap
    energy = -beta / 4 * (1 - 2 * q1 + (1 - x) * q1**2 + x * q0**2)
    energy -= Average(sp.log(Average((2 * sp.cosh(field)) ** x, w)), z) / (beta * x)
    model = Model(energy, {q0: 0.45, gap: 0.35, x: 1 / beta})
    warm, cold = model.solve(beta=3), model.solve(beta=200)
    assert [warm["q0"], warm["x"], warm["free_energy"]] == pytest.approx(
        [0.48326762368, 0.31364394454, -0.8141001671], rel=1e-8
    )
    assert 0 < 1 - cold["q0"] - cold["gap"] < 1 / 200


@settings(max_examples=6)
@given(random=st.randoms(use_true_random=True))
def test_random_joint_problems(compiler, random):
    nest = Average(sp.tanh(Grammar(random).joint((z,))), z)
    assert_right(nest, random.choice([True, False]), compiler)


@settings(max_examples=2)
@given(random=st.randoms(use_true_random=True))
def test_random_means_over_vectors(compiler, random):
    elementary = Grammar(copy.deepcopy(random), is_elementary=True).vector_mean((), 0)
    assert_right(Grammar(random).vector_mean((), 0), random.choice([True, False]), compiler, elementary)
