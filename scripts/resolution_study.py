"""How often `validate --resolution 0.02` passes a right theory and fails one that is 5% off, and what controls gain.

python scripts/resolution_study.py [CASE ...] [--seeds 100]

Each seed runs `validate` on the theory, and then with each headline result alone times 0.95 and times 1.05. A trial's
numbers depend only on the seed, the point and the trial's number, so one that has run is remembered for the other
runs. Each run still chooses its own sizes and trials. A wrong theory counts as failed only if the point is judged and
the result that was changed is among those that miss.
"""

import argparse
import collections
import itertools
import time

import numpy as np
import sympy as sp

from symrep import GLM, Control, Cox, Model, Parameter
from symrep.study.campaigns import controls, verdict

RESOLUTION, WRONG_FACTORS = 0.02, (0.95, 1.05)
BUDGET = 1e4  # so that a busy machine decides nothing
SIZE = Parameter("p", at_least=2, whole=True, simulation=True)


def least_squares(point, rng):
    """With Gaussian rows the squared error is a ratio of two chi-squares, so no data need be fitted."""
    p, n = point["p"], round(point["alpha"] * point["p"])
    return {"mse": point["sigma"] ** 2 * rng.chisquare(p) / rng.chisquare(n - p + 1)}


def users_model():
    """Least squares, with no controls. Its mean error is sigma**2 p/(n - p - 1), and `alpha p` is not whole."""
    mse, alpha, sigma = sp.symbols("mse alpha sigma", positive=True)
    energy = (mse - sigma**2 / (alpha - 1)) ** 2
    return Model(energy, {mse: 1}, simulator=least_squares, parameters=[SIZE])


def slow_model():
    """A bias of 1/sqrt(p), as at a critical point, which no series in 1/p describes."""
    mse, limit = sp.symbols("mse limit", positive=True)

    def simulator(point, rng):
        return {"mse": point["limit"] + rng.normal(1, 2) / np.sqrt(point["p"])}

    return Model((mse - limit) ** 2, {mse: 1}, simulator=simulator, parameters=[SIZE])


def lasso():
    return GLM(penalty="lam*Abs(b)")


CASES = {
    "lasso": (lasso, ["mse"], {"alpha": 2, "S": 1, "sigma": 0.5, "lam": 0.3, "sparsity": 0.2, "p": 64}),
    "cox": (Cox, ["mse", "slope"], {"zeta": 0.5, "S": 1, "eta": 0.3, "p": 100}),
    "own": (users_model, ["mse"], {"alpha": 1.73, "sigma": 0.5, "p": 10}),
    "slow": (slow_model, ["mse"], {"limit": 1, "p": 100}),
}


def study(name, seeds):
    make, headline, point = CASES[name]
    model, trials = make(), {}
    measure, predict = model.simulator, model.predict

    def remembered(point, rng):
        key = point["p"], rng.bit_generator.seed_seq.spawn_key[-1]
        if key not in trials:
            trials[key] = measure(point, rng)
        return trials[key]

    def spoiled(points, settings):
        table = predict(points, settings)
        return table | {result: factor * table[result]}

    model.measure = model._simulator = remembered
    model.ingredients = list  # or the remembered trials would be hashed as part of the simulator
    model.predict = spoiled
    verdicts, errors, seconds, gains = collections.Counter(), [], [], []
    for seed in range(seeds):
        trials.clear()
        for result, factor in [("mse", 1), *itertools.product(headline, WRONG_FACTORS)]:
            started = time.process_time()
            table = model.validate(**point, resolution=RESOLUTION, budget=BUDGET, seed=seed, jobs=1)
            [row] = table.to_dict("records")
            has_failed = row["judged"] and (factor == 1 or result in verdict.missed(row))
            outcome = "passes" if row["agrees"] else "fails" if has_failed else "is undecided"
            verdicts[f"{'the theory' if factor == 1 else f'{factor} x {result}'} {outcome}"] += 1
            if factor == 1:
                seconds.append(time.process_time() - started)
                errors.append((row["mse_sim"] - row["mse"]) / row["mse_se"])
                gains.append(gain(trials))
        print(
            f"{name}, {seed + 1} seeds: {dict(sorted(verdicts.items()))}; error in standard errors "
            f"{np.mean(errors):+.2f} +- {np.std(errors):.2f}; "
            f"median {np.median(seconds):.1f} s, most {max(seconds):.1f} s; "
            f"controls divide the variance by {np.mean(gains):.2f}",
            flush=True,
        )


def gain(trials):
    """At the largest size."""
    top, _ = max(trials)
    largest = [outcome for (size, _), outcome in trials.items() if size == top]
    columns = {name: np.array([outcome[name] for outcome in largest]) for name in largest[0]}
    luck = controls.usable({name: x for name, x in columns.items() if isinstance(largest[0][name], Control)})
    return columns["mse"].var() / controls.adjusted(columns["mse"], luck).var()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seeds", type=int, default=100)
    arguments = parser.parse_args()
    for case in arguments.cases or CASES:
        study(case, arguments.seeds)
