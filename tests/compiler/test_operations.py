"""One list of expressions that uses every operation, through every back end, against SymPy's own evaluation."""

import functools
import subprocess
from types import ModuleType

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symrep import InputError, Model
from symrep.compiler.kernels import RowKernel
from symrep.compiler.lowering import FUNCTIONS
from symrep.numeric.rows import apply
from symrep.symbolic.exact import to_mpmath
from symrep.symbolic.functions import Chance, Cut, LogAddExp, Whole
from symrep.symbolic.system import prepared

x = sp.Symbol("x", real=True)
NEAR = [-2.5, -1.0, -0.3, 0.0, 1e-9, 0.25, 1.0, 3.0]
FAR = [*NEAR, -800.0, -40.0, 28.0, 40.0, 800.0]
R = sp.Rational
OPERATIONS = [
    (x**2 / 3 - 5 * x**7 + 1 / (x + 4) ** 3 + sp.pi * sp.E - sp.EulerGamma, FAR),
    ((x + 3) ** R(5, 2) + (x + 3) ** R(-1, 2) + (x + 3) ** R(1, 3) + 2**x + (x + 3) ** x, NEAR),
    (sp.sin(x) + 2 * sp.cos(x) + 3 * sp.tan(x) + 4 * sp.atan(x), FAR),
    (sp.sinh(x) + 2 * sp.cosh(x) + 3 * sp.exp(x), NEAR),
    (sp.asinh(x) + 2 * sp.acosh(2 + x**2) + 3 * sp.atanh(x / 900) + sp.log(900 + x), FAR),
    (sp.tanh(x), FAR),
    (1 - sp.tanh(x) ** 2, FAR),
    (sp.erf(x), FAR),
    (sp.erfc(x), FAR),
    (sp.exp(x) - 1, [*NEAR, -40.0, 40.0]),
    (sp.log(1 + x**2), FAR),
    (sp.log(1 + sp.exp(x)), FAR),
    (sp.log(3 * sp.exp(x) + 2 * sp.exp(-2 * x)), FAR),
    (sp.log(1 + sp.exp(x) + sp.exp(2 * x)), [*NEAR, 40.0, 800.0]),
    (sp.log(sp.cosh(x)), FAR),
    (sp.log(sp.erfc(x)), FAR),
    (sp.log(sp.erfc(-x / sp.sqrt(2)) / 2), [*NEAR, -40.0]),
    (sp.log(1 + sp.erf(x)), [*NEAR, -28.0, 5.0]),
    ((1 - sp.erf(x)) / 2, [*NEAR, -28.0, 20.0]),
    (1 / (1 + sp.exp(-x)), FAR),
    (sp.exp(x) / (1 + sp.exp(x)) ** 2, FAR),
    (sp.sinh(x) / (1 + sp.cosh(x)), FAR),
    (sp.exp(-(x**2)) / sp.erfc(x), [*NEAR, -20.0, 28.0, 40.0, 1e6]),
    (sp.LambertW(sp.exp(x)), FAR),
    (sp.LambertW(x / 7 + R(1, 50)), [*NEAR, 800.0]),
    (sp.loggamma(x + 3), [*NEAR, 800.0]),
    (sp.gamma(x + R(1, 10)), NEAR),
    (sp.Abs(x - 1) + sp.Abs(x) ** R(3, 2), FAR),
    (sp.Max(0, 1 - x, x**2 - 6) + 3 * sp.Min(x, R(1, 4)), FAR),
    (sp.sign(x) + 3 * sp.Heaviside(x - 1) + 9 * sp.Heaviside(x + 1, 0), FAR),
    (sp.Piecewise((x**2 / 2, sp.Abs(x) <= 1), (sp.Abs(x) - R(1, 2), True)), FAR),
    (sp.Piecewise((1, (x > -1) & (x <= 1)), (2, (x < -1) | (x >= 3)), (3, True)), FAR),
    (sp.Piecewise((sp.sin(1 / (x + R(1, 10**20))), sp.Eq(x, 1)), (5, True)), FAR),
    (sp.Piecewise((sp.sin(1 / x) + 1 / x, sp.Ne(x, 0)), (0, True)), FAR),
    (LogAddExp(x**3, 1 - x) + Chance(-(x**2)) * Cut(x) + Whole(x - 1), FAR),
]
EXPRESSIONS = [expression for expression, _ in OPERATIONS]
# Their derivatives need the polygamma function, which no kernel has.
SMOOTH = [(e, points) for e, points in OPERATIONS[:27] if not e.has(sp.gamma, sp.loggamma)]


@functools.cache
def exactly(expression, point):
    with mp.workdps(800 if abs(point) > 3 else 90):  # 50 digits are left after 1 + exp(-1600)
        return sp.lambdify(x, expression, "mpmath")(mp.mpf(point))


def compiled(outputs):
    return RowKernel(None, lambda: ([x], outputs)).bind({})


def test_the_list_uses_every_function():
    """One more arises only in derivatives."""
    used = {type(call) for expression in EXPRESSIONS for call in prepared(expression).atoms(sp.Function)}
    assert {name for function, name in FUNCTIONS.items() if function not in used} == {"erfc_excess"}


