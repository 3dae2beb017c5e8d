import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from symrep import InputError, UnsolvedError, fit_cox

# Efron's and Breslow's unpenalised estimates for this table are 0.605044 and 0.581693.
TABLE = pd.DataFrame(
    {"time": [1, 1, 2, 2, 3, 4, 4, 5], "event": [1, 1, 1, 0, 1, 1, 0, 1], "x": [2, 1, 0, 1, 2, 0, 1, -1]}
)


def coef(table, *arguments, **options):
    return fit_cox(table, "time", "event", *arguments, **options).coefficients.set_index("name")["coef"]


def from_scikit_survival(name):
    from sksurv import column, datasets

    X, y = getattr(datasets, f"load_{name}")()
    return column.encode_categorical(X), y, y[y.dtype.names[1]], y[y.dtype.names[0]]


@pytest.mark.parametrize(("ties", "expected"), [("efron", 0.605044), ("breslow", 0.581693)])
def test_rules_for_ties(ties, expected):
    fit = fit_cox(TABLE[["x"]].to_numpy(), TABLE.time.tolist(), TABLE.event.to_numpy(), 0, ties=ties)
    assert fit.coefficients.coef[0] == pytest.approx(expected, abs=1e-6)
    assert ties.capitalize() in str(fit)


@pytest.mark.parametrize(
    ("name", "eta", "ties", "standardize"),
    [
        ("whas500", 0, "breslow", True),
        ("veterans_lung_cancer", 0.3, "efron", False),
        ("breast_cancer", 0.5, "efron", True),
    ],
)
def test_matches_scikit_survival_at_the_printed_settings(name, eta, ties, standardize):
    from sksurv.linear_model import CoxPHSurvivalAnalysis

    X, y, time, event = from_scikit_survival(name)
    fit, sd = fit_cox(X, time, event, eta, ties=ties, standardize=standardize), X.std() ** standardize
    printed = fit.objective.equivalents()["scikit-survival"].removesuffix(" on X/sd")
    theirs = eval(printed, {"CoxPHSurvivalAnalysis": CoxPHSurvivalAnalysis}).set_params(tol=1e-14)
    theirs.fit(X / sd, y)
    np.testing.assert_allclose(fit.coefficients.coef, theirs.coef_ / sd, atol=1e-6)
    times = np.quantile(time, [0.1, 0.5, 0.9])
    expected = [curve(times) for curve in theirs.predict_survival_function(X[:5] / sd)]
    np.testing.assert_allclose(fit.predict_survival(X[:5], times), expected, atol=1e-6)


@pytest.mark.parametrize("standardize", [True, False])
def test_matches_lifelines_with_an_unpenalised_column(standardize):
    from lifelines import CoxPHFitter, datasets

    rossi = datasets.load_rossi()
    X = rossi.drop(columns=["week", "arrest"])
    fit = fit_cox(rossi, "week", "arrest", 2, unpenalized="FIN", standardize=standardize)
    penalizer = 2 * 7 * 2 / 432 * (X.columns != "fin") / X.var().to_numpy() ** (not standardize)
    theirs = CoxPHFitter(penalizer=penalizer)
    theirs.fit(rossi, "week", "arrest", fit_options={"precision": 1e-12, "r_precision": 1e-16})
    np.testing.assert_allclose(fit.coefficients.coef, theirs.params_, atol=1e-6)
    np.testing.assert_allclose(fit.predict_risk(rossi), theirs.predict_log_partial_hazard(X), atol=1e-6)
    assert f"penalizer={28 / 432:.9g}" in str(fit)


@pytest.mark.parametrize("eta", [0, None, 100])
def test_few_columns_give_the_classical_results(eta):
    from lifelines import CoxPHFitter, datasets

    rossi = datasets.load_rossi()
    ours = fit_cox(rossi, "week", "arrest", eta).coefficients
    theirs = CoxPHFitter().fit(rossi, "week", "arrest").summary
    np.testing.assert_allclose(ours.debiased, theirs["coef"], rtol=0.025)
    np.testing.assert_allclose(ours.se, theirs["se(coef)"], rtol=0.02)
    np.testing.assert_allclose(ours.p, theirs["p"], atol=0.01)
    np.testing.assert_allclose(ours.hr_upper, theirs["exp(coef) upper 95%"], rtol=0.02)


@pytest.mark.parametrize(
    "coding", [(1, 2), (False, True), ("FALSE", "TRUE"), ("alive", "dead"), ("censored", "Died"), ("n", "y")]
)
def test_codings_of_the_event(coding):
    fit = fit_cox(TABLE.assign(event=np.array(coding)[TABLE.event]), "time", "event", 0)
    assert fit.coefficients.coef[0] == pytest.approx(0.605044, abs=1e-6)
    assert fit.coding.startswith("6 events") and "2 censored" in fit.coding


@pytest.mark.parametrize(
    ("name", "cells", "value"),
    [("event", "AAABAABA", "a"), ("censored", "00010010", 0), ("event", "22202212", "2.0")],
)
def test_an_ambiguous_coding_is_asked_about(name, cells, value):
    table = TABLE[["time", "x"]].assign(**{name: list(cells)})
    with pytest.raises(InputError, match="which value is the event"):
        fit_cox(table, "time", name)
    fit = fit_cox(table, "time", name, 0, event_value=value)
    assert fit.coefficients.coef[0] == pytest.approx(0.605044, abs=1e-6)


