"""Whether a compiled minimiser rests on a corner."""

import numpy as np
import sympy as sp

from symrep.compiler.kernels import RowKernel
from symrep.symbolic.functions import absolute
from symrep.symbolic.nodes import Argmin, Pinned


def test_a_corner_is_recognised_in_a_form_that_rounds_differently():
    u, x, field, a, k = sp.symbols("u x field a k", real=True)
    minimiser = Argmin((u - field) ** 2 / 2 + absolute(u - a * x - k * x), u)
    rests = Pinned(minimiser, sp.Tuple((a + k) * x), 1, 0)
    xs, fields = np.random.default_rng(0).normal(size=(2, 200))
    found = RowKernel(None, lambda: ([x, field], {"rests": rests}))({"a": 0.3, "k": 0.7001}, xs, fields)
    assert list(found["rests"]) == list(abs(fields - 1.0001 * xs) < 1)
