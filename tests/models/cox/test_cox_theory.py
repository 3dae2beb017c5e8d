"""The Cox theory against separate solvers, limits in closed form, and its own finer grids."""

import functools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from symrep import Cox, InputError, UnsolvedError

model = functools.cache(Cox)
LASSO = "lam*Abs(b)"
CASES = json.loads(Path(__file__).with_name("solutions.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case["options"] | case["point"]))
def test_solutions_match_a_hand_derived_solver(case):
    solved = model(**case["options"]).solve(**case["point"])
    assert {name: solved[name] for name in case["expected"]} == pytest.approx(case["expected"], rel=2e-9)
    assert max(solved["residual"], solved["error"]) <= 1e-9


def test_the_fitted_hazard_matches_a_hand_derived_solver():
    """The values come from the solver of solutions.json."""
    table = model().sweep(zeta=0.5, eta=0.05, S=2, t_max=3, t_end=2, shape=2, t=[0.1, 1, 1.9, 2, 2.1])
    assert table["Lambda0"].tolist() == pytest.approx([0.01, 1, 3.61, 4, 4.41])
    assert table["Lambda"][:3].tolist() == pytest.approx(
        [0.0061274231647, 1.418581160989, 6.978923760072], 1e-9
    )
    assert table["Lambda"][3] > table["Lambda"][2]
    assert math.isnan(table["Lambda"][4])


@pytest.mark.parametrize("hazard", ["exact", "variational"])
def test_few_covariates_give_the_classical_fit(hazard):
    """With a weak signal, each row's information about a coefficient is 1."""
    solved = model(hazard=hazard).solve(zeta=1e-5, eta=0, S=0.003, shape=2, t=1.5)
    assert [solved["slope"], solved["mse"], solved["Lambda"]] == pytest.approx([1, 1e-5, 2.25], rel=1e-4)


def test_the_censored_share_has_its_closed_form():
    expected = (1 - math.exp(-1)) / 3 + math.exp(-1) * 2 / 3
    assert model().solve(zeta=0.5, eta=0.1, S=1e-4, t_max=3, t_end=1)["censored"] == pytest.approx(expected)


def test_a_lasso_that_selects_nothing_gives_the_null_fit():
    """Then the fitted hazard is the marginal one, and a row's residual has the variance of its mean."""
    solved = model(LASSO).solve(zeta=4, lam=100, S=1, sparsity=0.1, t_end=1, t=0.5)
    survival = stats.norm.expect(lambda y: np.exp(-0.5 * np.exp(y)), lb=-12, ub=12)
    information = (1 - solved["censored"]) / 4
    assert [solved[name] for name in ("w", "v", "tpr", "fpr")] == [0, 0, 0, 0]
    expected = [1, information, -information, -math.log(survival)]
    assert [solved[name] for name in ("mse", "g", "f", "Lambda")] == pytest.approx(expected, rel=1e-8)


def test_a_multiple_of_the_identity_rescales_the_problem():
    scaled = model(LASSO, spectrum="4").solve(zeta=0.5, lam=1, S=0.5, sparsity=0.2, t_max=2)
    plain = model(LASSO).solve(zeta=0.5, lam=0.5, S=1, sparsity=0.2, t_max=2)
    scaled["scatter"] *= 2
    for name in ("slope", "scatter", "tpr", "fpr"):
        assert scaled[name] == pytest.approx(plain[name], rel=2e-9)


def test_without_a_penalty_the_spectrum_drops_out():
    correlated = model(spectrum="0.2,1.8").solve(zeta=0.4, eta=0, S=1)
    plain = model().solve(zeta=0.4, eta=0, S=1)
    expected = [plain["slope"], plain["v"], plain["v"] ** 2 * (1 / 0.2 + 1 / 1.8) / 2]
    assert [correlated["slope"], correlated["v"], correlated["scatter"] ** 2] == pytest.approx(expected, 1e-9)


def test_a_rounded_lasso_is_close_to_the_lasso():
    point = {"zeta": 5.61, "S": 1.12, "sparsity": 0.728}
    rounded = model("lam*log(cosh(3*b))").solve(lam=0.0373, **point)
    assert rounded["mse"] == pytest.approx(model(LASSO).solve(lam=3 * 0.0373, **point)["mse"], rel=0.1)


def test_a_penalty_without_closed_forms_meets_its_equations():
    point = {"zeta": 3, "lam": 0.1, "S": 1, "sparsity": 0.2, "t_max": 2}
    solved = model("lam*b**4").solve(**point)
    m, g, f = (solved[name] for name in "mgf")
    z = np.linspace(-9, 9, 4001)
    weights, response, square = stats.norm.pdf(z) * (z[1] - z[0]), 0, 0
    for share, variance in ((0.2, m**2 / 0.2 - f), (0.8, -f)):
        field = z * math.sqrt(variance)
        b = optimize.newton(
            lambda b, field=field: g * b + 0.4 * b**3 - field, np.cbrt(field / 0.4), tol=1e-14
        )
        response += share * weights @ (1 / (g + 1.2 * b**2))
        square += share * weights @ b**2
    assert [solved["u2"], solved["v"] ** 2 + solved["w"] ** 2] == pytest.approx([response, square], rel=1e-9)
    assert "tpr" not in solved


@pytest.mark.parametrize("zeta", [0.05, 0.6, 4])
def test_the_variational_system_is_the_functional_confined_to_lines(zeta):
    cox, point = model(hazard="variational"), {"zeta": zeta, "eta": 0.07, "S": 1.5}
    by_engine = cox.theory.solve(cox.points(point), cox.tables)
    by_elements = cox.functional.solve(cox.points(point), cox.tables)
    for name in ("w", "v", "u2", "rho", "log_k", "free_energy"):
        assert by_elements[name] == pytest.approx(by_engine[name], rel=3e-9)
    assert by_engine["free_energy"][0] > model().solve(**point)["free_energy"]


def test_the_variational_hazard_reaches_the_boundary():
    solved = model(hazard="variational").solve(zeta=0.999, eta=0, S=1, t=2)
    assert [solved["g"] * solved["u2"], solved["kappa"]] == pytest.approx([1, solved["rho"]], rel=1e-8)
    assert solved["Lambda"] == pytest.approx(solved["k"] * 2 ** solved["rho"])


def test_the_jacobian_with_the_hazard_eliminated_is_that_of_the_equations():
    cox = model(LASSO)
    at = {"zeta": 1.4, "lam": 1, "S": 4, "sparsity": 0.05, "shape": 1, "t_max": 3, "t_end": 2}
    at |= {"m": 0.2, "g": 0.3, "f": -0.25}
    partials = cox.theory.evaluate(at, level=1).partials
    overlaps = np.linalg.solve(np.eye(3) - partials[3:, 3:], partials[3:, :3])
    for name, column in zip("mgf", (partials[:3, 3:] @ overlaps).T, strict=True):
        below, above = (
            cox.theory.evaluate(at | {name: at[name] + h}, level=1).sides[:3] for h in (-1e-4, 1e-4)
        )
        assert (above - below) / 2e-4 == pytest.approx(column, rel=1e-4)


@pytest.mark.parametrize("swept", [{"S": "0.5:3:7"}, {"t_max": "5:0.2:7:log"}, {"zeta": "0.1:3:7"}])
def test_a_sweep_gives_what_its_points_give_alone(swept):
    point = {"zeta": 0.5, "eta": 0.05, "S": 1, "t_max": 2}
    table, [name] = model().sweep(**point | swept, t=[0.01, 0.15]), swept
    for row in table.to_dict("records")[5::4]:
        alone = model().solve(**point | {name: row[name]}, t=row["t"])
        assert [row["v"], row["Lambda"]] == pytest.approx([alone["v"], alone["Lambda"]], rel=5e-9)


def spanning(low, high):
    return st.integers(0, 1000).map(lambda i: low * (high / low) ** (i / 1000))


CENSORING = {"t_max": spanning(0.1, 30), "t_end": spanning(0.05, 10), "shape": spanning(0.3, 4)}


@st.composite
def problems(draw, censoring):
    point = draw(
        st.fixed_dictionaries({"zeta": spanning(0.005, 10), "S": spanning(0.2, 5)}, optional=censoring)
    )
    if draw(st.booleans()):
        return "eta*b**2", point | {"eta": draw(spanning(1e-3, 10))}
    return LASSO, point | {"lam": draw(spanning(1e-3, 10)), "sparsity": draw(spanning(0.02, 1))}


@settings(max_examples=30)
@given(problems(CENSORING))
@example((LASSO, {"zeta": 3.93, "S": 3.13, "lam": 7.5, "sparsity": 0.636, "t_max": 0.225, "shape": 1.5}))
@example(("eta*b**2", {"zeta": 1.48, "S": 1.87, "eta": 0.00107, "t_max": 0.244, "shape": 3.73}))
@example(("eta*b**2", {"zeta": 1.17, "S": 4.06, "eta": 7.4, "t_max": 0.136, "shape": 0.393}))
def test_random_points_are_solved_within_their_error(problem):
    penalty, point = problem
    cox = model(penalty)
    solved = cox.solve(**point)
    # Asking for the hazard at a time moves the panels, takes them further out, and spares the tails less.
    finer = cox.theory.solve(cox.points(point | {"t": 1e-300}), cox.tables, tolerance=4e-12)
    for name in ("w", "v", "u2", "m", "g", "f", "scatter", "mse"):
        assert solved[name] == pytest.approx(
            finer[name][0], rel=solved["error"] + finer["error"][0], abs=1e-140
        )


@settings(max_examples=60)
@given(problems({}))
def test_the_ansatz_costs_free_energy_at_random_points(problem):
    penalty, point = problem
    exact, variational = (model(penalty, hazard).solve(**point) for hazard in ("exact", "variational"))
    assert variational["free_energy"] > exact["free_energy"] - 1e-9 * max(1, abs(exact["free_energy"]))


def test_the_boundary_under_censoring_is_where_the_data_become_separable():
    """With no signal, an estimate exists while zeta is below the mean squared distance of a Gaussian from the
    predictors that tie every event and put no censored row above them."""
    censored = math.exp(-0.5)

    def distance(level):
        above = (1 + level**2) * stats.norm.cdf(level) + level * stats.norm.pdf(level)
        return (1 - censored) * (1 + level**2) + censored * above

    boundary = optimize.minimize_scalar(distance).fun
    table = model().sweep(zeta=[0.995 * boundary, 1.005 * boundary, 0.9], eta=0, S=0.01, t_end=0.5)
    assert table["status"][0] == "ok"
    assert table["v"][0] > 50
    for status in table["status"][1:]:
        assert status.startswith(f"no estimate exists: past zeta = {boundary:.3g} ")


def test_the_boundary_is_named_from_far_beyond_it():
    point = {"eta": 0, "S": 0.346, "t_max": 0.514}
    assert model().solve(zeta=0.434, **point)["v"] > 100
    with pytest.raises(UnsolvedError, match=r"past zeta = 0\.435 "):
        model().solve(zeta=0.78, **point)


@pytest.mark.parametrize(
    ("options", "point", "cause"),
    [
        ({}, {"zeta": 1, "eta": 0}, "no estimate exists"),
        ({"hazard": "variational"}, {"zeta": 1.2, "eta": 0}, "no estimate exists"),
        ({"penalty": LASSO}, {"zeta": 2, "lam": 0}, "no estimate exists"),
        ({"spectrum": "0,2"}, {"zeta": 0.3, "eta": 0}, "singular"),
        ({}, {"zeta": 2, "eta": 1e-17}, "not resolved"),
        ({}, {"zeta": 0.5, "eta": 0.1, "t_end": 1e-15}, "follow-up is so short"),
        ({}, {"zeta": 0.5, "eta": 0.1, "S": 100}, "limit of 50"),
    ],
)
def test_points_without_an_answer_name_the_cause(options, point, cause):
    with pytest.raises(UnsolvedError, match=cause):
        model(**options).solve(**{"S": 1} | point)


@pytest.mark.parametrize(
    ("options", "point", "cause"),
    [
        ({"hazard": "linear"}, {}, "must be one of exact, variational"),
        ({"hazard": "variational"}, {"eta": 0.1, "t_max": 2}, "does not cover censoring"),
        ({"penalty": LASSO, "spectrum": "0.2,1.8"}, {"lam": 1}, "only for a ridge"),
        ({"penalty": "c*b**2 + b", "spectrum": "0.2,1.8"}, {"c": 1}, "only for a ridge"),
        ({"penalty": "c*b**2 + b"}, {"c": [1, -1]}, "not convex in b at c=-1"),
        ({"penalty": "eta*u**2"}, {"eta": 1, "u": 1}, "does not depend on b"),
        ({"penalty": "g*b**2"}, {}, "already has a meaning"),
        ({}, {"eta": -1}, "eta must be"),
        ({}, {"eta": 1, "start": {"f": 1}}, "must be negative"),
        ({}, {"eta": 1, "start": {"rho": 1}}, "takes no starting value"),
    ],
)
def test_what_the_theory_does_not_cover_is_refused(options, point, cause):
    with pytest.raises(InputError, match=cause):
        Cox(**options).solve(zeta=0.5, S=1, **point)


@pytest.mark.parametrize("start", [{"w": 5, "v": 0.01}, {"f": -100, "m": 1e-3}, {"m": 1e300}])
def test_the_solution_does_not_depend_on_the_start(start):
    assert model().solve(zeta=0.5, eta=0.05, S=1, start=start)["w"] == pytest.approx(1.22485049945, rel=1e-9)


def test_the_figure_shows_the_hazard_that_is_solved():
    point = {"zeta": 0.5, "eta": 0.05, "S": 1.0, "shape": 2.0, "t_max": 2.0}
    fitted, true = model().portrait(point).axes[0].lines
    t, hazard = fitted.get_xydata()[60]
    assert hazard == pytest.approx(model().solve(**point, t=t)["Lambda"])
    assert true.get_ydata()[60] == pytest.approx(t**2)
