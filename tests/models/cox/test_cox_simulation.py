"""Simulated survival data, and the verdict on the theory."""

import numpy as np
import pytest
from scipy import stats
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis
from sksurv.util import Surv

from symrep import Cox, InputError
from symrep.models.cox import simulation
from symrep.models.cox.laws import compiled_laws


def test_times_have_the_stated_hazard_and_censoring():
    point = {"shape": 2, "t_max": 3, "t_end": 1}
    x, event = compiled_laws(None).sample(np.full(50_000, np.log(0.5)), point, np.random.default_rng(0))
    times = np.exp(x / 2)
    for t in (0.3, 0.6, 0.99):
        assert np.mean(times > t) == pytest.approx(np.exp(-0.5 * t**2) * (1 - t / 3), abs=0.007)
    assert times.max() == 1
    events = stats.uniform.expect(lambda t: t * np.exp(-0.5 * t**2) * (1 - t / 3))
    assert event.mean() == pytest.approx(events, abs=0.007)


@pytest.mark.parametrize("penalty", ["eta*b**2", "eta*b**2+lam*Abs(b)"])
def test_the_penalty_converts_to_scikit_survival_as_documented(monkeypatch, penalty):
    p, rows, eta, lam, seen = 20, 80, 0.2, 0.6, []
    is_ridge = "lam" not in penalty
    module, fitter = (simulation, "fit_ridge") if is_ridge else (simulation.dense, "fit")
    fit = getattr(module, fitter)
    monkeypatch.setattr(module, fitter, lambda *given: seen.append((*given[:2], fit(*given))) or seen[0][2])
    point = {
        "zeta": p / rows,
        "p": p,
        "S": 1,
        "sparsity": 0.5,
        "eta": eta,
        "lam": lam,
        "shape": 1,
        "t_max": 3,
    }
    Cox(penalty).measure(point, np.random.default_rng(0))

    [(design, likelihood, b)] = seen
    strength = 2 * p * eta / rows + lam * np.sqrt(p) / rows
    ratio = lam * np.sqrt(p) / (rows * strength)
    if is_ridge:
        other = CoxPHSurvivalAnalysis(alpha=2 * p * eta)
    else:
        other, b = CoxnetSurvivalAnalysis(alphas=[strength], l1_ratio=ratio, tol=1e-16), b.coefficients
    other.fit(design * np.sqrt(p), Surv.from_arrays(likelihood.event, np.exp(likelihood.time)))
    assert other.coef_.ravel() == pytest.approx(b / np.sqrt(p), abs=1e-6)


def test_the_verdict_tells_the_exact_hazard_from_the_variational():
    point = {"zeta": 0.3, "eta": 0, "S": 0.5, "p": 450, "trials": 60, "jobs": 1}
    assert Cox().validate(**point)["agrees"].all()
    assert not Cox(hazard="variational").validate(**point)["agrees"].any()


@pytest.mark.parametrize(
    ("options", "point", "measured"),
    [
        ({}, {"zeta": 0.5, "eta": 0.05, "t_max": 3, "t_end": 2, "shape": 2, "t": 1}, "Lambda"),
        ({"spectrum": "0.2,1.8"}, {"zeta": 0.5, "eta": 0.1}, "kappa"),
        ({"penalty": "lam*Abs(b)"}, {"zeta": 1, "lam": 0.6, "sparsity": 0.2, "t_end": 1, "p": 400}, "fpr"),
    ],
)
def test_simulations_bear_the_theory_out(options, point, measured):
    [record] = Cox(**options).validate(**{"p": 240} | point, S=1, trials=60, jobs=1).to_dict("records")
    assert record["agrees"]
    assert record[measured + "_tolerance"] < 0.15 * record[measured]


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="fewer than 2 rows"):
        Cox().simulate(zeta=10, eta=1, S=1, p=5)