def test_kernels_at_kinks_and_in_the_tails():
    rows = compiled(EXPRESSIONS)
    for index, (expression, points) in enumerate(OPERATIONS):
        expected = [float(exactly(expression, point)) for point in points]
        assert apply(rows, points)[index] == pytest.approx(expected, rel=5e-13, abs=1e-305), expression


def test_derivatives_of_kernels():
    """Both kinds: SymPy's of the stable form, and the chain rule's on the graph."""
    rows = compiled([d for e, _ in SMOOTH for d in (prepared(e).diff(x), sp.Derivative(e, x))])
    for index, (expression, points) in enumerate(SMOOTH):
        slope = expression.diff(x)
        # A slope that is a difference keeps its digits relative to the terms.
        cancels = expression.is_Mul or expression == 1 - sp.tanh(x) ** 2
        floors = [1e-14 * float(abs(exactly(expression, point))) * cancels for point in points]
        for found in apply(rows, points)[2 * index : 2 * index + 2]:
            for value, point, floor in zip(found, points, floors, strict=True):
                expected = pytest.approx(float(exactly(slope, point)), rel=2e-9, abs=floor + 1e-305)
                assert value == expected, (expression, point)


def test_the_mpmath_evaluator_at_fifty_digits():
    for expression, _ in OPERATIONS:
        function = to_mpmath(prepared(expression), [x])
        for point in NEAR:
            with mp.workdps(75):
                assert mp.almosteq(function(point), exactly(expression, point), 1e-50, 1e-70), expression


@pytest.fixture(scope="module")
def catalogue():
    unknown = sp.Symbol("unknown", real=True)
    observables = {f"e{index}": expression for index, expression in enumerate(EXPRESSIONS)}
    return Model((unknown - x) ** 2, {unknown: 0}, observables)


@pytest.mark.parametrize("point", [-2.5, 0.25, 1.0])
def test_exported_operations(catalogue, point, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()
    if not (folder / "catalogue").exists():
        (folder / "catalogue.c").write_text(catalogue.generate("c"))
        (folder / "catalogue.py").write_text(catalogue.generate("mpmath"))
        strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
        subprocess.run(["cc", *strict, "catalogue.c", "-o", "catalogue", "-lm"], cwd=folder, check=True)
    printed = subprocess.check_output([folder / "catalogue", f"x={point}"], text=True)
    in_c = dict(line.split(" = ") for line in printed.splitlines())
    exec((folder / "catalogue.py").read_text(), vars(module := ModuleType("catalogue")))
    in_mpmath = module.solve(x=point, digits=50)
    for index, expression in enumerate(EXPRESSIONS):
        expected = exactly(expression, point)
        assert float(in_c[f"e{index}"]) == pytest.approx(float(expected), rel=5e-13), expression
        with mp.workdps(60):
            assert mp.almosteq(in_mpmath[f"e{index}"], expected, 1e-50, 1e-70), expression


@pytest.mark.parametrize("expression", [sp.besselj(0, x), sp.floor(x), sp.Function("f")(x)])
def test_what_has_no_entry_is_refused(expression):
    with pytest.raises(InputError, match="cannot be compiled"):
        compiled([expression])


def test_a_piecewise_needs_a_last_branch():
    with pytest.raises(InputError, match="last branch"):
        compiled([sp.Piecewise((1, x > 0))])


_UNARY = [
    sp.tanh,
    sp.erf,
    sp.atan,
    lambda e: sp.Abs(e, evaluate=False),
    lambda e: e**2,
    lambda e: sp.exp(-(e**2)),
    lambda e: sp.sqrt(1 + e**2),
    lambda e: sp.log(1 + sp.exp(e)),
    lambda e: sp.log(sp.cosh(e)),
    lambda e: sp.log(sp.erfc(e)),
    lambda e: sp.exp(e) / (2 + sp.exp(e)),
    lambda e: sp.sinh(e) / (1 + sp.cosh(e)),
]
_BINARY = [sp.Add, sp.Mul, lambda a, b: a - b, lambda a, b: sp.Max(a, b, evaluate=False)]
formulas = st.recursive(
    st.builds(lambda a, b: R(a, 3) * x + R(b, 7), st.sampled_from([-4, -1, 2, 3]), st.integers(-9, 9)),
    lambda inner: (
        st.builds(lambda f, e: f(e), st.sampled_from(_UNARY), inner)
        | st.builds(lambda f, a, b: f(a, b), st.sampled_from(_BINARY), inner, inner)
    ),
    max_leaves=4,
)


@settings(max_examples=8)
@given(st.lists(formulas, min_size=6, max_size=6))
def test_random_formulas_and_their_slopes(batch):
    assume(all(sp.count_ops(formula) < 40 for formula in batch))
    points = np.array([-1.7, -0.21, 0.37, 1.3])
    found = apply(
        compiled([part for formula in batch for part in (formula, sp.Derivative(formula, x))]), points
    )
    for index, formula in enumerate(batch):
        function = sp.lambdify(x, formula, "mpmath")
        with mp.workdps(50):
            expected = [[float(mp.diff(function, point, order)) for point in points] for order in (0, 1)]
        np.testing.assert_allclose(
            found[2 * index : 2 * index + 2], expected, 1e-11, 1e-13, err_msg=str(formula)
        )
