"""How often the intervals of `fit_cox` cover under each design and penalty. Prints the table of docs/cox-studies.md.

python scripts/cox_designs.py [--trials 400] [--only WORD]
"""

import argparse
import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

import symrep


@dataclass(frozen=True)
class Setting:
    """Ten coefficients of equal size and random sign, one of them a treatment's; the rest are 0.

    The last two columns are the indicators of a factor with no effect.
    """

    name: str
    n: int = 400  # subjects
    p: int = 100
    effects: int = 10
    eta: float | None = None
    penalty: str | None = None
    follow_up: float = 3.0  # censoring is uniform up to this time
    strata: int = 1  # each has its own hazard, and its own means of the columns
    late: bool = False  # subjects enter late, by a time that follows one of the columns, if they live so long
    visits: int = 1  # at each, a fifth of the columns are measured again
    switches: bool = False  # the treatment starts at a random visit, if the subject lives so long
    has_ids: bool = True  # whether the table says whose each visit is
    recurs: bool = False  # events recur, at a rate that has a factor of variance 0.5 for each subject
    is_numbered: bool = False  # the first four recurrent events each have their own stratum
    cluster: int = 1  # its size. The noise in its rows' times has a correlation of 0.6
    shared: float = 0.5  # the share of the columns that are the same throughout a cluster
    weights: str | None = None  # "random", or "selected" for rows that are sampled by outcome and treatment
    resolution: float | None = None  # times are rounded up to multiples of this


SETTINGS = [
    Setting("8 strata", strata=8),
    Setting("8 strata, no penalty", strata=8, eta=0),
    Setting("50 strata", strata=50),
    Setting("Matched pairs", strata=200, p=50),
    Setting("Matched pairs, few columns", strata=200, p=8, effects=5),
    Setting("Matched pairs, with weights", strata=200, p=40, weights="random"),
    Setting("Matched sets of 4, 6 distinct times", strata=100, p=8, effects=5, resolution=0.5),
    Setting("Delayed entry", late=True),
    Setting("Delayed entry, no penalty", late=True, eta=0),
    Setting("Start and stop rows", visits=4),
    Setting("Start and stop rows, no penalty", visits=4, eta=0),
    Setting("Start and stop rows, no identifier", visits=4, has_ids=False),
    Setting("A treatment that starts later", visits=4, switches=True),
    Setting("Recurrent events", recurs=True, follow_up=2),
    Setting("Recurrent events, no penalty", recurs=True, follow_up=2, eta=0),
    Setting("The same, in strata by number, few columns", recurs=True, is_numbered=True, p=12, effects=5),
    Setting("Clusters of 2", cluster=2),
    Setting("Clusters of 4", cluster=4, shared=0.25),
    Setting("Clusters of 4, no penalty", cluster=4, shared=0.25, eta=0),
    Setting("Clusters of 2 that share every column", cluster=2, shared=1),
    Setting("20 clusters of 20", cluster=20, shared=0.03),
    Setting("40 clusters of 10 that share a fifth", cluster=10, shared=0.2),
    Setting("12 clusters of 50, few columns", n=600, p=8, effects=5, cluster=50, shared=0.3),
    Setting("Random weights", weights="random"),
    Setting("Random weights, no penalty", weights="random", eta=0),
    Setting("Sampled by outcome", weights="selected", follow_up=1),
    Setting("Sampled by outcome, few columns", weights="selected", follow_up=1, p=8, effects=5),
    Setting("Strata, entry, clusters and weights", strata=4, late=True, cluster=2, weights="random"),
    Setting("The same, 12 distinct times", strata=4, late=True, cluster=2, weights="random", resolution=0.25),
    Setting("Lasso", penalty="lasso"),
    Setting("Lasso, many columns", penalty="lasso", p=200),
    Setting("Elastic net", penalty="elastic-net"),
    Setting("Lasso, strata and clusters", penalty="lasso", strata=4, cluster=2),
]


