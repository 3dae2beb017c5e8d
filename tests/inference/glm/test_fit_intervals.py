import runpy
from pathlib import Path

import pytest

STUDY = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "glm_coverage.py"))
SETTINGS = {f"{setting.loss}: {setting.name}": setting for setting in STUDY["SETTINGS"]}


@pytest.mark.parametrize(
    "name",
    [
        "logistic: The same, strong signal (2.2)",
        "logistic: Rare outcome (7%)",
        "logistic: Breast cancer covariates",
        "poisson: Gaussian columns",
        "poisson: Very overdispersed",
        "y*exp(-u) + u: Gamma",
        "huber: Cauchy noise",
    ],
)
def test_intervals_cover_and_p_values_hold_their_level(name):
    found = STUDY["study"](SETTINGS[name], 40)
    # Three standard errors, for 400 effects and 3,000 zeros.
    assert found["covers"] == pytest.approx(0.95, abs=0.033)
    assert found["false positive"] == pytest.approx(0.05, abs=0.012)
    assert found["given"] > 0.85


def test_the_study_can_tell_intervals_that_fail():
    assert STUDY["study"](SETTINGS["logistic: Gaussian columns"], 15, wald_trials=15)["wald"] < 0.9
