import pickle
import subprocess

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from scipy import stats

from symrep import (
    Average,
    Binomial,
    Density,
    Finite,
    InputError,
    Minimum,
    Model,
    Poisson,
    Root,
    Table,
    UnsolvedError,
)
from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.numeric.rows import apply
from symrep.symbolic.exact import to_mpmath

h, u, r, z, k, x = sp.symbols("h u r z k x", real=True)
V = sp.Symbol("V", positive=True)
HALF = sp.Rational(1, 2)
SOFT = Minimum((u - h) ** 2 / (2 * V) + sp.Abs(u), u)
OMEGA = Root(r + sp.log(r) - h, r, 0)
SHOWN = [
    Average(sp.log(sp.cosh(h + z)), z),
    Average(sp.exp(h * k), k, Binomial(4, HALF)) ** 2,
    Average(h**2 * k**3, k, Finite([1, 2], [V, 1])),
    Average(sp.tanh(h * k), k, Poisson(V)),
    Average(sp.tanh(h * k), k, Density(sp.exp(-V * k), k, 0)),
    Average(Minimum((u - h - z) ** 2 / (2 * V) + sp.Max(0, 1 - u), u), z),
    Average(1 / (h + k), k, Table("odd_name%")),
    Average(Formula("c_1*log(1 + exp(-y))", "y")(h + z), z),
    Minimum(u**4 - h * u, u, 0, 2),
    SOFT,
    SOFT.minimiser,
    OMEGA,
]


def value(expression, level=6, **at):
    rows = RowKernel(None, lambda: ([x], list(expression))).bind(
        at, {"t": ([1.0, 2.0, 5.0], [1, 1, 2])}, level
    )
    return apply(rows, 0.0)


def test_each_law_and_its_derivative():
    """Moment generating functions, differentiated in the law's own parameter."""
    p, tilt = V / (1 + V), sp.exp(h * k)
    closed = {
        Average(sp.exp(h * sp.sqrt(V) * k), k): sp.exp(h**2 * V / 2),
        Average(tilt, k, Finite([0, V], [1, V])): (1 + V * sp.exp(h * V)) / (1 + V),
        Average(tilt, k, Binomial(7, p)): (1 - p + p * sp.exp(h)) ** 7,
        Average(tilt, k, Poisson(V)): sp.exp(V * (sp.exp(h) - 1)),
        Average(k**2, k, Poisson(10**5 * V)): 10**5 * V + 10**10 * V**2,
        Average(tilt, k, Density(sp.exp(-V * k), k, 0)): V / (V - h),
        Average(tilt, k, Density(sp.exp(-V * sp.Abs(k)), k)): V**2 / (V**2 - h**2),
        Average(k**2, k, Density((1 + k**2 / V) ** -3, k)): V / 3,
        Average(k, k, Density(k ** (V - 2), k, 0, 1)): (V - 1) / V,
        Average(sp.exp(h * V * k), k, Table("t")): sum(sp.exp(h * V * t) for t in (1, 2, 5, 5)) / 4,
    }
    found = value(closed, h=0.3, V=1.7)
    slopes = value([average.diff(V) for average in closed], h=0.3, V=1.7)
    for index, form in enumerate(closed.values()):
        expected = [float(part.subs({h: 0.3, V: 1.7})) for part in (form, form.diff(V))]
        assert [found[index], slopes[index]] == pytest.approx(expected, rel=1e-9), form


def test_the_evaluator_takes_each_law_at_its_word():
    with mp.workdps(30):
        for law, expected in [
            (None, 1),
            (Finite([1, 3], [3, 1]), 3),
            (Binomial(4, HALF), 5),
            (Poisson(3), 12),
            (Density(sp.exp(-k), k, 0), 2),
            (Table("t"), mp.mpf(55) / 4),
        ]:
            function = to_mpmath(Average(k**2, k, law), [], {"t": ([1, 2, 5], [1, 1, 2])})
            assert mp.almosteq(function(), expected, 1e-28)


