from pathlib import Path

import pandas as pd
import pytest

from symrep import fit_glm

DATA = Path(__file__).parents[2] / "examples" / "data"
CLINIC = "fit", "glm", DATA / "clinic.csv", "--columns", "programme,age,ward,marker1"


def test_the_command_is_the_function(command):
    result = command(
        *CLINIC, "--response", "cost", "--loss", "quantile", "level=0.9", "lam=1e-3", "--json"
    ).json
    fit = fit_glm(DATA / "clinic.csv", "cost", "quantile", 1e-3, level=0.9, columns=CLINIC[-1])
    assert [row["coef"] for row in result["coefficients"]] == pytest.approx(fit.coefficients.coef.tolist())
    assert result["loss_parameters"] == {"level": 0.9} and result["factors"][-1]["df"] == 2


def test_every_option_changes_the_fit(command):
    options = [(), ("lam=9",), ("--penalty", "lasso"), ("--loss", "exponential"), ("--event-value", "no")]
    options += [("--no-standardize",), ("--unpenalized", "age"), ("--reference", "ward=C")]
    options += [("--interact", "programme:age")]
    results = [command(*CLINIC, "--response", "readmitted", "--json", *words).json for words in options]
    assert len({round(result["coefficients"][0]["coef"], 6) for result in results}) == len(options)


def test_files(command, tmp_path):
    files = "--output", tmp_path / "fit.csv", "--plot", tmp_path / "forest.svg"
    files += "--predict", DATA / "new_admissions.csv", "--predictions", tmp_path / "new.csv"
    assert command(*CLINIC, "--response", "readmitted", *files).status == 0
    assert pd.read_csv(tmp_path / "fit.csv").name[:2].tolist() == ["(intercept)", "programme=yes"]
    predictions = pd.read_csv(tmp_path / "new.csv")
    assert ((predictions.probability > 0.5) == (predictions.predicted == "yes")).all()
    assert "odds ratio" in (tmp_path / "forest.svg").read_text().lower()
