"""The verdict on the built-in models, when their theories are spoiled on purpose."""

import re

import pytest

from symrep import GLM, Cox, Ising

LINEAR = {"alpha": 3, "S": 1, "sigma": 0.5, "lam": 0.1, "p": 100}
CASES = {
    "ising": (Ising, {"N": 60, "M": 150, "d": 3, "K0": 0.4, "lam": 0.15}, ["precision", "recall", "rss"]),
    "cox": (Cox, {"zeta": 0.5, "S": 1, "eta": 0.3, "p": 100}, ["mse", "slope"]),
    "ridge": (lambda: GLM(intercept=True), LINEAR | {"h0": -2}, ["mse", "intercept"]),
    "logistic": (
        lambda: GLM("logistic", teacher="logistic"),
        {"alpha": 3, "S": 1.5, "lam": 0.5, "p": 60},
        ["test_error"],
    ),
}


def spoil(model, result, factor):
    predict = model.predict

    def wrong(points, settings):
        table = predict(points, settings)
        return table | {result: factor * table[result]}

    model.predict = wrong
    return model


@pytest.mark.parametrize("case", CASES)
def test_a_right_theory_passes_and_no_wrong_headline_does(case, tmp_path):
    make, point, headline = CASES[case]
    plan = {"trials": 60, "jobs": 1, "output": tmp_path / "simulated-once.csv"}
    assert make().validate(**point, **plan)["agrees"].item()
    for result in headline:
        for factor in (-1, 0, 0.7, 1.3):
            assert not spoil(make(), result, factor).validate(**point, **plan)["agrees"].item()
        assert not spoil(make(), result, 1.3).validate(**point, trials=2, jobs=1)["agrees"].item()


@pytest.mark.parametrize("S", [0.01, 1, 100])
def test_an_intercept_of_the_wrong_sign_fails_however_large_the_coefficients(S):
    point = LINEAR | {"S": S, "lam": 1e-4, "h0": -2, "p": 60, "trials": 20, "jobs": 1}
    [row] = spoil(GLM(intercept=True), "intercept", -1).validate(**point).itertuples()
    assert row.intercept_tolerance < 0.4 and not row.agrees


@pytest.mark.parametrize(("alpha", "lam"), [(1.1, 0), (1.2, 0), (1, 1e-4), (0.9, 1e-6)])
def test_near_interpolation_a_small_simulation_judges_nothing(alpha, lam):
    [row] = GLM().validate(**LINEAR | {"alpha": alpha, "lam": lam}, trials=10, jobs=1).itertuples()
    assert not row.judged and not row.agrees and int(re.search(r"p=(\d+)", row.advice)[1]) > 100


def test_the_advised_size_settles_it():
    point = LINEAR | {"alpha": 2, "lam": 0, "p": 15}
    advice = GLM().validate(**point, trials=20, jobs=1)["advice"].item()
    p, trials = re.search(r"p=(\d+) and (\d+) trials", advice).groups()
    [row] = GLM().validate(**point | {"p": p}, trials=trials, jobs=1).itertuples()
    # The exact mean error of least squares on Gaussian rows is sigma**2 p/(n - p - 1).
    assert row.agrees and abs(row.mse - 0.25 * row.p / (row.p - 1)) < row.mse_tolerance


@pytest.mark.parametrize(
    ("model", "point"),
    [
        (lambda: GLM(intercept=True), LINEAR | {"h0": 0}),
        (lambda: GLM(), LINEAR | {"sigma": 1e-6, "lam": 0}),
        (Ising, {"N": 60, "M": 400, "d": 3, "K0": 0.2, "lam": 0.6}),
    ],
    ids=["intercept", "mse", "recall"],
)
def test_a_headline_that_vanishes_can_pass(model, point):
    assert model().validate(**point, trials=40, jobs=1)["agrees"].item()
