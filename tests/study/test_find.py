import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symrep import InputError, Parameter, UnsolvedError

POSITIVE, REAL, NONNEGATIVE = Parameter("x", above=0), Parameter("x"), Parameter("x", at_least=0)
FRACTION = Parameter("x", above=0, at_most=1)
WHOLE = Parameter("x", at_least=1, whole=True, typical=200)


def sampled(value, x):
    """`value` with the error of a Monte Carlo sample that is drawn afresh for each x."""
    error = 0.003 * math.sqrt(4 * value * (1 - value))
    return {"y": value + error * np.random.default_rng(int(1e9 * x)).normal(), "y_theory_se": error}


@pytest.mark.parametrize(
    ("function", "parameter", "target", "expected"),
    [
        (lambda x: 1 / (1 + x), POSITIVE, 0.25, 3),
        (lambda x: x, POSITIVE, 1, 1),
        (lambda x: x, POSITIVE, 3e-9, 3e-9),
        (lambda x: math.exp(-x), POSITIVE, 1e-200, 200 * math.log(10)),
        (math.log, POSITIVE, 0, 1),
        (math.log, POSITIVE, -2, math.exp(-2)),
        (lambda x: x**3, REAL, -8, -2),
        (lambda x: x**2, REAL, 9, 3),
        (lambda x: x**2, FRACTION, 0.81, 0.9),
        (lambda x: x**2, FRACTION, 1, 1),
        (lambda x: 2 + x, NONNEGATIVE, 2, 0),
        (lambda x: x, Parameter("x", below=-3), -50, -50),
        pytest.param(lambda x: (x - 0.5) ** 2, POSITIVE, 0.09, 0.2, id="the smaller of two"),
        pytest.param(lambda x: (x - 3) ** 2 + 1, POSITIVE, 1.0001, 2.99, id="within a narrow dip"),
        pytest.param(lambda x: max(0, 5 - x), POSITIVE, 0, 5, id="the start of a plateau"),
        pytest.param(lambda x: max(0, x - 5), POSITIVE, 0, 5, id="the end of a plateau"),
        pytest.param(lambda x: 1 / (0.8 - x) if x < 0.8 else None, POSITIVE, 1000, 0.799, id="near an edge"),
        pytest.param(lambda x: x if x > 300 else None, POSITIVE, 310, 310, id="far from the start"),
        pytest.param(lambda x: 0 if x <= 1 else x if x > 2 else None, NONNEGATIVE, 0, 0, id="before a gap"),
    ],
)
def test_where(closed_form, function, parameter, target, expected):
    record = closed_form(function, parameter).find("x", where={"y": target})
    assert record["x"] == pytest.approx(expected, rel=1e-7, abs=0)


@given(st.floats(1e-4, 1e4), st.floats(0.3, 3), st.floats(0.02, 0.98))
def test_any_sigmoid_is_inverted_in_few_steps(closed_form, scale, power, target):
    model = closed_form(lambda x: 1 / (1 + (scale / x) ** power), POSITIVE)
    expected = scale * (target / (1 - target)) ** (1 / power)
    assert model.find("x", where=f"y={target}")["x"] == pytest.approx(expected, rel=1e-7)
    assert model.calls <= 40


@given(st.floats(5, 1e5), st.floats(0.2, 0.99))
def test_the_smallest_whole_number_that_reaches_the_target(closed_form, scale, target):
    model = closed_form(lambda x: x / (x + scale), WHOLE)
    found = model.find("x", where={"y": target})["x"]
    assert isinstance(found, int)
    assert (found - 1) / (found - 1 + scale) < target <= found / (found + scale)
    assert model.calls <= 25


def test_whole_numbers_on_plateaus_and_falling_curves(closed_form):
    assert closed_form(lambda x: min(1, max(0, (x - 3000) / 777)), WHOLE).find("x", where="y=1")["x"] == 3777
    assert closed_form(lambda x: 10 / x, WHOLE).find("x", where="y=0.3")["x"] == 34
    assert closed_form(lambda x: -((x - 1234.4) ** 2), WHOLE).find("x", maximize="y")["x"] == 1234


def test_whole_numbers_that_the_model_refuses_are_stepped_over(closed_form):
    def only_squares(points):
        if math.sqrt(points["x"][0]) % 1:
            raise InputError("x must be a square")

    model = closed_form(lambda x: x, WHOLE)
    model.check_points = only_squares
    assert [model.find("x", where={"y": target})["x"] for target in (3, 200, 5000)] == [4, 225, 5041]


