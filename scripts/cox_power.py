"""The predicted power of `fit_cox`, beside its simulated power and Schoenfeld's. Prints the table of docs/power.md.

python scripts/cox_power.py [--error 0.008] [--only WORD]
"""

import argparse
import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

import symrep

_FEWEST_TABLES = 100


@dataclass(frozen=True)
class Setting:
    name: str
    n: int
    p: int
    effect: float
    S: float = 1.0
    eta: float = 0.3
    t_end: float | None = 1.0  # the baseline hazard is 1
    correlation: float = 0.0  # between the two columns of each pair
    is_binary: bool = False  # the columns that have the effect take two values, equally often
    is_eta_chosen: bool = False  # by the fit. The prediction still takes `eta`


SETTINGS = [
    Setting("The example", 291, 60, 0.25),
    Setting("Few columns", 400, 4, 0.17, S=0.5),
    Setting("Half as many columns as rows", 240, 120, 0.3),
    Setting("Few spare rows", 150, 120, 0.6),
    Setting("The effect is all of S", 60, 10, 0.5, S=0.5),
    Setting("Strong signal", 200, 60, 0.4, S=3, eta=0.05),
    Setting("Heavy censoring", 500, 50, 0.4, t_end=0.06),
    Setting("No censoring", 150, 40, 0.3, t_end=None),
    Setting("No penalty", 250, 75, 0.3, eta=0),
    Setting("No penalty, refitted at times", 250, 106, 0.33, eta=0),
    Setting("Light penalty, refitted", 200, 130, 0.42, eta=0.01),
    Setting("Heavy penalty, refitted", 200, 60, 0.3, S=2, eta=100),
    Setting("Small table", 40, 8, 0.65),
    Setting("Small table, no censoring", 25, 3, 0.7, t_end=None),
    Setting("Penalty chosen by the fit", 200, 60, 0.3, eta=0.5, is_eta_chosen=True),
    Setting("Two equal arms", 200, 40, 0.3, is_binary=True),
    Setting("Correlated columns (0.7)", 250, 60, 0.35, correlation=0.7),
]


def predicted(setting: Setting) -> dict[str, float]:
    own_part = setting.effect * math.sqrt(1 - setting.correlation**2)
    sizes = {"N": setting.n, "p": setting.p}
    return symrep.Cox().solve(**sizes, effect=own_part, S=setting.S, eta=setting.eta, t_end=setting.t_end)


def schoenfeld(setting: Setting, censored: float) -> float:
    z_score = setting.effect * math.sqrt(setting.n * (1 - censored) * (1 - setting.correlation**2))
    return stats.norm.sf(stats.norm.isf(0.025) + np.array([-z_score, z_score])).sum()


def trial(setting: Setting, rng: np.random.Generator) -> float:
    """The share of effects that are detected in one table. To spare tables, it has as many of them as S allows."""
    n, p = setting.n, setting.p
    count = min(int((setting.S / setting.effect) ** 2 + 1e-9), p // 2)
    tested, others = slice(0, 2 * count, 2), slice(1, 2 * count, 2)
    X = rng.normal(size=(n, p))
    if setting.is_binary:
        X[:, tested] = np.sign(X[:, tested])
    X[:, others] = setting.correlation * X[:, tested] + math.sqrt(1 - setting.correlation**2) * X[:, others]
    rest = math.sqrt(max(setting.S**2 - count * setting.effect**2, 0))
    failure = rng.exponential(size=n) / np.exp(setting.effect * X[:, tested].sum(axis=1) + rest * X[:, -1])
    end, eta = setting.t_end or np.inf, None if setting.is_eta_chosen else setting.eta
    try:
        fit = symrep.fit_cox(X, np.minimum(failure, end), failure < end, eta)
    except symrep.UnsolvedError:
        return 0.0
    return np.mean(fit.coefficients["p"].to_numpy()[tested] < 0.05)


def simulated(setting: Setting, error: float) -> float:
    """The power, to this standard error."""
    rng, shares = np.random.default_rng(0), []
    while len(shares) < _FEWEST_TABLES or np.var(shares) > error**2 * len(shares):
        shares.append(trial(setting, rng))
    return np.mean(shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--error", type=float, default=0.008, help="the standard error of a simulated power")
    parser.add_argument("--only", default="", help="run the settings whose name has this word")
    arguments = parser.parse_args()
    print("| Setting | N | p | effect | S | eta | Censored | `power` | Simulated | Schoenfeld |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for setting in (setting for setting in SETTINGS if arguments.only in setting.name):
        theory, measured = predicted(setting), simulated(setting, arguments.error)
        given = [setting.name, setting.n, setting.p, setting.effect, f"{setting.S:g}", f"{setting.eta:g}"]
        powers = [
            f"**{theory['power']:.3f}**",
            f"{measured:.3f}",
            f"{schoenfeld(setting, theory['censored']):.3f}",
        ]
        print("|", " | ".join(map(str, [*given, f"{theory['censored']:.0%}", *powers])), "|", flush=True)


if __name__ == "__main__":
    main()
