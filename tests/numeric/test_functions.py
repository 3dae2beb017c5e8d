import math

import mpmath as mp
import numpy as np
import pytest

from symrep.numeric import runtime

SIZES = np.concatenate(
    [np.geomspace(1e-300, 1e300, 41), np.geomspace(1e-3, 745, 120), [0.34, 0.5, 1, 2, 20, 37]]
)
POINTS = np.concatenate(
    [SIZES, -SIZES, [0.0, 5e-324, 1e-310, 709.78, -0.999999999, 1 - 1e-16, 1 + 3e-16, -0.367]]
)


def exp(x):
    return mp.exp(max(min(x, 1e4), -1e4))


def log_erfc(x):
    return mp.log1p(-mp.erf(x)) if x < 1 else mp.log(mp.erfc(x)) if x < 1e100 else -x * x


def erfc_decay(x):
    with mp.workdps(60):
        return mp.exp(-x * x - log_erfc(x)) / mp.sqrt(mp.pi) if x < 1e5 else x + 1 / (2 * x)


REFERENCES = {
    "exp": exp,
    "expm1": lambda x: mp.expm1(max(min(x, 1e4), -1e4)),
    "log": mp.log,
    "log1p": mp.log1p,
    "sigmoid": lambda x: 1 / (1 + exp(-x)),
    "softplus": lambda x: max(x, 0) + mp.log1p(exp(-abs(x))),
    "tanh": mp.tanh,
    "log_cosh": lambda x: mp.log1p(2 * mp.sinh(x / 2) ** 2) if abs(x) < 1e4 else abs(x) - mp.log(2),
    "wright_omega": lambda x: mp.lambertw(mp.exp(x)),
    "lambert_w": mp.lambertw,
    "log_erfc": log_erfc,
    "erfc_decay": erfc_decay,
    "erfc_excess": lambda x: erfc_decay(x) - x if x < 1e5 else (1 - 1 / x**2) / (2 * x),
    "upper_tail": lambda x: mp.ncdf(-max(min(x, 1e4), -1e4)),
}


@pytest.mark.parametrize("name", REFERENCES)
def test_against_mpmath_over_the_whole_range(name):
    function = getattr(runtime, name)
    for x in POINTS.tolist():
        with mp.workdps(30):
            exact = REFERENCES[name](mp.mpf(x))
        expected = float(exact) if mp.im(exact) == 0 else math.nan
        # A function that is this steep magnifies the rounding of its own argument.
        steepness = {
            "upper_tail": 1 + min(abs(x), 40) ** 2,
            "wright_omega": 1 + min(abs(x), 40),
            "lambert_w": 40,
        }
        steepness |= {"erfc_decay": 1 + min(x, 3) ** 2 if x > -40 else 1, "erfc_excess": 30}
        limit = 2e-15 * steepness.get(name, 1)
        assert function(x) == pytest.approx(expected, rel=limit, abs=1e-322, nan_ok=True), x


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("exp", 0, math.inf),
        ("expm1", -1, math.inf),
        ("log", math.nan, math.inf),
        ("sigmoid", 0, 1),
        ("softplus", 0, math.inf),
        ("tanh", -1, 1),
        ("log_cosh", math.inf, math.inf),
        ("log_erfc", math.log(2), -math.inf),
        ("upper_tail", 1, 0),
    ],
)
def test_infinities_and_nan(name, low, high):
    found = [getattr(runtime, name)(x) for x in (-math.inf, math.inf, math.nan)]
    assert found == pytest.approx([low, high, math.nan], rel=1e-15, nan_ok=True)
