"""The built-in models pass symrep.testing's checks, and each check catches the fault that it is for."""

import dataclasses

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from symrep import GLM, Average, Cox, InputError, Ising, Model, testing

HUBER, HINGE = GLM("huber"), GLM("hinge", teacher="probit")
LASSO = GLM(penalty="lam*Abs(b)")
ISING = Ising(loss="logistic", theory="asymptotic")
COX = Cox(hazard="variational")
GLM_RANGES = {"alpha": (0.3, 10), "S": (0.5, 2), "sigma": (0.3, 1), "lam": (0.05, 1)}
CASES = {
    "huber": (HUBER, GLM_RANGES),
    "hinge": (HINGE, GLM_RANGES),
    "lasso": (LASSO, GLM_RANGES | {"sparsity": (0.05, 1)}),
    "ising": (
        ISING,
        {"N": (100, 10**4), "M": (100, 1000), "d": (3, 4), "K0": (0.1, 0.35), "lam": (0.1, 0.3)},
    ),
    "cox": (COX, {"zeta": (0.1, 2), "S": (0.5, 1.5), "eta": (0.1, 2)}),
}


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=10)
@given(st.data())
def test_derivatives_and_stationarity(case, data):
    model, ranges = CASES[case]
    point = data.draw(testing.points(model, **ranges))
    testing.assert_stationary(model, point)
    testing.assert_derivatives(model, point, data.draw(testing.displacements(model)))


@pytest.mark.parametrize(
    ("model", "point", "only"),
    [
        (HUBER, {"alpha": 2, "S": 1, "sigma": 1, "lam": 0.2, "delta": 1}, ["Vh"]),
        (ISING, {"N": 200, "M": 400, "d": 3, "K0": 0.4, "lam": 0.1}, ["chi", "K", "eta", "fpr"]),
        (COX, {"zeta": 0.5, "S": 1, "eta": 0.1}, ["u2", "mse"]),
    ],
)
def test_kernels_match_mpmath(model, point, only):
    testing.assert_kernels(model, point, only)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "point"),
    [
        (HINGE, {"alpha": 20, "S": 3, "sigma": 0.1, "lam": 0.01}),
        (Ising(theory="asymptotic"), {"N": 200, "M": 400, "d": 3, "K0": 0.4, "lam": 0.5}),
    ],
)
def test_error_does_not_understate(model, point):
    testing.assert_error_is_honest(model, point, results=[])


@given(testing.points(GLM("quantile"), alpha=(0.1, 100), S=2))
def test_points_cover_every_required_parameter(point):
    assert point.keys() == {"alpha", "S", "sigma", "lam", "level"}
    assert 0.1 <= point["alpha"] <= 100 and point["S"] == 2 and 0 < point["level"] < 1


def test_points_refuse_a_misspelt_parameter():
    with pytest.raises(InputError, match="did you mean alpha"):
        testing.points(HUBER, alfa=(1, 2))


def spin(**options):
    """One spin in a Gaussian field and its own mean field."""
    m, z, h = sp.symbols("m z h", real=True)
    return Model(m**2 / 2 - Average(sp.log(2 * sp.cosh(m / 2 + z + h)), z), {m: 0.1}, **options)


def corrupted(monkeypatch, method, change):
    model = spin()
    original = getattr(model.theory, method)
    monkeypatch.setattr(model.theory, method, lambda *arguments: change(original(*arguments)))
    return model


@pytest.mark.parametrize(
    "check",
    [
        testing.assert_stationary,
        testing.assert_derivatives,
        testing.assert_kernels,
        testing.assert_error_is_honest,
    ],
)
def test_a_users_model_passes(check):
    check(spin(), {"h": 0.5})


@pytest.mark.parametrize(
    ("check", "shift"), [(testing.assert_stationary, 1e-4), (testing.assert_error_is_honest, 1e-8)]
)
def test_a_point_off_the_solution_is_caught(monkeypatch, check, shift):
    model = corrupted(monkeypatch, "solve", lambda solved: solved | {"m": solved["m"] + shift})
    with pytest.raises(AssertionError, match="but should be"):
        check(model, {"h": 0.5})


