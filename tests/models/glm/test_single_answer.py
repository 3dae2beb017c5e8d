"""Flat objectives have no single answer, and a non-convex one has only its deepest well."""

import functools

import numpy as np
import pytest
from scipy import optimize

from symrep import GLM, UnsolvedError

DEAD_ZONE = "lam*Max(0, Abs(b) - 1)"
TWO_WELLS = "-log(exp(-(y - u - 2)**2/2) + w*exp(-(y - u + 2)**2/2))"
MCP = "Piecewise((lam*Abs(b) - b**2/(2*a), Abs(b) <= a*lam), (a*lam**2/2, True))"
SCAD = (
    "Piecewise((lam*Abs(b), Abs(b) <= lam), ((2*a*lam*Abs(b) - b**2 - lam**2)/(2*(a - 1)), Abs(b) <= a*lam), "
    "(lam**2*(a + 1)/2, True))"
)
MANY = "no single estimate exists: many fits"
model = functools.cache(GLM)


def can_fit_within(alpha, width, bound):
    """Whether some |b_j| <= bound puts every row of a simulated data set within `width` of its response."""
    rng, p = np.random.default_rng(0), 200
    X = rng.standard_normal((round(alpha * p), p)) / np.sqrt(p)
    y = X @ rng.standard_normal(p) + 0.5 * rng.standard_normal(len(X))
    limits = np.concatenate([y + width, width - y])
    return optimize.linprog(np.zeros(p), np.vstack([X, -X]), limits, bounds=(-bound, bound)).success


@pytest.mark.parametrize(
    ("options", "point", "few", "many", "width", "bound"),
    [
        ({"penalty": DEAD_ZONE}, {"lam": 1}, 0.28, 0.5, 0, 1),
        ({"loss": "Max(0, Abs(y - u) - width)"}, {"lam": 0, "width": 0.5}, 1.5, 2.5, 0.5, np.inf),
    ],
)
def test_ties_are_refused_where_linear_programming_finds_room(options, point, few, many, width, bound):
    assert can_fit_within(few, width, bound) and not can_fit_within(many, width, bound)
    curve = model(**options).sweep(alpha=[many, few, many], S=1, sigma=0.5, **point)
    assert [status[: len(MANY)] for status in curve.status] == ["ok", MANY, "ok"]
    assert np.isnan(curve.mse[1])
    simulated = model(**options).simulate(alpha=[few, many], S=1, sigma=0.5, p=200, trials=2, jobs=1, **point)
    assert "2 of 2 data sets, no single estimate" in simulated.status[0]
    assert simulated.mse[1] == pytest.approx(curve.mse[0], rel=0.3)


@pytest.mark.parametrize("alpha", [0.001, 0.01, 0.1])
def test_a_dead_zone_with_few_rows_is_refused(alpha):
    with pytest.raises(UnsolvedError, match=MANY):
        model(penalty=DEAD_ZONE).solve(alpha=alpha, S=1, sigma=0.5, lam=1)


def test_a_tie_is_seen_where_both_formulas_flatten_smoothly():
    rounded = GLM("Max(0, 1 - y*u)**2", "lam*Max(0, Abs(b) - 1)**2", "probit")
    point = {"S": 1, "sigma": 0.5, "lam": 1, "alpha": [0.2, 1]}
    assert [status[: len(MANY)] for status in rounded.sweep(**point).status] == [MANY, "ok"]
    simulated = rounded.simulate(p=60, trials=2, jobs=1, **point).status
    assert "no single estimate" in simulated[0] and simulated[1] == "ok"


def test_the_deeper_well_is_followed_along_a_sweep():
    """The wells lie at intercepts of -2 and 2, with depths 0 and log(w)."""
    wells, point = model(TWO_WELLS, intercept=True), {"alpha": 20, "S": 1, "sigma": 0.3, "lam": 5}
    curve = wells.sweep(w=[0.5, 0.99, 1, 1.01, 2], **point)
    np.testing.assert_allclose(curve.intercept, [-2, -2, np.nan, 2, 2], atol=0.01)
    assert "does not choose between two solutions" in curve.status[2]
    simulated = wells.simulate(w=[0.5, 2], p=40, trials=2, jobs=1, **point)
    np.testing.assert_allclose(simulated.intercept, [-2, 2], atol=0.05)


@pytest.mark.parametrize(("w", "start", "expected"), [(1, 2, 2), (1, -2, -2), (0.5, 2, -2)])
def test_a_start_chooses_only_between_equal_wells(w, start, expected):
    point = {"alpha": 20, "S": 1, "sigma": 0.3, "lam": 5, "w": w}
    solved = model(TWO_WELLS, intercept=True).solve(start={"intercept": start}, **point)
    assert solved["intercept"] == pytest.approx(expected, abs=0.01)


def test_a_narrow_well_is_found_far_away():
    far = GLM("-exp(-(y - u)**2) - w*exp(-(y - u - 500)**2)", intercept=True)
    curve = far.sweep(w=[0.5, 2], alpha=30, S=1, sigma=0.3, lam=1)
    np.testing.assert_allclose(curve.intercept, [0, -500], atol=1e-6)


def test_the_deeper_well_may_lie_at_the_opposite_slope():
    """Swapping the wells' depths is the same as flipping b."""
    either_sign = GLM("-log(exp(-(y - u)**2/2) + w*exp(-(y + u)**2/2))")
    point = {"w": [0.5, 2], "alpha": 200, "S": 1, "sigma": 0.3, "lam": 1}
    slopes = either_sign.sweep(**point).slope
    assert slopes[0] > 0.8 and slopes[1] == pytest.approx(-slopes[0], rel=1e-7)
    simulated = either_sign.simulate(p=20, trials=2, jobs=1, **point)
    np.testing.assert_allclose(simulated.slope, slopes, atol=0.05)


def test_a_local_minimum_is_refused_if_separating_the_classes_costs_less():
    """Below the existence boundary the loss can go to 0, at a cost of at most a lam**2/2 for each coefficient."""
    with pytest.raises(UnsolvedError, match="some fit has a lower objective"):
        GLM("logistic", MCP, "logistic").solve(alpha=2, S=0.3, lam=0.3, a=20, sparsity=0.2)


@pytest.mark.parametrize("unit", [1, 1e-10])
def test_scad_is_judged_alike_in_any_units(unit):
    """Scaling S, sigma and lam together only scales the estimate."""
    point = {"S": unit, "sigma": 0.5 * unit, "lam": 0.05 * unit, "a": 3.7, "sparsity": 0.2}
    curve = model(penalty=SCAD).sweep(alpha=[0.5, 1.05, 3], **point)
    assert [status.startswith("outside the theory") for status in curve.status] == [True, True, False]


def test_a_vanishing_scad_is_least_squares_or_outside_the_theory():
    curve = model(penalty=SCAD).sweep(alpha=[0.5, 1.05, 2], S=1, sigma=0.5, lam=1e-10, a=3.7)
    assert all("the penalty is not convex" in status for status in curve.status[:2])
    assert curve.mse[2] == pytest.approx(0.25, rel=1e-8)
