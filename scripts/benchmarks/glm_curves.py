"""50-point curves of M-estimators through `sweep`, with all their results and error estimates."""

import functools
from collections.abc import Iterator

import numpy as np
from benchmarks.baselines import glm
from benchmarks.harness import Case

from symrep import GLM, Bayes

ALPHAS = np.linspace(0.5, 10, 50)
NUMPY = "NumPy/SciPy by hand"


def curve(name, model, point, baseline=None, alphas=ALPHAS, results=("m", "q", "V"), **target) -> Case:
    ours = functools.partial(model.sweep, alpha=alphas, **point)
    table = ours()
    assert (table.status == "ok").all() and table.error.max() <= 1e-9
    if baseline:
        np.testing.assert_allclose(table[[*results]], baseline(alphas), rtol=1e-7)
    return Case(name, ours, baseline and functools.partial(baseline, alphas), NUMPY, **target)


def correlated_lasso() -> Case:
    """Each run makes its model anew, since a model remembers its last samples."""
    matrix = 0.8 ** np.abs(np.subtract.outer(np.arange(200), np.arange(200)))

    def ours() -> dict:
        return GLM(penalty="lam*Abs(b)", covariance=matrix).solve(
            alpha=0.7, S=1, sigma=0.5, sparsity=0.1, lam=0.5
        )

    solved = ours()
    assert solved["mse_theory_se"] < 0.006 * solved["mse"]
    return Case("lasso, AR(1) covariance of 200 rows: one sampled point", ours, seconds=0.7)


def cases() -> Iterator[Case]:
    logistic, point = GLM(loss="logistic", teacher="logistic"), {"S": 1.5, "lam": 0.1}
    baseline = functools.partial(glm.ridge_logistic, **point)
    yield curve("ridge-logistic", logistic, point, baseline, speedup=20)
    yield curve(
        "ridge-logistic, 5,000 points", logistic, point, baseline, np.linspace(0.5, 10, 5000), speedup=20
    )
    point = {"S": 1, "sigma": 0.2, "sparsity": 0.1, "lam": 0.3}
    model = GLM(loss="square", penalty="lam*Abs(b)")
    yield curve("lasso, sparse signal", model, point, functools.partial(glm.lasso, **point), seconds=2.5e-3)
    yield curve(
        "basis pursuit, lam=0+", model, point | {"lam": "0+"}, alphas=np.linspace(0.05, 3, 50), seconds=4e-3
    )
    point = {"S": 1, "sigma": 1, "lam": 0.2}
    baseline = functools.partial(glm.ridge_regression, glm.huber_moments(1), **point)
    yield curve("ridge-Huber", GLM(loss="huber"), point | {"delta": 1}, baseline, seconds=2.5e-3)
    baseline = functools.partial(glm.ridge_regression, glm.log_cosh_moments(), **point)
    yield curve(
        "ridge, typed log(cosh(y - u))", GLM(loss="log(cosh(y - u))"), point, baseline, seconds=2.5e-3
    )
    yield curve("ridge, typed sqrt(1 + (y - u)**2)", GLM(loss="sqrt(1 + (y - u)**2)"), point, seconds=2.5e-3)
    yield curve(
        "ridge-Huber, Student noise", GLM(loss="huber", noise="student"), point | {"delta": 1, "nu": 3}
    )
    point = {"S": 1, "lam": 0.5}
    yield curve("ridge-hinge, logistic teacher", GLM(loss="hinge", teacher="logistic"), point)
    yield curve("ridge-hinge, probit teacher", GLM(loss="hinge", teacher="probit"), point | {"sigma": 0.5})
    model = GLM("logistic", teacher="Label(1/(1 + exp(-h)))", prior="Normal(0, 1.5)")
    yield curve("ridge-logistic, typed teacher and prior", model, {"lam": 0.1}, seconds=2.5e-3)
    model = GLM("logistic", data="clusters", intercept=True)
    yield curve("ridge-logistic, unbalanced clusters", model, point | {"share": 0.2}, seconds=3e-3)
    model = GLM("logistic", teacher="logistic", data="features", activation="Max(x, 0)")
    yield curve("ridge-logistic, random features", model, point | {"width": 2}, seconds=3e-3)
    yield correlated_lasso()
    point = {"S": 1, "sigma": 0}
    baseline = functools.partial(glm.bayes_probit, **point)
    yield curve("Bayes, probit teacher", Bayes("probit"), point, baseline, results=["mse"], seconds=2e-3)
    yield curve("Bayes, logistic teacher", Bayes("logistic"), {"S": 1.5})
    point = {"S": 1, "sigma": 0.02, "sparsity": 0.1}
    yield curve(
        "Bayes, sparse signal through its hard phase", Bayes(), point, alphas=np.linspace(0.05, 0.6, 50)
    )
    yield curve("ridge-Poisson", GLM(loss="poisson", teacher="poisson"), {"S": 0.5, "lam": 0.5})
