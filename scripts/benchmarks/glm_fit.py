"""The fit of a loss with its intervals, beside statsmodels' classical ones and scikit-learn's choice of a penalty."""

import functools
import warnings
from collections.abc import Iterator

import numpy as np
import statsmodels.api as sm
from benchmarks.harness import Case
from scipy import special
from sklearn.linear_model import LogisticRegressionCV

from symrep import fit_glm

MODELS = {"logistic": sm.Logit, "poisson": sm.Poisson, "huber": sm.RLM}


def table(loss: str, n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    u = X @ rng.normal(size=p) / np.sqrt(p)
    responses = {
        "logistic": 1.0 * (rng.random(n) < special.expit(u)),
        "poisson": rng.poisson(np.exp(u)),
        "huber": u + rng.standard_t(3, n),
    }
    return X, responses[loss]


def statsmodels(loss: str, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    options = {} if loss == "huber" else {"disp": False}
    return MODELS[loss](y, sm.add_constant(X)).fit(**options).conf_int()


def cross_validated(X: np.ndarray, y: np.ndarray) -> None:
    with warnings.catch_warnings(action="ignore"):
        LogisticRegressionCV(scoring="neg_log_loss").fit(X, y)


def cases() -> Iterator[Case]:
    for n, p in (800, 200), (20_000, 30), (4000, 1000):
        shape, slow = f"{n:,} x {p:,}", p > 200
        for loss in MODELS:
            X, y = table(loss, n, p)
            ours, theirs = (
                functools.partial(fit_glm, X, y, loss, 0),
                functools.partial(statsmodels, loss, X, y),
            )
            yield Case(f"{loss}, lam=0, with intervals, {shape}", ours, theirs, "statsmodels", 2, slow=slow)
        X, y = table("logistic", n, p)
        ours, theirs = functools.partial(fit_glm, X, y), functools.partial(cross_validated, X, y)
        yield Case(
            f"logistic, lam chosen, with intervals, {shape}",
            ours,
            theirs,
            "scikit-learn's CV, fit only",
            2,
            slow=slow,
        )
