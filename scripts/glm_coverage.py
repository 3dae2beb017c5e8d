"""How often the intervals of `fit_glm` cover, beside Wald's. Prints the table of docs/fit-glm.md.

python scripts/glm_coverage.py [--trials 300] [--only WORD]
"""

import argparse
import contextlib
import functools
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import special, stats

import symrep

Draw = Callable[[np.random.Generator, np.ndarray, np.ndarray], np.ndarray]

# Each draws a response from the true predictor u. Some also use x, a standardised column that has an effect.
LAWS: dict[str, Draw] = {
    "logit": lambda rng, u, x: rng.random(len(u)) < special.expit(u),
    "half logit": lambda rng, u, x: rng.random(len(u)) < special.expit(2 * u),
    "probit": lambda rng, u, x: rng.normal(size=len(u)) < u,
    "cloglog": lambda rng, u, x: rng.exponential(size=len(u)) < np.exp(u),
    "mislabelled": lambda rng, u, x: rng.random(len(u)) < 0.1 + 0.8 * special.expit(2 * u),
    "softplus": lambda rng, u, x: rng.poisson(np.logaddexp(0, 2 * u)),
    "proportion": lambda rng, u, x: rng.beta(5 * special.expit(u), 5 * special.expit(-u)),
    "poisson": lambda rng, u, x: rng.poisson(np.exp(u)),
    "overdispersed": lambda rng, u, x: rng.poisson(np.exp(u) * rng.gamma(2, 1 / 2, len(u))),
    "wild counts": lambda rng, u, x: rng.poisson(np.exp(u) * rng.gamma(1 / 2, 2, len(u))),
    "zero-inflated": lambda rng, u, x: rng.poisson(np.exp(u) / 0.7) * (rng.random(len(u)) < 0.7),
    "gamma": lambda rng, u, x: np.exp(u) * rng.gamma(2, 1 / 2, len(u)),
    "normal": lambda rng, u, x: u + rng.normal(size=len(u)),
    "student": lambda rng, u, x: u + rng.standard_t(2, len(u)),
    "cauchy": lambda rng, u, x: u + rng.standard_cauchy(len(u)),
    "outliers": lambda rng, u, x: u + rng.normal(size=len(u)) * np.where(rng.random(len(u)) < 0.1, 30, 1),
    "spreading": lambda rng, u, x: u + rng.normal(size=len(u)) * np.exp(x / 2),
    "noisy group": lambda rng, u, x: u + rng.normal(size=len(u)) * np.where(x > 0, 3, 1),
    "upper decile": lambda rng, u, x: u + rng.normal(size=len(u)) - special.ndtri(0.9),
    "spreading decile": lambda rng, u, x: u + (rng.normal(size=len(u)) - special.ndtri(0.9)) * np.exp(x / 3),
}
WRONG_LINKS = {"cloglog", "mislabelled", "softplus"}  # for the loss that they are fitted with


@dataclass(frozen=True)
class Setting:
    """Ten coefficients, or `effects`, of equal size and random sign; the rest are 0."""

    name: str
    loss: str
    law: str
    n: int = 400
    p: int = 100
    signal: float = 1.0  # the standard deviation of the true predictor
    level: float = 0.0  # its mean
    effects: int = 10
    correlation: float = 0.0  # between neighbouring columns
    prevalence: float | None = None  # makes the columns binary
    skewed: bool = False  # makes the columns log-normal
    known_covariance: bool = False
    table: str | None = None  # real covariates, from scikit-survival or scikit-learn
    options: dict[str, float | str] = field(default_factory=dict)


def settings(loss: str, law: str, *variants: tuple[str, dict]) -> list[Setting]:
    return [Setting(**{"name": name, "loss": loss, "law": law} | changes) for name, changes in variants]


