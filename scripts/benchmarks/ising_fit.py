"""All neighbourhoods of an Ising model from its samples, against scikit-learn's node-by-node fits."""

import functools
import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np
from benchmarks.harness import Case
from ising_networks import MIXED, Setting, cubic, equal, random_edges, uniform
from scipy import special
from sklearn.linear_model import Lasso, LogisticRegression

from symrep import fit_ising
from symrep.models.ising.graphs.families import regular_graph
from symrep.models.ising.graphs.sampler import sample

SLOPES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "quadratic": lambda y: y - 1,
    "logistic": lambda y: -2 * special.expit(-2 * y),
}
UNTUNED = {"log cosh": "log(cosh(y - 1))", "squared hinge": "Max(1 - y, 0)**2/2"}
RESAMPLED = [
    Setting("45 edges", 1000, cubic(30), equal(0.3), 1, prevalences=MIXED),
    Setting("130 edges", 1000, random_edges(30, 130), uniform(0.05, 0.2), 1),
]
ACCURACY = 1e-6  # in the optimality condition


@functools.cache
def samples(N: int, M: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    return sample(regular_graph(N, 3, rng).with_couplings(0.4, "random", rng), M, rng).T.copy()


def ours(N: int, M: int, loss: str, lam: float) -> np.ndarray:
    return fit_ising(samples(N, M), loss, lam, fields=False).couplings


def large(loss: str) -> None:
    tracemalloc.start()
    ours(2000, 10_000, loss, 0.04)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.7e9  # the interpreter and its libraries take the rest


def scikit_learn(N: int, M: int, loss: str, lam: float, tolerance: float) -> np.ndarray:
    """A node's own column is zeroed in place, which is cheaper than copying the others."""
    X = np.array(samples(N, M), float, order="F" if loss == "quadratic" else "C")
    lasso = Lasso(lam, fit_intercept=False, tol=tolerance, copy_X=False)
    logistic = LogisticRegression(
        l1_ratio=1, C=2 / (lam * M), fit_intercept=False, solver="liblinear", tol=tolerance, random_state=0
    )
    couplings = np.empty((N, N))
    for i in range(N):
        y, X[:, i] = X[:, i].copy(), 0
        couplings[i] = lasso.fit(X, y).coef_ if loss == "quadratic" else logistic.fit(X, y).coef_[0] / 2
        X[:, i] = y
    return couplings


def violation(X: np.ndarray, loss: str, lam: float, couplings: np.ndarray) -> float:
    gradients = (SLOPES[loss](X * (X @ couplings.T)) * X).T @ X / len(X)
    np.fill_diagonal(gradients, 0)
    off_support, on_support = np.abs(gradients) - lam, np.abs(gradients + lam * np.sign(couplings))
    return float(np.where(couplings == 0, off_support, on_support).max())


def baseline(N: int, M: int, loss: str, lam: float) -> Callable[[], np.ndarray]:
    """scikit-learn at the loosest tolerance that reaches ACCURACY."""
    for tolerance in (1e-4, 1e-5, 1e-6, 1e-7, 1e-8):
        if violation(samples(N, M), loss, lam, scikit_learn(N, M, loss, lam, tolerance)) < ACCURACY:
            return functools.partial(scikit_learn, N, M, loss, lam, tolerance)
    raise AssertionError("scikit-learn does not reach the accuracy")


def cases() -> Iterator[Case]:
    for lam in (0.1, 0.05):
        for loss, speedup in [("quadratic", 30), ("logistic", 15)]:
            fit, other = functools.partial(ours, 200, 1000, loss, lam), baseline(200, 1000, loss, lam)
            assert violation(samples(200, 1000), loss, lam, fit()) < ACCURACY
            yield Case(f"fit ising, 200 x 1,000, {loss}, lam={lam}", fit, other, "scikit-learn", speedup)
        for name, loss in UNTUNED.items():
            fit = functools.partial(ours, 200, 1000, loss, lam)
            yield Case(
                f"fit ising, 200 x 1,000, {name}, lam={lam}", fit, other, "scikit-learn's logistic", 15
            )
    yield Case(
        "fit ising, 200 x 1,000, the default, with its forecast", lambda: fit_ising(samples(200, 1000))
    )
    for setting in RESAMPLED:
        table = setting.draw(np.random.default_rng(0))[1].T
        fit = functools.partial(fit_ising, table, bootstrap=1000)
        yield Case(f"fit ising, 30 x 1,000, {setting.name}, 1,000 resamples", fit, seconds=5)
    for loss in SLOPES:
        fit = functools.partial(large, loss)
        yield Case(f"fit ising, 2,000 x 10,000, {loss}, lam=0.04, in 2 GB", fit, slow=True)
