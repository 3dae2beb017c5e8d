import contextlib
import functools
import itertools
import math
import pickle
import resource
import signal

import numpy as np
import pytest
import sympy as sp
from hypothesis import example, given, settings
from hypothesis import strategies as st

import symrep
from symrep import InputError, UnsolvedError
from symrep.compiler.formula import Formula
from symrep.symbolic.parse import parse

HUBER = "Piecewise((x**2/2, Abs(x) <= 1), (Abs(x) - 1/2, True))"
x = sp.Symbol("x", real=True)


def jet(text, at, **values):
    return Formula(text, "x").evaluate(values, at)


@pytest.mark.parametrize(
    ("text", "at", "order", "expected"),
    [
        (HUBER, 3, 0, 2.5),
        ("Max(0,1-x)", 0.25, 0, 0.75),
        ("Abs(x)", 2, 2, 0),
        ("x**2", 3, 1, 6),
        ("x^2/2", 3, 0, 4.5),
        ("LambertW(exp(x))", 800, 0, 793.323768578489),
        ("exp(-x**2)/erfc(x)", 28, 0, 49.6603185439838),
        ("log(1+exp(x))", 800, 0, 800),
        ("log(1+exp(x))", -40, 0, 4.248354255e-18),
        ("log(1+exp(x))", 800, 1, 1),
        ("log(1+exp(x))", 40, 2, 4.248354255e-18),
        ("log(cosh(x))", 800, 0, 799.30685282),
        ("Piecewise((sin(1/x)+1/x, Ne(x,0)), (0,True))", 0, 0, 0),
        ("Piecewise((1, x==0), (2, True))", 0, 0, 1),
        ("Piecewise((1, x==0), (2, True))", 1, 0, 2),
        ("Piecewise((1, 0 < x <= 2 and not x == 1), (2, True))", 1, 0, 2),
        ("Max(1-x,0)**1.5", 2, 2, 0),
        ("(-Min(x,0))**1.5", 2, 2, 0),
        ("LambertW(x)", 0, 2, -2),
        ("sqrt(Piecewise((1, 1 > 2), (x, x - x < 1), (5, True)))", 9, 0, 3),
        ("Piecewise((log(x), x > a), (0, True)) + Abs(x + 1)", 1, 1, 1),
    ],
)
def test_values_that_trip_other_software(text, at, order, expected):
    assert jet(text, at, a=2)[order] == pytest.approx(expected, rel=1e-10, abs=0)


def test_any_name_is_an_ordinary_parameter():
    names = [
        "lambda",
        "beta",
        "gamma",
        "zeta",
        "N",
        "S",
        "Q",
        "E",
        "I",
        "oo",
        "if",
        "work",
        "\N{GREEK SMALL LETTER MU}",
    ]
    text = " + ".join(f"{name}*x**{power}" for power, name in enumerate(names))
    assert set(Formula(text, "x").parameters) == set(names)
    assert jet(text, 2.0, **dict.fromkeys(names, 1.0))[0] == 2 ** len(names) - 1