@pytest.mark.parametrize(
    ("changes", "options", "error", "message"),
    [
        (
            {"time": [1, 1, -2, 2, 3, 4, 4, 5]},
            {},
            InputError,
            "row 2, column 'time': the time -2 is negative",
        ),
        ({"event": 0}, {}, InputError, "no events"),
        ({"x": [2, 1, None, 1, 2, 0, 1, -1]}, {}, InputError, "row 2, column 'x' is empty"),
        ({"x": 3}, {}, InputError, "'x' never changes"),
        ({"x": TABLE.x * 1e200}, {}, InputError, "rescale column 'x'"),
        ({}, {"eta": -1}, InputError, "eta must be"),
        ({}, {"ties": "exact"}, InputError, "efron or breslow"),
        ({}, {"unpenalized": "time"}, InputError, "cannot be unpenalised"),
        ({"copy": TABLE.x}, {"eta": 0}, UnsolvedError, r"collinear .*\('x', 'copy'\)"),
        ({"x": -TABLE.time}, {"eta": 0}, UnsolvedError, r"does not exist.*\('x'\)"),
        ({"z": -TABLE.time}, {"unpenalized": "z"}, UnsolvedError, r"does not exist.*\('z'\)"),
    ],
)
def test_refusals(changes, options, error, message):
    with pytest.raises(error, match=message):
        coef(TABLE.assign(**changes), **options)


def test_what_does_not_change_the_fit():
    for table in (
        TABLE.assign(time=TABLE.time - 1),
        TABLE.assign(c=7),
        TABLE[::-1],
        TABLE.assign(x=TABLE.x + 1e6),
    ):
        assert coef(table, 0.5).tolist() == pytest.approx(coef(TABLE, 0.5).tolist(), abs=1e-8)
    assert "'c'" in fit_cox(TABLE.assign(c=7), "time", "event").notes[0]
    assert fit_cox(TABLE, TABLE.time, TABLE.event).coefficients.name.tolist() == ["x"]


def test_rows_are_dropped_on_request():
    holed = pd.concat([TABLE, pd.DataFrame({"time": [2, None], "event": [1, 1], "x": [None, 3]})])
    fit = fit_cox(holed, "time", "event", 0, drop_missing=True)
    assert (fit.n, fit.notes) == (
        8,
        ("Left out 2 of 10 rows for their empty cells. Gaps: 1 in 'time', 1 in 'x'.",),
    )
    assert fit.coefficients.coef[0] == pytest.approx(0.605044, abs=1e-6)


def test_copies_share_the_weight():
    """Two copies halve the penalty on their sum, and double p."""
    fit = fit_cox(TABLE.assign(copy=TABLE.x), "time", "event", 0.5)
    assert fit.coefficients.coef.tolist() == pytest.approx([coef(TABLE, 0.5)["x"] / 2] * 2)
    assert fit.coefficients.lower.isna().all() and "collinear" in fit.missing[0]


def test_text_becomes_indicators_here_and_in_new_rows():
    arm = pd.Series(list("bacabcab"))
    fit = fit_cox(TABLE.assign(arm=arm), "time", "event", 0.5)
    by_hand = fit_cox(TABLE.assign(b=arm == "b", c=arm == "c"), "time", "event", 0.5)
    assert fit.coefficients.name.tolist() == ["x", "arm=b", "arm=c"] and "arm=a" in fit.notes[0]
    ours = pickle.loads(pickle.dumps(fit)).predict(pd.read_csv(io.StringIO("ARM,x\nc,1.5\n")))
    pd.testing.assert_frame_equal(ours, by_hand.predict([1.5, 0, 1]))
    with pytest.raises(InputError, match="the fit knows 'a', 'b', 'c', not 'd'"):
        fit.predict_risk({"x": [1], "arm": ["d"]})
    with pytest.raises(InputError, match="past the end of follow-up, 5"):
        by_hand.predict_survival([1, 0, 0], 6)


def test_the_printed_eta_gives_the_same_fit():
    X, _, time, event = from_scikit_survival("breast_cancer")
    chosen = fit_cox(X, time, event)
    pd.testing.assert_frame_equal(chosen.coefficients, fit_cox(X, time, event, chosen.eta).coefficients)


def test_a_table_of_text_alone():
    fit = fit_cox(pd.DataFrame({"arm": np.where(TABLE.x > 0, "b", "a")}), TABLE.time, TABLE.event, 0.5)
    assert fit.coefficients.coef.equals(fit_cox(TABLE.x > 0, TABLE.time, TABLE.event, 0.5).coefficients.coef)


def test_series_are_never_paired_with_the_wrong_rows_or_fitted_to_themselves():
    with pytest.raises(InputError, match="index of X in another order"):
        fit_cox(TABLE[["x"]][::-1], TABLE.time, TABLE.event)
    assert fit_cox(TABLE, TABLE.time / 12, TABLE.event).coefficients.name.tolist() == ["x"]


def test_one_new_row_may_be_a_series_or_a_dict():
    fit = fit_cox(TABLE, "time", "event", 0.5)
    risks = [fit.predict_risk(row).item() for row in (TABLE[:1], TABLE.iloc[0], {"x": 2})]
    assert risks == [risks[0]] * 3


@pytest.mark.parametrize(
    ("ties", "expected"),
    [("efron", [0.01934375, 0.24578224, -0.15506082]), ("breslow", [0.01794271, 0.22163988, -0.14062244])],
)
def test_matches_glmnet_at_the_printed_settings(ties, expected):
    """The values are from glmnet 5.0, with these settings and penalty.factor = c(0, 1, 1)."""
    trial = pd.read_csv(Path(__file__).parents[3] / "examples" / "data" / "trial.csv")
    X, time = trial[["age", "gene1", "gene2"]], np.ceil(trial.months / 6)
    fit = fit_cox(X, time, trial.status, 5, ties=ties, unpenalized="age")
    assert f"alpha=0, lambda=0.0833333333, cox.ties='{ties}', standardize=FALSE on X/sd" in str(fit)
    np.testing.assert_allclose(fit.coefficients.coef, expected, atol=1e-6)