@pytest.mark.parametrize("scale", [30, 300, 3000])
def test_noisy_curves_take_few_points(closed_form, scale):
    model = closed_form(lambda x: sampled(1 - math.exp(-x / scale), x), WHOLE)
    record = model.find("x", where={"y": 0.9})
    assert record["x"] == pytest.approx(scale * math.log(10), rel=0.04)
    assert record["y"] >= 0.9
    assert model.calls <= 28

    model = closed_form(
        lambda x: sampled(round(0.8 * math.exp(-8 * math.log(x * scale / 20) ** 2), 4), x), POSITIVE
    )
    assert model.find("x", maximize="y")["x"] == pytest.approx(20 / scale, rel=0.06)
    assert model.calls <= 30


@pytest.mark.parametrize(
    ("function", "parameter", "expected"),
    [
        (lambda x: x + 9 / x, POSITIVE, 3),
        (lambda x: x + 1e-14 / x, POSITIVE, 1e-7),
        (lambda x: (x + 40) ** 2, REAL, -40),
        (lambda x: x**2, REAL, 0),
        (lambda x: abs(x - 0.3), FRACTION, 0.3),
        (lambda x: -x, FRACTION, 1),
        (lambda x: 1 + x, NONNEGATIVE, 0),
        (lambda x: 1 + x**4, NONNEGATIVE, 0),
        (lambda x: min(1, (x - 0.02) ** 2 * 1000), POSITIVE, 0.02),
        (lambda x: (x - 0.79) ** 2 if x < 0.8 else None, POSITIVE, 0.79),
    ],
)
def test_minimize(closed_form, function, parameter, expected):
    assert closed_form(function, parameter).find("x", minimize="y")["x"] == pytest.approx(
        expected, rel=1e-5, abs=0
    )


def test_a_flat_optimum_is_answered_from_its_inside(closed_form):
    record = closed_form(lambda x: min(1, 100 * x, 2 / x), POSITIVE).find("x", maximize="y")
    assert 0.03 < record["x"] < 0.6


def test_a_range_confines_the_search(closed_form):
    model = closed_form(math.cos, REAL)
    assert model.find("x", where="y=0", x="4:6:2")["x"] == pytest.approx(1.5 * math.pi)
    assert model.find("x", minimize="y", x=[7, 11])["x"] == pytest.approx(3 * math.pi)
    assert model.find("x", minimize="y", x=[1, 2])["x"] == 2


def test_an_unreachable_target_is_reported_with_the_range(closed_form):
    with pytest.raises(UnsolvedError, match="y=1 cannot be reached") as raised:
        closed_form(lambda x: 5 - 6 * x / (1 + x**2), POSITIVE).find("x", where="y=1")
    assert re.search(r"ranges from 2 \(at x=1\) to 5 ", str(raised.value))
    with pytest.raises(UnsolvedError, match=r"to 4 \(at x=3\)"):
        closed_form(lambda x: 1 + 18 * x / (9 + x**2), POSITIVE).find("x", where="y=0")


@pytest.mark.parametrize(
    ("function", "goal", "message"),
    [
        (lambda x: float(x > 3), {"where": "y=0.5"}, "jumps past 0.5, from 0 to 1, at x=3"),
        (lambda x: 1 / (x - 3) if x != 3 else None, {"where": "y=0"}, "jumps past|cannot be reached"),
        (lambda x: 1 + 1 / x, {"minimize": "y"}, "no minimum, only a limit"),
        (lambda x: x if x < 3 else None, {"maximize": "y"}, "only a limit.*no estimate exists"),
        (lambda x: 2.0, {"minimize": "y"}, "it is 2 at every x"),
        (
            lambda x: None,
            {"where": "y=1"},
            "no x that was tried gives a value of y; at x=1, no estimate exists",
        ),
    ],
)
def test_no_answer(closed_form, function, goal, message):
    with pytest.raises(UnsolvedError, match=message):
        closed_form(function, POSITIVE).find("x", **goal)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"find": "X", "minimize": "y"}, "did you mean x"),
        ({"find": "x", "minimize": "Y"}, "did you mean y"),
        ({"find": "x"}, "exactly one"),
        ({"minimize": "y", "x": 1}, "exactly one"),
        ({"find": "x", "minimize": "y", "where": "y=1"}, "exactly one"),
        ({"find": "x", "where": "y"}, "RESULT=VALUE"),
        ({"find": "x", "where": "y=nan"}, "target of y"),
    ],
)
def test_bad_goals(closed_form, arguments, message):
    with pytest.raises(InputError, match=message):
        closed_form(lambda x: x, POSITIVE).solve(**arguments)


def test_a_search_at_each_point_of_a_grid_for_an_optional_parameter(closed_form):
    model = closed_form(lambda a, x: a * x / (1 + x), Parameter("a"), Parameter("x", above=0, optional=True))
    frame = model.sweep(find="x", where="y=1", a=[0.5, 2, 5])
    np.testing.assert_allclose(frame["x"], [math.nan, 1, 0.25])
    assert [status == "ok" for status in frame["status"]] == [False, True, True]
    assert model.plot(frame).axes[0].get_ylabel() == "$x$"
