import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symrep import InputError, Parameter
from symrep.parameters import grid

PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter("M", "samples", at_least=1, whole=True),
        Parameter("lam", "penalty", above=0),
        Parameter("h", default=0.5),
        Parameter("sparsity", above=0, at_most=1, optional=True),
        Parameter("p", at_least=1, whole=True, simulation=True),
    )
}


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("M", "1e12", [10**12]),
        ("M", "80:1000:6:log", [80, 133, 220, 364, 603, 1000]),
        ("M", "1:3:9", [1, 2, 3]),
        ("M", np.logspace(1, 3, 3), [10, 100, 1000]),
        ("M", range(2, 7, 2), [2, 4, 6]),
        ("lam", "0.1:0.5:5", [0.1, 0.2, 0.3, 0.4, 0.5]),
        ("lam", "1e-3:10:5:log", [0.001, 0.01, 0.1, 1, 10]),
        ("lam", "3:1:3,7", [3, 2, 1, 7]),
        ("h", "-0.3:0.3:7", [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]),
        ("h", np.float32(0.5), [0.5]),
    ],
)
def test_values(name, given, expected):
    assert grid(PARAMETERS, {"M": 1, "lam": 1, name: given})[name].tolist() == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"lam": None, "M": None}, r"missing parameters: M \(samples\), lam \(penalty\)"),
        ({"lamb": 1}, "did you mean lam"),
        ({"m": 1}, "did you mean M"),
        ({"lam": math.nan}, "lam must be a finite number > 0, not nan"),
        ({"lam": [1, math.nan, 2]}, "not nan"),
        ({"h": "inf"}, "h must be a finite number, not inf"),
        ({"lam": -1}, "not -1"),
        ({"lam": 0}, "> 0"),
        ({"sparsity": "0.5,1.5"}, "<= 1, not 1.5"),
        ({"M": 2.5}, "whole number"),
        ({"M": "1,2.5,3"}, "whole number >= 1, not 2.5"),
        ({"M": 10**400}, "too large"),
        ({"lam": 10**400}, "too large"),
        ({"lam": "0,1"}, "> 0"),
        ({"lam": "fast"}, "expected a number"),
        ({"lam": ""}, "expected a number"),
        ({"lam": "1:2"}, "start:stop:count"),
        ({"lam": "1:2:3:ln"}, "start:stop:count"),
        ({"lam": "0.1:1:0.1"}, "count"),
        ({"h": "0:1:5:log"}, "cannot reach or cross 0"),
        ({"lam": []}, "no values"),
        ({"lam": [[1, 2], [3, 4]]}, "flat list"),
        ({"lam": 1j}, "must be a number"),
        ({"lam": True}, "must be a number"),
        ({"lam": "1:2:1e15"}, r"1e\+15 points would need about 6e\+09 GB"),
        ({"M": range(1, 10**15)}, "GB"),
        ({"lam": "1:2:3000", "h": "1:2:3000", "M": "1:3000:3000"}, r"2.7e\+10 points"),
    ],
)
def test_refusals_name_the_cause(values, message):
    with pytest.raises(InputError, match=message):
        grid(PARAMETERS, {"M": 1, "lam": 1} | values)


def test_defaults_are_filled_and_optional_parameters_left_out():
    assert {name: x.tolist() for name, x in grid(PARAMETERS, {"lam": 2, "M": 3}).items()} == {
        "M": [3],
        "lam": [2],
        "h": [0.5],
    }
    with pytest.raises(InputError, match="missing parameter: p"):
        grid(PARAMETERS, {"lam": 2, "M": 3}, simulating=True)


@given(st.lists(st.lists(st.integers(1, 99), min_size=1, max_size=4), min_size=3, max_size=3))
def test_a_grid_is_the_product_in_the_order_given(lists):
    points = grid(PARAMETERS, dict(zip(("h", "M", "lam"), lists, strict=True)))
    assert list(zip(points["h"], points["M"], points["lam"], strict=True)) == list(itertools.product(*lists))


@given(st.text("0123456789.,:e-+logna ", max_size=9), st.sampled_from(["M", "lam", "h"]))
def test_any_text_is_read_within_range_or_refused(text, name):
    try:
        values = PARAMETERS[name].read(text)
    except InputError:
        return
    assert PARAMETERS[name].allows(values.min()) and PARAMETERS[name].allows(values.max())


def test_labels_stand_for_indices():
    node = Parameter("node", whole=True, labels=("a", "7", "c"))
    assert node.read("c,7").tolist() == [2, 1]
    assert node.read(7).tolist() == [1]
    with pytest.raises(InputError, match="no node 'z'"):
        node.read("z")