def test_a_wrong_jacobian_is_caught(monkeypatch):
    model = corrupted(monkeypatch, "evaluate", lambda found: found._replace(partials=found.partials * 1.001))
    with pytest.raises(AssertionError, match="the slope of m's equation in m"):
        testing.assert_derivatives(model, {"h": 0.5})


def test_a_wrong_gradient_is_caught():
    model = spin()
    model.solve(h=0.5)
    wrong = dataclasses.replace(model.theory.system)
    vars(wrong)["gradient"] = {m: 2 * slope for m, slope in model.theory.system.gradient.items()}
    model.theory.system = wrong
    with pytest.raises(AssertionError, match="the free energy's slope in m"):
        testing.assert_derivatives(model, {"h": 0.5}, {"m": 0.05})


def test_a_wrong_kernel_is_caught(monkeypatch):
    model = corrupted(monkeypatch, "evaluate", lambda found: found._replace(sides=found.sides + 1e-8))
    with pytest.raises(AssertionError, match="the kernel of m"):
        testing.assert_kernels(model, {"h": 0.5})


CENSORED = {"zeta": 0.3, "S": 1, "eta": 0.1, "t_max": 3, "t_end": 2}
SOLVER_CHECKS = [
    testing.assert_stationary,
    testing.assert_derivatives,
    testing.assert_kernels,
    testing.assert_error_is_honest,
]


def test_the_exact_cox_theory_passes():
    for check in SOLVER_CHECKS:
        check(Cox(), CENSORED)
    testing.assert_derivatives(Cox(), {"zeta": 0.5, "S": 0.5, "eta": 0.2}, {"m": 0.05, "f": -0.05})


@pytest.mark.parametrize("check", [check for check in SOLVER_CHECKS if check != testing.assert_derivatives])
def test_the_exact_cox_theory_of_other_data_is_caught(monkeypatch, check):
    """The solver is consistent with itself here, so only a second solution for the hazard can tell."""
    model = Cox()
    for method in ("solve", "evaluate"):
        original = getattr(model.theory, method)
        monkeypatch.setattr(
            model.theory,
            method,
            lambda at, *rest, run=original, **named: run(at | {"t_end": 2.002}, *rest, **named),
        )
    with pytest.raises(AssertionError, match="but should be"):
        check(model, CENSORED)


def test_a_wrong_jacobian_of_the_exact_cox_theory_is_caught(monkeypatch):
    model = Cox()
    evaluate = model.theory.evaluate

    def wrong(*arguments):
        found = evaluate(*arguments)
        found.partials[:3] *= 1.001  # the conjugates' rows, from which the hazard is eliminated
        return found

    monkeypatch.setattr(model.theory, "evaluate", wrong)
    with pytest.raises(AssertionError, match="the slope of m's equation"):
        testing.assert_derivatives(model, CENSORED)


def test_a_resolution_catches_what_a_plain_validation_lets_pass():
    m = spin().solve(h=0.5)["m"]
    near = spin(simulator=lambda point, rng: {"m": m * rng.normal(1.03, 0.3)})
    testing.assert_agrees_with_simulation(near, {"h": 0.5})
    with pytest.raises(AssertionError, match="in theory and"):
        testing.assert_agrees_with_simulation(near, {"h": 0.5}, resolution=0.01)
    with pytest.raises(AssertionError, match="would take"):
        testing.assert_agrees_with_simulation(near, {"h": 0.5}, resolution=1e-5, budget=10)


def test_a_disagreeing_simulation_is_caught():
    model = spin(simulator=lambda point, rng: {"m": rng.normal(0.9, 0.01)})
    with pytest.raises(AssertionError, match=r"m is 0\.\d+ in theory and 0\.[89]\d+ in simulation"):
        testing.assert_agrees_with_simulation(model, {"h": 0.5})


def test_a_simulation_too_coarse_to_tell_does_not_pass():
    model = spin(simulator=lambda point, rng: {"m": rng.normal(0.9, 20)})
    with pytest.raises(AssertionError, match=r"too coarse to judge m: .* trials"):
        testing.assert_agrees_with_simulation(model, {"h": 0.5})
