"""Planning a study: the predicted power of `fit_cox`, and the searches for it."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import symrep
from symrep import Cox, InputError, UnsolvedError
from symrep.models.cox.energy import UNIT_EXPONENTIAL, Outcome, predictor, s

SCRIPT = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "cox_power.py"))
SETTINGS = {setting.name: setting for setting in SCRIPT["SETTINGS"]}
MODEL, POWER = Cox(), {"power": 0.8}
STUDY = {"p": 60, "S": 1, "eta": 0.3, "t_end": 1, "effect": 0.25}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "The example",
        "Few spare rows",
        "Heavy censoring",
        "No penalty",
        "Light penalty, refitted",
        "Heavy penalty, refitted",
        "Small table",
        "Correlated columns (0.7)",
    ],
)
def test_the_power_is_that_of_fit_cox_in_simulation(name):
    measured = SCRIPT["simulated"](SETTINGS[name], error=0.008)
    assert SCRIPT["predicted"](SETTINGS[name])["power"] == pytest.approx(measured, abs=0.03)


@pytest.mark.parametrize(("S", "eta", "t_end"), [(0.02, 0, None), (1, 0.3, 1), (2, 100, 0.1)])
def test_few_columns_and_a_small_effect_need_schoenfelds_number_of_events(S, eta, t_end):
    found = MODEL.find("N", where=POWER, p=3, effect=0.02, S=S, eta=eta, t_end=t_end)
    events = (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) ** 2 / 0.02**2
    assert found["N"] * (1 - found["censored"]) == pytest.approx(events, rel=2e-3)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.integers(2, 200), st.integers(30, 2000), st.floats(0.01, 0.5), st.floats(0.5, 3), st.floats(0.01, 50)
)
def test_the_power_lies_between_the_level_and_schoenfelds(p, spare, effect, S, eta):
    table = MODEL.tabulate(p=p, N=p + spare, effect=[0, effect, -effect], S=S, eta=eta)
    null, positive, negative = table["power"]
    z_score = effect * np.sqrt(p + spare)
    assert null == pytest.approx(0.05, abs=1e-7)
    assert positive == pytest.approx(negative)
    assert null < positive <= stats.norm.sf(1.959964 + np.array([-z_score, z_score])).sum() + 1e-8


def test_the_searches_stay_on_the_side_that_has_the_power(command):
    words = [f"{name}={value}" for name, value in STUDY.items()]
    found = json.loads(command("solve", "cox", *words, "--find", "N", "--where", "power=0.8", "--json").out)
    rows = (found[0] if isinstance(found, list) else found)["N"]
    fewer, enough = MODEL.tabulate(**STUDY, N=[rows - 1, rows])["power"]
    assert isinstance(rows, int)
    assert fewer < 0.8 <= enough

    p = MODEL.find("p", where=POWER, **STUDY | {"p": None}, N=400)["p"]
    kept, lost = MODEL.tabulate(**STUDY | {"p": [p, p + 1]}, N=400)["power"]
    assert lost < 0.8 <= kept
    effect = MODEL.find("effect", where={"power": enough}, **STUDY | {"effect": None}, N=rows)["effect"]
    assert effect == pytest.approx(0.25)


def test_the_least_number_of_rows_may_lie_before_a_dip():
    study, rows = STUDY | {"p": 600, "eta": 0, "effect": 0.145}, np.arange(1340, 1460)
    power = MODEL.tabulate(**study, N=rows)["power"]
    target = power.max() - 1e-4
    assert power[-1] < target
    assert MODEL.find("N", where={"power": target}, **study)["N"] == rows[np.argmax(power >= target)]


def test_rows_and_an_effect_change_no_other_result():
    plain = MODEL.solve(zeta=0.2, S=1, eta=0.3, t_end=1)
    assert "power" not in plain
    for sizes in ({"N": 300}, {"zeta": 0.2}, {"N": 300, "zeta": 0.2}):
        planned = MODEL.solve(**STUDY, **sizes)
        assert all(planned[name] == plain[name] for name in plain.keys() - {"zeta"})
        assert planned["power"] == MODEL.solve(**STUDY, N=300)["power"]
    by_rows, by_zeta = (
        MODEL.simulate(p=10, S=1, eta=0.3, trials=3, jobs=1, **sizes) for sizes in ({"N": 50}, {"zeta": 0.2})
    )
    assert by_rows.equals(by_zeta)


def test_any_spelling_of_a_ridge_and_any_prior_give_the_same_power():
    other = Cox("lam*b**2/2", prior="Laplace(0, 1/sqrt(2))").solve(p=60, N=100, lam=20, effect=0.4)
    assert other["power"] == pytest.approx(MODEL.solve(p=60, N=100, S=1, eta=10, effect=0.4)["power"])


def test_a_formula_keeps_its_own_use_of_these_names():
    solved = Cox("effect*b**2/N").solve(zeta=0.2, S=1, effect=6, N=20)
    assert solved["mse"] == pytest.approx(MODEL.solve(zeta=0.2, S=1, eta=0.3)["mse"])


@pytest.mark.parametrize(
    ("options", "changes", "cause"),
    [
        ({}, {"effect": -1.1}, "larger than S=1"),
        ({}, {"zeta": 0.5}, "N and zeta disagree"),
        ({}, {"p": None}, "effect needs p"),
        ({}, {"p": None, "effect": None}, "N needs p"),
        ({}, {"N": None}, "missing parameter: zeta"),
        ({}, {"effect": None, "find": "N", "where": POWER}, "power needs effect"),
        ({}, {"zeta": 0.2, "find": "N", "where": POWER}, "fix the third"),
        ({"spectrum": [0.2, 1.8]}, {}, "independent columns"),
        ({"covariance": [[1, 0.5], [0.5, 1]]}, {}, "independent columns"),
        ({"penalty": "eta*Abs(b)"}, {}, "for a ridge penalty"),
        ({"hazard": "variational"}, {"t_end": None}, "exact hazard"),
    ],
)
def test_bad_input_is_named(options, changes, cause):
    with pytest.raises(InputError, match=cause):
        Cox(**options).solve(**STUDY | {"N": 300} | changes)


def test_the_hazards_must_be_proportional():
    class ProportionalOdds(Cox):
        outcome = Outcome(symrep.Transformed(sp.log(sp.exp(s) - 1) - predictor, s, UNIT_EXPONENTIAL))

    with pytest.raises(InputError, match="proportional hazards"):
        ProportionalOdds().solve(**STUDY, N=300)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"N": 40}, "no p-values"),
        ({"N": 62}, "no p-values"),
        ({"N": 65, "effect": 1}, "N - p is at least"),
        ({"N": 14, "p": 2, "t_end": None}, "15 rows"),
        ({"N": 300, "t_end": 0.01}, "12 events"),
        ({"N": 95, "eta": 0}, "some tables have no estimate"),
    ],
)
def test_a_power_that_is_not_known_is_refused(changes, cause):
    with pytest.raises(UnsolvedError, match=cause):
        MODEL.solve(**STUDY | changes)
    assert MODEL.sweep(**STUDY | changes)["power"].isna().all()


def test_derive_prints_the_power_for_a_study():
    assert "power" not in MODEL.derive()
    printed = MODEL.derive(effect=0.25)
    assert all(line in printed for line in ("power =", "psi_noise :=", "lost_events :=", " events :="))