def test_numbers_are_exact_and_sympy_input_reads_the_same():
    assert parse("0.1*x + 1e-3 - log(8, 2)", {"x": x}) == x / 10 + sp.Rational(1, 1000) - sp.log(8) / sp.log(
        2
    )
    typed = Formula(HUBER, "x")
    assert (
        Formula(typed.expression, "x").expression
        == typed.expression
        == pickle.loads(pickle.dumps(typed)).expression
    )
    assert Formula(sp.E * x**2, "x").expression == sp.E * x**2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2x", r"write \*"),
        ("q(1-q)", r"q\*\("),
        ("(x+1)(x-1)", r"write \*"),
        ("len('abc')*x", "len is not a known function"),
        ("__import__('os')", "not a known function"),
        ("x.real", "not arithmetic"),
        ("|x|", "Abs"),
        ("lg(x)", "did you mean log"),
        ("exp", "is a function"),
        ("exp(x, 2)", "2 argument"),
        ("x > 0", "Piecewise"),
        ("Piecewise((x, x > 0))", "last branch"),
        ("", "brackets"),
        ("x/(x - x)", "divides by zero"),
        ("sqrt(-2)*x", "not real"),
        ("Abs(x - exp(x))", "cannot locate the kink"),
        ("x" * 1001, "1000 characters"),
        ("-" * 900 + "x", "nested"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        Formula(text, "x")


@pytest.mark.parametrize(
    ("text", "kinks", "least"),
    [
        (HUBER, [-1, 1], 0),
        ("Max(x, 2*x - 1, 3*x - 3, 4*x - 6)", [1, 2, 3], 0),
        ("Abs(x**2 - 4)", [-2, 2], -2),
        ("Max(exp(x), 2) + x**2", [math.log(2)], 2),
        ("Max(pi*exp(x), exp(x) + pi - 1) + x**2", [0], 2),
        ("log(1 + x**2)", [], -0.25),
        ("-log(erfc(-x/sqrt(2))/2)", [], 0),
        ("Min(Abs(x), 1)", [-1, 0, 1], -math.inf),
        ("Abs(x)*log(Abs(x))", [0], -math.inf),
        ("x**2 + Heaviside(x - 1)", [1], -math.inf),
        ("x**2 + Piecewise((0, x == 0), (1, True))", [0], -math.inf),
    ],
)
def test_kinks_and_convexity(text, kinks, least):
    formula = Formula(text, "x")
    assert formula.traits({}).kinks == pytest.approx(kinks)
    assert formula.traits({}).least_curvature == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize("c", [1e-10, 1, 1e10])
@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("Piecewise((c*Abs(x) - x**2/6, Abs(x) <= 3*c), (3*c**2/2, True))", lambda c: -1 / 3),
        ("c**2*log(1 + (x/c)**2)", lambda c: -1 / 4),
        ("c*log(1 + (x - 5000)**2)", lambda c: -c / 4),
        ("c*Min(Abs(x), 1)", lambda c: -math.inf),
        ("c*sqrt(Abs(x))", lambda c: -math.inf),
        ("Piecewise((x**2/2, Abs(x) <= c), (c*Abs(x) - c**2/2, True))", lambda c: 0),
        ("c*sqrt(1 + x**2)", lambda c: 0),
    ],
)
def test_convexity_is_judged_at_every_scale(text, least, c):
    assert _formula(text).traits({"c": c}).least_curvature == pytest.approx(least(c), rel=1e-5, abs=0)


SCAD = (
    "Piecewise((w*Abs(x), Abs(x) <= w), ((2*a*w*Abs(x) - x**2 - w**2)/(2*(a - 1)), Abs(x) <= a*w), "
    "((a + 1)*w**2/2, True))"
)


@pytest.mark.parametrize(
    ("text", "corners", "singular"),
    [
        ("Piecewise((x**2/2, Abs(x) <= w), (w*Abs(x) - w**2/2, True))", lambda w: {}, []),
        ("Max(0, w - x)", lambda w: {w: 1}, []),
        ("Max(x/a, (1/a - 1)*x) + x**2", lambda w: {0: 1}, []),
        ("Max(0, Abs(x) - w)**2", lambda w: {}, []),
        ("Abs(x/w)**1.01", lambda w: {}, [0]),
        ("Abs(x)**1.5 + w*Abs(x)", lambda w: {0: 2 * w}, [0]),
        ("x**2*sqrt(Abs(x)) + Abs(x)**a", lambda w: {}, []),
        ("sqrt(Abs(x))", lambda w: {0: math.inf}, [0]),
        ("Min(Abs(x), w)", lambda w: {-w: -1, 0: 2, w: -1}, []),
        (SCAD, lambda w: {0: 2 * w}, []),
    ],
)
def test_corners_have_their_exact_jumps_at_every_scale(text, corners, singular):
    formula = Formula(f"c*({text})", "x")
    for c, w in itertools.product([1e-100, 0.7, 1e100], [1e-10, 0.3, 1e10]):
        traits = formula.traits({"c": c, "w": w, "a": 3.7})
        expected = {place: c * jump for place, jump in corners(w).items()}
        assert traits.corners == pytest.approx(expected, rel=1e-14, abs=0)
        assert traits.selects == (0 in expected)
        assert traits.infinite_curvature_at == singular