def simulate(setting: Setting, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray, dict[str, str]]:
    """A table, the true coefficients, and the options that state its design."""
    p, size = setting.p, setting.cluster
    n = setting.n * (1 + 2 * setting.late) * (1 + 3 * (setting.weights == "selected"))  # before any are lost
    clusters = np.arange(n) // size
    strata = (
        clusters % setting.strata
        if not setting.late
        else rng.integers(0, setting.strata, n // size)[clusters]
    )
    X = rng.normal(size=(n, p))
    is_shared = (np.arange(p) < setting.shared * p) & (size > 1)
    X[:, is_shared] = X[clusters * size][:, is_shared]
    level = np.digitize(X[:, -1], [-0.4, 0.4])
    X[:, 0], X[:, -2], X[:, -1] = 2.0 * (X[:, 0] > 0) * (not setting.switches), level == 1, level == 2
    X[:, 1:-2] += 0.5 * rng.normal(size=(setting.strata, p - 3))[strata] * (setting.strata > 1)
    truth = np.zeros(p)
    truth[[0, *(1 + rng.choice(p - 3, setting.effects - 1, replace=False))]] = rng.choice(
        [-1, 1], setting.effects
    )
    truth /= np.sqrt(setting.effects)

    # Correlated noise whose margins are exponential, so that each row alone follows Cox's model.
    common = np.sqrt(0.6 * (size > 1))
    noise = -special.log_ndtr(
        common * rng.normal(size=n)[clusters] + np.sqrt(1 - common**2) * rng.normal(size=n)
    )
    rate = np.exp(0.5 * rng.normal(size=setting.strata) * (setting.strata > 1) - truth[0])[strata]
    censoring = rng.uniform(0, setting.follow_up, n)
    entry = setting.late * rng.uniform(0, 1, n) * special.ndtr(X[:, 1])
    if setting.resolution:
        entry = np.floor(entry / setting.resolution) * setting.resolution
    censoring += entry

    pieces, start, is_followed = [], np.zeros(n), np.ones(n, bool)
    proneness = rng.gamma(2, 0.5, n) if setting.recurs and not setting.is_numbered else 1
    for visit in itertools.count():
        if not is_followed.any():
            break
        hazard = rate * proneness * np.exp(X @ truth)
        following = start + rng.uniform(0.1, 0.5, n) if visit < setting.visits - 1 else np.inf
        failure = start + noise / hazard
        stop = np.minimum(np.minimum(failure, censoring), following)
        strata = np.full(n, min(visit, 3)) if setting.is_numbered else strata
        design = {
            "start": np.maximum(start, entry),
            "stop": stop,
            "event": stop == failure,
            "id": np.arange(n),
        }
        columns = dict(zip([f"x{k}" for k in range(p - 2)], X.T, strict=False))
        piece = pd.DataFrame(columns | {"level": level} | design | {"centre": strata, "family": clusters})
        pieces.append(piece[is_followed & (stop > entry)])
        if setting.recurs:
            noise, is_followed, start = rng.exponential(size=n), is_followed & (stop == failure), stop
            continue
        noise, is_followed, start = noise - hazard * (stop - start), is_followed & (stop == following), stop
        X[:, 1 : 1 + p // 5] = 0.7 * X[:, 1 : 1 + p // 5] + np.sqrt(0.51) * rng.normal(size=(n, p // 5))
        if setting.switches:
            X[rng.random(n) < 0.4, 0] = 2
    table = pd.concat(pieces, ignore_index=True)

    table["weight"] = rng.lognormal(0, 0.6, len(table))
    if setting.weights == "selected":
        chance = np.where(table.event, np.where(table.x0 > 0, 0.9, 0.45), 0.2)
        table = table.assign(weight=1 / chance)[rng.random(len(table)) < chance]
    table = table[table.id.isin(np.unique(table.id)[: setting.n])]
    if setting.resolution:
        table = table.assign(stop=np.ceil(table.stop / setting.resolution) * setting.resolution)
    roles = {
        "strata": ("centre", setting.strata > 1 or setting.is_numbered),
        "entry": ("start", setting.late or setting.visits > 1 or setting.recurs),
        "cluster": ("family", size > 1 or setting.recurs),
        "weights": ("weight", setting.weights),
    }
    unused = [column for column, is_used in roles.values() if not is_used] + ["id"] * (not setting.has_ids)
    options = {role: column for role, (column, is_used) in roles.items() if is_used}
    return table.drop(columns=unused), truth, options


def trial(setting: Setting, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """For one simulated table, a yes or no on each coefficient that each question applies to."""
    table, truth, options = simulate(setting, rng)
    fit = symrep.fit_cox(
        table, "stop", "event", setting.eta, penalty=setting.penalty, categorical="level", **options
    )
    lower, upper, p_value = fit.coefficients[["lower", "upper", "p"]].to_numpy().T
    is_given, covers = ~np.isnan(lower), (lower < truth) & (truth < upper)
    return {
        "covers": covers[is_given & (truth != 0)],
        "treatment": covers[:1][is_given[:1]],
        "given": is_given,
        "false positive": p_value[(truth == 0) & np.isfinite(p_value)] < 0.05,
        "family-wise": (fit.coefficients.p_adjusted.to_numpy()[truth == 0] < 0.05).any(keepdims=True),
        "joint": fit.factors.p.dropna().to_numpy() < 0.05,
        "hazards": fit.proportional_hazards[truth != 0].dropna().to_numpy() < 0.05,
    }


def study(setting: Setting, trials: int) -> dict[str, float]:
    outcomes = [trial(setting, np.random.default_rng(seed)) for seed in range(trials)]
    answers = {key: np.concatenate([outcome[key] for outcome in outcomes]) for key in outcomes[0]}
    return {key: found.mean() if len(found) else np.nan for key, found in answers.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=400, help="simulated tables for each setting")
    parser.add_argument("--only", default="", help="run the settings whose name has this word")
    arguments = parser.parse_args()
    print(
        "| Setting | N | p | Coverage | Treatment | Given | False positives | Family-wise | Joint | Hazards |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for setting in SETTINGS:
        if arguments.only in setting.name:
            covers, treatment, given, *errors = study(setting, arguments.trials).values()
            shares = [
                f"**{covers:.1%}**",
                f"{treatment:.1%}",
                f"{given:.0%}",
                *(f"{error:.1%}" for error in errors),
            ]
            row = " | ".join([setting.name, str(setting.n), str(setting.p), *shares])
            print(f"| {row.replace('**nan%**', '-').replace('nan%', '-')} |", flush=True)


if __name__ == "__main__":
    main()
