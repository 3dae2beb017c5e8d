"""Random features, against a resolvent, the plain theory, and fits to real features."""

import numpy as np
import pytest
from scipy import stats

from symrep import GLM, InputError


@pytest.fixture(scope="module")
def relu():
    return GLM(data="features", activation="Max(x, 0)")


@pytest.mark.parametrize("width", [0.3, 1, 4])
def test_least_squares_on_many_rows_has_the_error_of_the_best_linear_fit(relu, width):
    # The features explain width E[s/(s + z)] of the signal, by the Marchenko-Pastur law's resolvent at -z.
    z = (1 / 4 - 1 / (2 * np.pi)) / (1 / 4)
    resolvent = (np.sqrt((1 - width + z) ** 2 + 4 * width * z) - (1 - width + z)) / (2 * width * z)
    explained = width * (1 - z * resolvent)
    solved = relu.solve(alpha=3, width=width, S=1, sigma=0.5, lam=0)
    assert solved["m_A"] == pytest.approx(explained, rel=1e-9)
    assert 2 * solved["test_loss"] == pytest.approx((1.25 - explained) * 3 / (3 - 1), rel=1e-9)


def test_theory_and_simulator_agree_with_ridge_regression_on_real_features(relu):
    rng, (inputs, p, n), losses = np.random.default_rng(0), (75, 150, 90), []
    for _ in range(40):
        truth, mixing = rng.choice([-1.0, 1.0], inputs), rng.standard_normal((inputs, p))
        rows = rng.standard_normal((n + 1000, inputs)) / np.sqrt(inputs)
        X = (np.maximum(rows @ mixing, 0) - 1 / np.sqrt(2 * np.pi)) / np.sqrt(p)
        y = rows @ truth + 0.3 * rng.standard_normal(len(rows))
        b = np.linalg.solve(X[:n].T @ X[:n] + 0.02 * np.eye(p), X[:n].T @ y[:n])
        losses.append(np.mean((y - X @ b)[n:] ** 2) / 2)
    point = {"alpha": n / p, "width": p / inputs, "S": 1, "sigma": 0.3, "lam": 0.02}
    mean, error = np.mean(losses), stats.sem(losses)
    assert relu.solve(**point)["test_loss"] == pytest.approx(mean, abs=3 * error + mean / 50)
    simulated = relu.simulate(**point, p=p, trials=40, seed=0, jobs=1)
    assert simulated["test_loss"].item() == pytest.approx(mean, abs=4.5 * error)


def test_centred_features_cannot_learn_an_intercept():
    model, point = (
        GLM(teacher="h + 2", data="features", activation="Max(x, 0)"),
        {"alpha": 2, "width": 3, "S": 1, "lam": 0.05},
    )
    simulated = model.simulate(**point, p=150, trials=20, seed=0, jobs=1)["train_loss"].item()
    assert simulated == pytest.approx(model.solve(**point)["train_loss"], rel=0.05)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"activation": None}, "go together"),
        ({"data": None}, "go together"),
        ({"penalty": "lam*Abs(b)"}, "only for a ridge"),
        ({"penalty": "lam*(b - 1)**2"}, "only for a ridge"),
        ({"activation": "exp(x**2/3)"}, "its variance is not resolved"),
        ({"activation": "2"}, "does not depend on x"),
        ({"activation": "sqrt(x + 1)"}, "not defined at x=-1"),
    ],
)
def test_what_is_not_covered(options, message):
    with pytest.raises(InputError, match=message):
        GLM(**{"data": "features", "activation": "x"} | options).solve(alpha=2, width=1, S=1, sigma=1, lam=1)