def test_traits_follow_the_parameters():
    penalty = Formula("r*x**2/2 + c*Abs(x)**p + t*x", "x")

    def traits(**values):
        return penalty.traits({"r": 0, "c": 0, "p": 1, "t": 0} | values)

    assert traits(c=3).corners == {0: 6} and traits(c=3, t=1).end_slopes == [(-2, 4)]
    assert traits(c=3, p=1.5).infinite_curvature_at == [0] and not traits(c=3, p=1.5).selects
    assert traits(c=1e-30).is_confining and not traits(c=1, t=2).is_confining
    assert traits(t=1).is_linear and not traits(c=1e-30).is_linear
    assert traits(r=1e-30).ridge_curvature == 1e-30 and traits(r=1, c=1, p=2).ridge_curvature == 3
    assert traits(r=1, c=1e-30).ridge_curvature is traits(r=1, t=1e-30).ridge_curvature is None
    assert traits(c=1, t=-3).slope_right_of_zero == -2
    assert not traits(c=-1e-30, r=1e-30).is_convex


@pytest.mark.parametrize(("r", "t"), [(2, 0), (1e-200, 1), (0, 0), (0, -3), (-2, 0)])
def test_a_parabola_needs_no_scan_for_the_same_traits(r, t):
    names = ("corners", "least_curvature", "is_linear", "ridge_curvature", "slope_right_of_zero")
    quick, scanned = (Formula("r*x**2/2 + t*x", "x", y).traits({"r": r, "t": t}) for y in (None, "y"))
    assert [getattr(quick, name) for name in names] == [getattr(scanned, name) for name in names]
    assert (quick.least_curvature, quick.is_confining) == (r, r > 0)


def test_a_loss_is_evaluated_and_judged_at_its_responses():
    hinge = Formula("Max(0, 1 - y*u)", "u", "y")
    assert hinge.evaluate({}, [0, 3], -2).value.tolist() == [1, 7]
    traits = hinge.traits({}, [-2, 0, 1])
    assert traits.corners == {-0.5: 2, 1: 1} and traits.has_flat
    assert traits.end_slopes == [(0, 2), (0, 0), (-1, 0)]
    with pytest.raises(InputError, match="function of u and y"):
        hinge.evaluate({}, 0)
    with pytest.raises(InputError, match="needs a value for c"):
        _formula("c*sqrt(1 + x**2)").evaluate({}, 0)


@pytest.mark.parametrize(
    "text", [HUBER, "Max(0, 1 - x)", "Abs(x - 1)**1.5", "exp(-x)", "log(cosh(x))", "Max(x**2, 2 - x, 3*x)"]
)
@settings(max_examples=25)
@given(st.floats(-50, 50), st.floats(-6, 3))
def test_no_point_lies_below_the_proximal_map(text, centre, log_step):
    formula, step = _formula(text), 10**log_step
    minimiser, envelope, *_ = formula.proximal({}, centre, step)
    nearby = minimiser + np.concatenate([[0], np.geomspace(1e-9, 10, 40), -np.geomspace(1e-9, 10, 40)])
    heights = (nearby - centre) ** 2 / (2 * step) + formula.evaluate({}, nearby).value
    assert envelope == pytest.approx(heights[0], rel=1e-7, abs=1e-12)
    assert heights.min() >= heights[0] * (1 - 1e-7) - 1e-12


def test_a_corner_is_found_far_from_zero():
    prox = Formula("Max(0, Abs(x) - width)", "x").proximal({"width": 1e6}, [-1e6 - 3, 1e6 + 0.5, 5e5], 1.0)
    assert prox.minimiser.tolist() == [-1e6 - 2, 1e6, 5e5]


@functools.cache
def _formula(text):
    return Formula(text, "x")