HALF, FEW = {"p": 200}, {"p": 8, "effects": 4}
BREAST = {"n": 198, "p": 82, "table": "breast_cancer"}
WHAS = {"n": 500, "p": 14, "table": "whas500"}
TUMOURS = {"n": 569, "p": 30, "table": "tumours"}
PROBIT, GAMMA, SHARES = "-log(erfc(-y*u/sqrt(2))/2)", "y*exp(-u) + u", "softplus(u) - y*u"
SETTINGS = [
    *settings(
        "logistic",
        "logit",
        ("Gaussian columns", {}),
        ("No penalty", {"options": {"lam": 0}, "p": 80}),
        ("Past the MLE's limit", HALF),
        ("The same, strong signal (2.2)", HALF | {"signal": 2.2}),
        ("Light penalty", HALF | {"options": {"lam": 0.01}}),
        ("Lasso", {"options": {"penalty": "lasso"}}),
        ("Few columns", FEW),
        ("Few columns, strong signal (3)", FEW | {"signal": 3, "n": 200}),
        ("Small table", {"n": 80, "p": 20}),
        ("Weak signal (0.2)", {"signal": 0.2}),
        ("Rare outcome (7%)", {"level": -3}),
        ("Rare outcome (3%), many rows", {"level": -4, "n": 2000, "p": 40}),
        ("Correlated columns (0.9)", {"correlation": 0.9}),
        ("Rare columns (4%)", {"prevalence": 0.04}),
        ("Binary columns (20%), rare outcome (15%)", {"prevalence": 0.2, "level": -2}),
        ("Log-normal columns", {"skewed": True}),
        ("p > N, covariance given", {"n": 200, "p": 300, "correlation": 0.5, "known_covariance": True}),
        ("Breast cancer covariates", BREAST),
        ("WHAS500 covariates", WHAS | {"level": -1}),
        ("Wisconsin tumour covariates", TUMOURS | {"signal": 2}),
        ("Wrong link (complementary log-log)", {"law": "cloglog", "level": -1}),
        ("A tenth of the labels wrong", {"law": "mislabelled"}),
    ),
    Setting("Probit", PROBIT, "probit"),
    Setting("Exponential loss", "exponential", "half logit"),
    Setting("Proportions", SHARES, "proportion"),
    Setting("Hinge", "hinge", "logit", n=200, p=50),
    *settings(
        "poisson",
        "poisson",
        ("Gaussian columns", HALF),
        ("Large counts (33)", HALF | {"level": 3}),
        ("Rare counts (0.2)", {"level": -2}),
        ("Few columns", FEW),
        ("Overdispersed", {"law": "overdispersed", "level": 1}),
        ("Overdispersed, few columns", FEW | {"law": "overdispersed", "level": 1}),
        ("Very overdispersed", {"law": "wild counts", "level": 1}),
        ("Overdispersed, binary columns (10%)", {"law": "overdispersed", "level": 1, "prevalence": 0.1}),
        ("Wrong link (softplus)", {"law": "softplus"}),
        ("Zero-inflated", {"law": "zero-inflated", "level": 1}),
        ("Rare columns (4%)", {"prevalence": 0.04, "signal": 0.7}),
        ("Breast cancer covariates", BREAST),
        ("WHAS500 covariates", WHAS),
    ),
    Setting("Gamma", GAMMA, "gamma"),
    *settings(
        "square",
        "normal",
        ("Normal noise", HALF),
        ("Heteroscedastic", HALF | {"law": "spreading", "effects": 1}),
        ("A small, noisy group (10%)", {"law": "noisy group", "effects": 1, "prevalence": 0.1, "p": 40}),
    ),
    *settings(
        "huber",
        "student",
        ("Student noise (2)", HALF),
        ("Cauchy noise", HALF | {"law": "cauchy"}),
        ("Gross outliers (10%)", {"law": "outliers"}),
        ("Wisconsin tumour covariates", TUMOURS),
        ("Few spare rows", {"n": 200, "p": 160}),
        ("Rare columns (4%)", {"prevalence": 0.04}),
        ("Heteroscedastic", {"law": "spreading", "effects": 1}),
        ("Heteroscedastic, few columns", FEW | {"law": "spreading", "effects": 1}),
        ("Breast cancer covariates", BREAST),
    ),
    *settings(
        "absolute",
        "student",
        ("Student noise (2)", {"n": 200, "p": 100}),
        ("WHAS500 covariates", WHAS),
    ),
    *settings(
        "quantile",
        "upper decile",
        ("Level 0.9", {"p": 60, "options": {"level": 0.9}}),
        (
            "Level 0.9, heteroscedastic",
            FEW | {"law": "spreading decile", "effects": 1, "options": {"level": 0.9}},
        ),
    ),
]


@functools.cache
def real_covariates(name: str) -> np.ndarray:
    from sklearn.datasets import load_breast_cancer
    from sksurv import column, datasets

    if name == "tumours":
        return load_breast_cancer().data
    return column.encode_categorical(getattr(datasets, f"load_{name}")()[0]).to_numpy(float)


