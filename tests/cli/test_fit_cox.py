import csv
from pathlib import Path

import pytest

import symrep

DATA = Path(__file__).parents[2] / "examples" / "data"
TRIAL = ("fit", "cox", DATA / "trial.csv", "--time", "months", "--event", "status")
TABLE = (
    "Pilot\n\nID;Time;Event;=x\n1;1;1;2\n2;1;1;1\n3;2;1;0\n4;2;0;1,0\n5;3;1;2\n6;4;1;0\n7;4;0;1\n8;5;1;-1\n"
)


@pytest.fixture
def small(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return "fit", "cox", tmp_path / "table.csv", "--time", "time", "--event", "event"


def test_json(command, small):
    result = command(*small, "eta=0", "--ties", "breslow", "--json").json
    (record,) = result["coefficients"]
    assert (result["eta"], result["n"], result["events"]) == (0, 8, 6)
    assert list(record)[:7] == ["name", "coef", "debiased", "se", "lower", "upper", "p"]
    assert record["coef"] == pytest.approx(0.581693, abs=1e-6)


def test_every_option_changes_the_answer(command):
    options = [(), ("--ties", "breslow"), ("--no-standardize",), ("--unpenalized", "age,stage")]
    options += [("--exclude", "gene1"), ("--columns", "treatment,age"), ("--event-value", "alive")]
    results = [command(*TRIAL, "eta=1", *words, "--json").json for words in options]
    assert len({round(result["coefficients"][0]["coef"], 6) for result in results}) == len(options)


def test_predictions_are_those_of_python(command, tmp_path):
    new = DATA / "new_patients.csv"
    outcome = command(*TRIAL, "--predict", new, "--at", "12,36", "--predictions", tmp_path / "new.csv")
    expected = symrep.fit_cox(DATA / "trial.csv", "months", "status").predict_survival(new, [36])
    rows = list(csv.DictReader((tmp_path / "new.csv").read_text().splitlines()))
    assert outcome.status == 0
    assert [float(row["survival_36"]) for row in rows] == pytest.approx(expected[36].tolist())


def test_files(command, small, tmp_path):
    target, figure = tmp_path / "fit.csv", tmp_path / "forest.svg"
    assert command(*small, "--output", target, "--plot", figure).status == 0
    written = target.read_text()
    assert written.splitlines()[1].startswith("'=x,") and "hazard ratio" in figure.read_text()
    assert command(*small, "--output", target, "--predict", DATA / "new_patients.csv").status == 2
    assert command(*small, "--output", small[2]).status == 2
    assert (target.read_text(), small[2].read_text()) == (written, TABLE)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["lam=1"], "unknown parameter lam"),
        (["eta=1,2"], "one value of eta"),
        (["--at", "3"], "need --predict"),
        (["--unpenalized", "y"], "no column 'y'"),
        (["--covariance", "absent.csv"], "cannot read absent.csv"),
    ],
)
def test_bad_input(command, small, words, message):
    outcome = command(*small, *words)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_refusal_names_the_option_that_lifts_it(command, small):
    small[2].write_text(TABLE.replace("8;5", "1;5"))
    assert "--unchecked 'ID'" in command(*small, "eta=0").err
    assert command(*small, "eta=0", "--unchecked", "ID", "--json").json["n"] == 8


def test_repeated_options_add_up(command):
    once = command(*TRIAL, "eta=1", "--exclude", "age,stage,gene1", "--json").json
    assert command(*TRIAL, "eta=1", "--exclude", "age", "--exclude", "stage,gene1", "--json").json == once


def test_the_words_for_a_gap(command, small):
    small[2].write_text(TABLE + "9;6;1;lost\n")
    assert command(*small, "--drop-missing").status == 2
    assert command(*small, "--drop-missing", "--missing", "lost", "--json").json["n"] == 8


def test_every_part_of_a_design_reaches_the_fit(command):
    registry = "fit", "cox", DATA / "registry.csv", "--time", "months", "--event", "status"
    registry += "--entry", "registered", "--columns", "treatment,stage,marker3", "--json"
    options = [
        (),
        ("--strata", "centre"),
        ("--cluster", "practice"),
        ("--weights", "age"),
        ("--counts", "centre"),
    ]
    options += [("--categorical", "stage"), ("--interact", "treatment:marker3"), ("--penalty", "lasso")]
    records = [command(*registry, *words).json["coefficients"][0] for words in options]
    assert len({(round(record["coef"], 6), round(record["se"], 6)) for record in records}) == len(options)
    result = command(*registry, "--reference", "stage=2").json
    assert {"stage=1", "stage=3"} < {record["name"] for record in result["coefficients"]}
    assert {"p_adjusted", "p_ph"} < result["coefficients"][0].keys()