@contextlib.contextmanager
def capped(seconds=20, megabytes=200):
    """A cap that only a runaway meets. It counts this process's own time, so a busy machine does not matter."""

    def stop(*_):
        pytest.fail("the formula ran past the cap on time")

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 1024 * megabytes


def nested(pattern, depth):
    return functools.reduce(lambda inner, level: pattern.format(inner, level + 1), range(depth), "x")


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9",
        "2**2**2**2**2**2**2**x",
        "(((((x+2)**64+1)**64+1)**64+1)**64+1)**64",
        "Max(9,2)**Max(64,1)**Max(64,1)**Max(64,1)*x",
        "exp(exp(exp(exp(5))))*x",
        "1e308*1e308*x",
        "erfc(1e200)*x",
        "2**x + Abs(x - a - 1e12)",
        "exp(x*log(3)) + Abs(x - 1e12)",
        "Abs(x**(1/10**12) - 2)",
        nested("exp({}) + cosh(x*{})", 8),
        nested("Abs({} - {})", 10),
        nested("Max({}, 1, 2*x, 3, a, b, c, x*{})", 6),
        "+".join(f"Abs(x - {k})" for k in range(70)),
        "*".join(f"cosh(x + {k})" for k in range(60)),
        "Piecewise((x, {}), (0, True))".format(" or ".join(f"(a{k} > x and b{k} < x)" for k in range(20))),
        "(" * 300 + "x" + ")" * 300,
        "x + \ud800",
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_runaway_formulas_are_refused(text):
    with capped(), pytest.raises(InputError):
        Formula(text, "x")


_ATOMS = ["y", "y", "y", "(y - 1)", "a", "0", "1", "2", "0.5", "64", "1e12", "1e-12", "1e290", "pi"]
_UNARY = "exp log sqrt Abs sign cosh tanh erfc atanh LambertW softplus sin -"
_PATTERNS = [
    *(f"{name}({{0}})" for name in _UNARY.split()),
    *(f"({{0}}){operator}({{1}})" for operator in ("+", "+", "-", "*", "/", "**")),
    "({0})**2",
    "Max({0}, {1})",
    "Min({0}, {1})",
    "Piecewise(({0}, {1} > 1), ({1}, True))",
    "Piecewise(({0}, y == {1} or y < 0), (1, True))",
]
formulas = st.recursive(
    st.sampled_from(_ATOMS),
    lambda inner: st.builds(str.format, st.sampled_from(_PATTERNS), inner, inner),
    max_leaves=10,
)


@settings(max_examples=300)
@given(
    st.text(max_size=12)
    | st.lists(st.sampled_from([*_ATOMS, *"()+-*/^,<=&|~.'e_ ", "Max", "Piecewise"])).map("".join)
)
def test_any_text_is_read_or_refused(text):
    with capped(), contextlib.suppress(InputError):
        assert isinstance(parse(text), sp.Expr)


@settings(max_examples=60)
@given(formulas)
@example("log((sign(y) + erfc(y))/LambertW(y))")
@example("Heaviside(1/y) + sign(sinh(sqrt(y))) + cosh(Max(pi, sqrt(y)))")
def test_any_formula_is_derived_or_refused(text):
    with capped(), contextlib.suppress(InputError):
        assert all("def kernel" in kernel.source for kernel in Formula(text, "y").kernels.values())


@settings(max_examples=3)
@given(formulas)
def test_any_loss_is_solved_or_refused(text):
    with capped(seconds=60, megabytes=500), contextlib.suppress(InputError, UnsolvedError):
        model = symrep.Ising(f"(y - 1)**2 + {text}", "asymptotic")
        solution = model.solve(
            N=200, M=400, d=3, K0=0.4, lam=0.15, **dict.fromkeys(model.loss.parameters, 0.7)
        )
        assert max(solution["residual"], solution["error"]) <= 1e-9


def test_a_python_function_is_not_a_formula():
    with pytest.raises(InputError, match="not a Python function"):
        Formula(lambda u: u**2, "u")
