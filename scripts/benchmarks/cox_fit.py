"""The ridge Cox fit, alone and with its intervals, against the installable fitters at equal accuracy."""

import functools
import shutil
import subprocess
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from benchmarks.harness import PATIENCE, Case
from lifelines import CoxPHFitter
from skglm import CoxEstimator, datafits, penalties, solvers
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis
from sksurv.util import Surv

from symrep import fit_cox
from symrep.fitting.cox import fit_ridge
from symrep.fitting.partial_likelihood import PartialLikelihood

ETA = 0.5
ACCURACY = 1e-6  # in each coefficient
MEMORY = 2e9

Fitter = Callable[[int, int, float], np.ndarray]


@functools.cache
def table(n: int, p: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Standardised columns, so that every package has the same objective."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    failure = rng.exponential(size=n) / np.exp(X @ rng.normal(size=p) / np.sqrt(p))
    time = np.minimum(failure, rng.uniform(0, 3, n))
    return X, time, time == failure


def fit_alone(n: int, p: int, tolerance: float = 1e-9) -> np.ndarray:
    X, time, event = table(n, p)
    return fit_ridge(X, PartialLikelihood(time, event), 2 * p * ETA, tolerance=tolerance)


def whole_fit(n: int, p: int, eta: float | None = ETA) -> np.ndarray:
    return fit_cox(*table(n, p), eta).coefficients["coef"].to_numpy()


def skglm(n: int, p: int, tolerance: float) -> np.ndarray:
    X, *outcome = table(n, p)
    estimator = CoxEstimator(2 * p * ETA / n, l1_ratio=0.0, tol=tolerance, max_iter=500)
    return estimator.fit(X, np.column_stack(outcome)).coef_


def skglm_solver(n: int, p: int, tolerance: float) -> np.ndarray:
    """What is inside skglm's estimator, without its checks and copies."""
    X, *outcome = table(n, p)
    y, datafit = np.column_stack(outcome), datafits.Cox(False)
    datafit.initialize(X, y)
    return solvers.LBFGS(max_iter=500, tol=tolerance).solve(X, y, datafit, penalties.L2(2 * p * ETA / n))[0]


def coxnet(n: int, p: int, tolerance: float) -> np.ndarray:
    X, time, event = table(n, p)
    model = CoxnetSurvivalAnalysis(alphas=[2 * p * ETA / n], l1_ratio=1e-10, tol=tolerance)
    return model.fit(X, Surv.from_arrays(event, time)).coef_[:, 0]


def scikit_survival(n: int, p: int, tolerance: float) -> np.ndarray:
    X, time, event = table(n, p)
    return CoxPHSurvivalAnalysis(2 * p * ETA, tol=tolerance).fit(X, Surv.from_arrays(event, time)).coef_


def lifelines(n: int, p: int, tolerance: float) -> np.ndarray:
    X, time, event = table(n, p)
    frame, options = (
        pd.DataFrame(X).assign(time=time, event=event),
        {"precision": tolerance, "r_precision": 0},
    )
    return (
        CoxPHFitter(penalizer=2 * p * ETA / n).fit(frame, "time", "event", fit_options=options).params_.values
    )


GLMNET = """
a <- commandArgs(TRUE); n <- as.integer(a[2]); p <- as.integer(a[3])
d <- matrix(readBin(a[1], "double", n*(p + 3)), n); X <- d[, 1:p]; y <- survival::Surv(d[, p + 1], d[, p + 2])
fit <- function(thresh) glmnet::glmnet(X, y, family = "cox", alpha = 0, lambda = as.numeric(a[4]),
                                       standardize = FALSE, cox.ties = "efron", control = list(thresh = thresh))
thresh <- Find(function(t) max(abs(fit(t)$beta - d[1:p, p + 3])) < as.numeric(a[5]), 10^-(7:20))
times <- c()
while (sum(times) < as.numeric(a[6])) { start <- Sys.time(); fit(thresh); times <- c(times, Sys.time() - start) }
cat(min(times))
"""


@functools.cache
def glmnet_seconds(n: int, p: int) -> float:
    """Timed within R, at the loosest threshold that reaches ACCURACY."""
    with tempfile.NamedTemporaryFile() as file:
        np.column_stack([*table(n, p), np.resize(reference(n, p), n)]).T.tofile(file.name)
        arguments = file.name, n, p, 2 * p * ETA / n, ACCURACY, PATIENCE
        return float(subprocess.check_output(["Rscript", "-e", GLMNET.strip(), *map(str, arguments)]))


def design_cases(n: int, p: int) -> Iterator[Case]:
    X, time, event = table(n, p)
    rng, plain = np.random.default_rng(1), functools.partial(whole_fit, n, p)
    designs = {
        "8 strata": ({"strata": rng.integers(8, size=n)}, 1 / 1.5),
        "delayed entry": ({"entry": time * rng.uniform(0, 0.5, n)}, 1 / 1.5),
        "weights": ({"weights": rng.uniform(0.5, 2, n)}, None),
        "clusters of 4": ({"cluster": np.arange(n) // 4}, None),
    }
    for name, (design, speedup) in designs.items():
        fit = functools.partial(fit_cox, X, time, event, ETA, **design)
        yield Case(f"Cox fit and intervals, {name}, {n:,} x {p:,}", fit, plain, "the same, plain", speedup)
    if shutil.which("Rscript"):
        glmnet, shape = functools.partial(glmnet_seconds, n, p), f"{n:,} x {p:,}"
        yield Case(
            f"Cox fit, {shape}", functools.partial(fit_alone, n, p), glmnet, "glmnet", 2, times_itself=True
        )
        yield Case(f"Cox fit and intervals, {shape}", plain, glmnet, "glmnet, fit only", 2, times_itself=True)


@functools.cache
def reference(n: int, p: int) -> np.ndarray:
    return fit_alone(n, p, 1e-12)


def is_accurate(b: np.ndarray, n: int, p: int) -> bool:
    return bool(np.abs(b - reference(n, p)).max() < ACCURACY)


def loosest(fitter: Fitter, n: int, p: int) -> Callable[[], np.ndarray]:
    """The fitter at the loosest tolerance that reaches ACCURACY."""
    for tolerance in 10.0 ** -np.arange(4, 16, 0.5):
        if is_accurate(fitter(n, p, tolerance), n, p):
            return functools.partial(fitter, n, p, tolerance)
    raise AssertionError(f"{fitter.__name__} does not reach the accuracy")


def checked(fitter: Callable[..., np.ndarray], n: int, p: int, *settings: float) -> Callable[[], None]:
    """For large tables, which are made only if their case runs."""

    def run() -> None:
        assert is_accurate(fitter(n, p, *settings), n, p)

    return run


def within_memory(n: int, p: int) -> None:
    tracemalloc.start()
    fit_cox(*table(n, p)).to_dict()
    peak = tracemalloc.get_traced_memory()[1] + table(n, p)[0].nbytes
    tracemalloc.stop()
    assert peak < MEMORY, f"{peak / 1e9:.2g} GB"


def cases() -> Iterator[Case]:
    size = (800, 200)
    alone, whole = functools.partial(fit_alone, *size), functools.partial(whole_fit, *size)
    assert is_accurate(alone(), *size) and is_accurate(whole(), *size)
    peers = {
        "skglm": skglm,
        "scikit-survival's Coxnet": coxnet,
        "scikit-survival": scikit_survival,
        "lifelines": lifelines,
    }
    for name, fitter in peers.items():
        baseline = loosest(fitter, *size)
        yield Case("Cox fit, 800 x 200", alone, baseline, name, speedup=2)
        if fitter in (skglm, coxnet):
            yield Case("Cox fit and intervals, 800 x 200", whole, baseline, f"{name}, fit only", speedup=1)
    bare = loosest(skglm_solver, *size)
    yield Case("Cox fit, 800 x 200", alone, bare, "skglm's bare solver", speedup=2)
    yield Case("Cox fit and intervals, 800 x 200", whole, bare, "skglm's bare solver, fit only")
    yield Case("Cox fit and intervals, eta chosen, 800 x 200", functools.partial(whole_fit, *size, None))
    lasso = functools.partial(fit_cox, *table(*size), penalty="lasso")
    yield Case("Cox lasso and intervals, lam chosen, 800 x 200", lasso)
    yield from design_cases(*size)
    yield from design_cases(4000, 1000)

    for n, p, tolerance in (8000, 2000, 1e-6), (300, 20_000, 1e-5):
        shape, baseline = f"{n:,} x {p:,}", checked(skglm_solver, n, p, tolerance)
        yield Case(f"Cox fit, {shape}", checked(fit_alone, n, p), baseline, "skglm's bare solver", slow=True)
        yield Case(f"fit_cox, {shape}", checked(whole_fit, n, p), slow=True)
        everything = functools.partial(within_memory, n, p)
        yield Case(f"fit_cox, eta chosen, with concordance, under 2 GB, {shape}", everything, slow=True)