def test_the_jumps_of_a_mean_slope_count():
    stepped = sp.Piecewise((h + z, sp.Abs(h + z) > 1), (0, True))
    by_sympy = sp.diff(sp.Piecewise((z, sp.Abs(z) > 1), (0, True)), z)
    found = value(
        [Average(stepped, z).diff(h), Average(sp.Abs(h + z), z).diff(h, 2), Average(by_sympy, z)], h=0
    )
    assert found == pytest.approx([0.801252, np.sqrt(2 / np.pi), 0.317311], abs=5e-7)


def test_envelope_and_implicit_derivatives():
    found = value(
        [SOFT, SOFT.diff(h), SOFT.diff(V), SOFT.diff(h, 2), OMEGA, OMEGA.diff(h), OMEGA.diff(h, 2)], h=1, V=2
    )
    assert found == pytest.approx([1 / 4, 1 / 2, -1 / 8, 1 / 2, 1, 1 / 2, 1 / 8], rel=1e-14)


def test_a_minimum_rests_on_its_moving_bound():
    shortfall = Average(Minimum((u - z) ** 2, u, lower=h), z)
    cdf, pdf = stats.norm.cdf(0.4), stats.norm.pdf(0.4)
    expected = [1.16 * cdf + 0.4 * pdf, 0.8 * cdf + 2 * pdf, 2 * cdf]
    assert value([shortfall, shortfall.diff(h), shortfall.diff(h, 2)], h=0.4) == pytest.approx(
        expected, rel=1e-12
    )


def test_bound_variables_are_neither_replaced_nor_captured():
    assert SOFT.free_symbols == {h, V}
    assert SOFT.subs(u, 3) == SOFT
    assert SOFT.diff(u) == 0
    assert Average(z**2 * h, z).subs(h, z).doit() == z
    assert Average(k, k, Poisson(k)).free_symbols == {k}
    assert value([Average(k**2, k, Poisson(k)).subs(k, 2)]) == pytest.approx([6])
    # min_u (u - z)**2/2 + (u**2 + 1)/2 is z**2/4 + 1/2, although the inner average uses z again.
    reused = Minimum((u - h * z) ** 2 / 2 + Average((u + z) ** 2 / 2, z), u)
    assert value([Average(reused, z), Average(reused, z).diff(h)], h=1) == pytest.approx([3 / 4, 1 / 2])


def test_doit_gives_closed_forms():
    assert sp.expand(Average((h + z) ** 4, z).doit()) == h**4 + 6 * h**2 + 3
    assert sp.expand(Average(k**2, k, Binomial(4, V)).doit()) == 4 * V + 12 * V**2
    assert Average(k**2, k, Finite([1, h])).doit() == (1 + h**2) / 2
    assert Average(sp.Abs(z), z).doit() == sp.sqrt(2 / sp.pi)
    assert Average(sp.tanh(z + h), z).doit() == Average(sp.tanh(z + h), z)


@pytest.mark.parametrize("node", SHOWN, ids=lambda node: type(node).__name__)
def test_nodes_print_and_pickle(node):
    for expression in (node, node.diff(h)):
        assert pickle.loads(pickle.dumps(expression)) == expression
        for shown in (
            str(expression),
            sp.pretty(expression),
            sp.latex(expression),
        ):
            assert "h" in shown
            assert "_Dummy" not in shown
        assert h not in expression.subs(h, 2 * x).free_symbols


def test_text_reads_back():
    names = {"Average": Average, "Minimum": Minimum, "Root": Root, "h": h, "u": u, "r": r, "z": z, "V": V}
    for node in (SHOWN[0], SHOWN[5], SOFT, OMEGA):
        assert sp.sympify(str(node), names) == node


def test_latex_compiles(tmp_path):
    forms = [sp.latex(e) for node in SHOWN for e in (node, node.diff(h), node.diff(h) ** 2)]
    body = "\n".join(rf"\[{form}\]" for form in forms)
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout[-600:]


