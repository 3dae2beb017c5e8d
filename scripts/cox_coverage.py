"""How often the intervals of `fit_cox` cover, beside Wald's. Prints the table of docs/fit-cox.md.

python scripts/cox_coverage.py [--trials 400] [--only WORD]
"""

import argparse
import functools
from dataclasses import dataclass

import numpy as np

import symrep
from symrep.fitting.partial_likelihood import PartialLikelihood


@dataclass(frozen=True)
class Setting:
    """Ten coefficients, or `effects`, of equal size and random sign; the rest are 0."""

    name: str
    n: int = 400
    p: int = 100
    eta: float | None = None
    signal: float = 1.0  # the standard deviation of the true predictor
    effects: int = 10
    follow_up: float = 3.0  # censoring is uniform up to this time; the baseline hazard is 1
    correlation: float = 0.0  # between neighbouring columns
    prevalence: float | None = None  # makes the columns binary
    skewed: bool = False  # makes the columns log-normal
    resolution: float | None = None  # times are rounded up to multiples of this
    visits: bool = False  # rows are censored only at such multiples
    ties: str = "efron"
    unpenalized: bool = False  # the columns that have an effect
    known_covariance: bool = False
    table: str | None = None  # real covariates, from scikit-survival


SETTINGS = [
    Setting("Gaussian columns"),
    Setting("No penalty", eta=0),
    Setting("Light penalty", p=200, eta=0.05),
    Setting("Heavy penalty", eta=10),
    Setting("Few spare rows", n=300, p=240),
    Setting("Small table", n=60, p=30),
    Setting("Few columns", p=10, effects=5),
    Setting("Strong signal (2)", p=200, signal=2),
    Setting("Weak signal (0.4)", n=200, p=80, signal=0.4),
    Setting("Very weak signal (0.1)", n=200, p=80, signal=0.1),
    Setting("Heavy censoring", follow_up=0.5),
    Setting("Correlated columns (0.7)", correlation=0.7),
    Setting("Correlated columns (0.95)", correlation=0.95),
    Setting("Binary columns (50%)", prevalence=0.5),
    Setting("Binary columns (10%), correlated", prevalence=0.1, correlation=0.5),
    Setting("Rare columns (4%)", prevalence=0.04),
    Setting("Rare columns (4%), light penalty", prevalence=0.04, eta=0.02),
    Setting("Rare columns (4%), many", p=200, prevalence=0.04),
    Setting("Rare columns (4%), few", n=1000, p=40, prevalence=0.04),
    Setting("Rare columns (4%), heavy censoring", prevalence=0.04, follow_up=0.5),
    Setting("Rare columns (1%)", prevalence=0.01),
    Setting("Log-normal columns", skewed=True),
    Setting("Two large binary effects", prevalence=0.2, effects=2, follow_up=1),
    Setting("Three unpenalised effects", prevalence=0.5, effects=3, unpenalized=True),
    Setting("12 distinct times, Efron", resolution=0.25),
    Setting("12 distinct times, Breslow", resolution=0.25, ties="breslow"),
    Setting("6 distinct times", p=10, effects=5, resolution=0.5),
    Setting("6 distinct times, many rows", n=4000, p=10, effects=5, resolution=0.5),
    Setting("6 distinct times, log-normal columns", n=4000, p=10, effects=5, resolution=0.5, skewed=True),
    Setting(
        "The same, censored at visits", n=4000, p=10, effects=5, resolution=0.5, skewed=True, visits=True
    ),
    Setting("p > N, covariance given", n=200, p=300, correlation=0.5, known_covariance=True),
    Setting("Breast cancer covariates", n=198, p=82, table="breast_cancer"),
    Setting("WHAS500 covariates", n=500, p=14, table="whas500"),
]


@functools.cache
def real_covariates(name: str) -> np.ndarray:
    from sksurv import column, datasets

    return column.encode_categorical(getattr(datasets, f"load_{name}")()[0]).to_numpy(float)


def trial(setting: Setting, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """For one simulated table, a yes or no on each coefficient that each question applies to."""
    n, p = setting.n, setting.p
    covariance = setting.correlation ** np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    X = rng.normal(size=(n, p)) @ np.linalg.cholesky(covariance).T
    if setting.prevalence:
        X = (np.quantile(X, setting.prevalence, axis=0) > X).astype(float)
    if setting.skewed:
        X = np.exp(0.7 * X)
    if setting.table:
        X = real_covariates(setting.table)
    deviations, truth = X.std(axis=0, ddof=1), np.zeros(p)
    effects = rng.choice(p, setting.effects, replace=False)
    truth[effects] = rng.choice([-1, 1], setting.effects) / deviations[effects]
    truth *= setting.signal / (X @ truth).std()
    failure = rng.exponential(size=n) / np.exp((X - X.mean(axis=0)) @ truth)
    censoring = rng.uniform(0, setting.follow_up, n)
    if setting.visits and setting.resolution:
        censoring = np.ceil(censoring / setting.resolution) * setting.resolution
    time, event = np.minimum(failure, censoring), failure <= censoring
    if setting.resolution:
        time = np.ceil(time / setting.resolution)

    free = effects if setting.unpenalized else effects[:0]
    known = covariance if setting.known_covariance else None
    fit = symrep.fit_cox(
        X, time, event, setting.eta, ties=setting.ties, unpenalized=list(free), covariance=known
    )
    coef, lower, upper, p_value = fit.coefficients[["coef", "lower", "upper", "p"]].to_numpy().T

    likelihood, ridge = PartialLikelihood(time, event, setting.ties), 2 * p * fit.eta * deviations**2
    ridge[free] = 0
    hessian = likelihood.information(likelihood.at(X @ coef), X) + np.diag(ridge)
    wald = np.abs(coef - truth) < 1.96 * np.sqrt(np.diag(np.linalg.inv(hessian)))
    is_given, nulls = ~np.isnan(lower), p_value[(truth == 0) & np.isfinite(p_value)]
    return {
        "censored": ~event,
        "covers": ((lower < truth) & (truth < upper))[is_given & (truth != 0)],
        "wald": wald[effects],
        "given": is_given,
        "false positive": nulls < 0.05,
        "family-wise": (nulls < 0.05 / max(len(nulls), 1)).any(keepdims=True),
    }


def study(setting: Setting, trials: int) -> dict[str, float]:
    outcomes = [trial(setting, np.random.default_rng(seed)) for seed in range(trials)]
    return {key: np.concatenate([outcome[key] for outcome in outcomes]).mean() for key in outcomes[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=400, help="simulated tables for each setting")
    parser.add_argument("--only", default="", help="run the settings whose name has this word")
    arguments = parser.parse_args()
    print("| Setting | N | p | eta | Censored | Coverage | Wald | Given | False positives | Family-wise |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for setting in SETTINGS:
        if arguments.only in setting.name:
            censored, covers, wald, given, false, family = study(setting, arguments.trials).values()
            eta = "chosen" if setting.eta is None else setting.eta
            shares = f"{censored:.0%} | **{covers:.1%}** | {wald:.0%} | {given:.0%} | {false:.1%}"
            print(
                f"| {setting.name} | {setting.n} | {setting.p} | {eta} | {shares} | {family:.1%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