def covariates(setting: Setting, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The table, and the covariance of the normal columns that it was made from."""
    covariance = setting.correlation ** np.abs(np.subtract.outer(np.arange(setting.p), np.arange(setting.p)))
    if setting.table:
        return real_covariates(setting.table), covariance
    X = rng.normal(size=(setting.n, setting.p))
    if setting.correlation:
        X = X @ np.linalg.cholesky(covariance).T
    if setting.prevalence:
        X = (np.quantile(X, setting.prevalence, axis=0) > X).astype(float)
    return np.exp(0.7 * X) if setting.skewed else X, covariance


@functools.cache
def best_fit(loss: str, law: str, level: float, signal: float) -> tuple[float, float]:
    """Under a wrong link, the population's best fit is a + b u, since the columns are normal. This gives a and b."""
    import statsmodels.api as sm

    rng = np.random.default_rng(0)
    u = rng.normal(level, signal, 1_000_000)
    model = {"logistic": sm.Logit, "poisson": sm.Poisson}[loss]
    return tuple(model(1.0 * LAWS[law](rng, u, u), sm.add_constant(u)).fit(disp=False).params)


def wald_covers(setting: Setting, X: np.ndarray, y: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """By the unpenalised logistic or Poisson fit of statsmodels. Where it does not converge, nothing is covered."""
    import statsmodels.api as sm

    model = {"logistic": sm.Logit, "poisson": sm.Poisson}.get(setting.loss)
    if model is None or setting.p >= setting.n:
        return np.empty(0, bool)
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(np.linalg.LinAlgError):
        fit = model(1.0 * y, sm.add_constant(stats.zscore(X))).fit(disp=False, maxiter=20)
        covers = np.abs(fit.params[1:] - truth * X.std(axis=0)) < 1.96 * fit.bse[1:]
        return covers[truth != 0] & fit.mle_retvals["converged"]
    return np.zeros(setting.effects, bool)


def trial(setting: Setting, seed: int, with_wald: bool) -> dict[str, np.ndarray]:
    """For one simulated table, a yes or no on each coefficient that each question applies to."""
    rng = np.random.default_rng(seed)
    X, covariance = covariates(setting, rng)
    truth, effects = np.zeros(setting.p), rng.choice(setting.p, setting.effects, replace=False)
    truth[effects] = rng.choice([-1, 1], setting.effects) / X.std(axis=0)[effects]
    truth *= setting.signal / (X @ truth).std()
    intercept = setting.level - X.mean(axis=0) @ truth
    y = LAWS[setting.law](rng, intercept + X @ truth, stats.zscore(X[:, effects[0]]))
    if setting.law in WRONG_LINKS:
        shift, factor = best_fit(setting.loss, setting.law, setting.level, setting.signal)
        intercept, truth = shift + factor * intercept, factor * truth

    known = covariance if setting.known_covariance else None
    fit = symrep.fit_glm(X, y, setting.loss, covariance=known, **setting.options)
    lower, upper, p_value = fit.coefficients[["lower", "upper", "p"]].to_numpy().T
    is_given, nulls = ~np.isnan(lower), p_value[(truth == 0) & np.isfinite(p_value)]
    ends = np.array([fit.intercept["lower"], fit.intercept["upper"]])
    return {
        "covers": ((lower < truth) & (truth < upper))[is_given & (truth != 0)],
        "wald": wald_covers(setting, X, y, truth) if with_wald else np.empty(0, bool),
        "given": is_given,
        "intercept": np.array([ends[0] < intercept < ends[1]])[np.isfinite(ends[:1])],
        "false positive": nulls < 0.05,
        "family-wise": (nulls < 0.05 / max(len(nulls), 1)).any(keepdims=True),
    }


def study(setting: Setting, trials: int, wald_trials: int = 0) -> dict[str, float]:
    """A share is NaN if too few coefficients or tables bear on it."""
    outcomes = [trial(setting, seed, seed < wald_trials) for seed in range(trials)]
    answers = {key: np.concatenate([outcome[key] for outcome in outcomes]) for key in outcomes[0]}
    return {key: found.mean() if len(found) >= min(trials, 50) else np.nan for key, found in answers.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=300, help="simulated tables for each setting")
    parser.add_argument("--only", default="", help="run the settings whose loss or name has this word")
    arguments = parser.parse_args()
    print("| Loss | Setting | N | p | Coverage | Wald | Given | Intercept | False positives | Family-wise |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for setting in SETTINGS:
        if arguments.only in f"{setting.loss} {setting.name}":
            # A table with one effect bears on coverage once, not ten times.
            trials = arguments.trials * (3 if setting.effects == 1 else 1)
            covers, wald, given, intercept, false, family = study(setting, trials, 50).values()
            shares = (
                f"**{covers:.1%}** | {wald:.0%} | {given:.0%} | {intercept:.0%} | {false:.1%} | {family:.1%}"
            )
            loss = setting.loss if setting.loss.isalpha() else "typed"
            row = f"| {loss} | {setting.name} | {setting.n} | {setting.p} | {shares} |"
            print(row.replace("**nan%**", "-").replace("nan%", "-"), flush=True)


if __name__ == "__main__":
    main()