def test_lambdify_to_mpmath():
    keyword = sp.Symbol("lambda", positive=True)
    excess = Average(sp.Max(z - keyword, 0), z)
    function = sp.lambdify(
        [h, keyword], [2 * OMEGA + 1, OMEGA.diff(h), SOFT.subs(V, keyword), excess], "mpmath"
    )
    with mp.workdps(50):
        omega, t = mp.lambertw(mp.exp(3)), mp.mpf(1) / 3
        expected = [2 * omega + 1, omega / (1 + omega), 3 - t / 2, mp.npdf(t) - t * mp.ncdf(-t)]
        assert all(mp.almosteq(a, b, 1e-48) for a, b in zip(function(3, t), expected, strict=True))
    with pytest.raises(InputError, match="table"):
        sp.lambdify(h, SHOWN[6], "mpmath")


@pytest.mark.parametrize(
    "make",
    [
        lambda: Average(z, z + 1),
        lambda: Average(z, z, "normal"),
        lambda: Root(h, r),
        lambda: Finite([1, 2], [1]),
    ],
)
def test_malformed_nodes_are_refused(make):
    with pytest.raises(InputError):
        make()


@pytest.mark.parametrize(
    ("node", "answers"),
    [
        (Minimum((u**2 - 1) ** 2 + h * u, u), {0.0: None, 0.1: None, 24.0: -39.0}),
        (Minimum((h - 1) * u**2 + u, u), {0.0: None, 2.0: -0.25}),
        (Minimum(-((u - h) ** 2), u, 0, 1), {0.3: None, 2.0: -4.0}),
        (Minimum((u - h) ** 2 / 2 + sp.Min(sp.Abs(u), 1), u), {0.5: 0.125, 1.6: None, 3.0: 1.0}),
        (Minimum((u - h) ** 2 / 2 + sp.Piecewise((0, sp.Eq(u, 0)), (1, True)), u), {0.5: None, 3.0: 1.0}),
        (Average(Minimum((u - z) ** 2 / 2 + h * sp.log(1 + 9 * u**2), u), z), {0.0: 0.0, 1.0: None}),
        (Minimum(u**2 / 2 - h * sp.exp(-(10**12) * (u**3 - 2) ** 2), u), {0.0: 0.0, 5.0: None}),
        (Root(r - h * sp.exp(-(10**12) * (r - 2) ** 2) - 1, r), {0.0: 1.0, 5.0: None}),
        (Minimum((u - h) ** 2 / (2 * (1 + h)) + sp.sqrt(u**2 - 2 * u + 1), u), {0.5: None}),
        (Minimum(u**2 / 2 - h * u**3, u), {0.0: 0.0, 1e-8: None}),
        (Root(r**3 - r - h, r), {0.0: None, 0.2: None}),
        (Root(r * sp.exp(r) - h, r), {-0.2: None, float(np.e): 1.0}),
        (Root(r**2 - h, r, 0), {1e-8: 1e-4, 4.0: 2.0}),
    ],
    ids=str,
)
def test_several_minima_or_roots_are_refused_and_a_single_one_is_found(node, answers):
    table = Model(x**2 / 2 - x * node, {x: 0}).tabulate(h=list(answers))
    for found, status, expected in zip(table["x"], table["status"], answers.values(), strict=True):
        assert ("several" in status) if expected is None else found == pytest.approx(expected, rel=1e-9)


def test_the_evaluator_refuses_them_too():
    with pytest.raises(UnsolvedError, match="several"):
        to_mpmath(Minimum((u**2 - 1) ** 2 + h * u, u), [h])(0.1)


def test_a_convex_body_needs_no_scan():
    smooth = Minimum((u - h - z) ** 2 / (2 * V) + sp.log(sp.cosh(u)) + sp.log(1 + sp.exp(u)), u)
    assert (
        Model(x**2 + Average(smooth, z) + SOFT + SHOWN[5] + OMEGA, {x: 0}).theory.system.other_solutions == 0
    )
