import os
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp

from symrep import Average, Minimum, Model, Root, UnsolvedError

m, beta = sp.symbols("m beta", real=True)


def test_an_equation_without_a_root_is_refused():
    with pytest.raises(UnsolvedError, match="no solution"):
        Model(m**3 / 3 + m, {m: 0.5}).solve()


def test_the_magnet_goes_all_the_way_to_its_root():
    magnet = Model(m**2 / 2 - sp.log(sp.cosh(beta * m)) / beta, {m: 0.5})
    assert magnet.solve(beta=2)["m"] == pytest.approx(0.957504024077269, rel=1e-9)
    assert magnet.solve(beta=2, start={"m": -0.5})["m"] == pytest.approx(-0.957504024077269, rel=1e-9)
    assert magnet.solve(beta=1)["m"] == 0
    assert magnet.solve(beta=0.5)["m"] == pytest.approx(0, abs=1e-12)


def test_an_edited_callee_and_an_unwritable_cache(tmp_path):
    """Compiled code follows calls among symrep's own modules, so these two are put in the package."""
    (tmp_path / "caller.py").write_text(
        "from symrep.native.jit import jit\nfrom symrep.callee import inner\n@jit\ndef outer(): return inner()\n"
    )
    script = f"import symrep; symrep.__path__ += [{str(tmp_path)!r}]; from symrep.caller import outer; print(outer())"
    for value, cache in ((1, "cache"), (22, "cache"), (333, "caller.py/below a file")):
        (tmp_path / "callee.py").write_text(
            f"from symrep.native.jit import jit\n@jit\ndef inner(): return {value}\n"
        )
        environment = os.environ | {"SYMREP_CACHE": str(tmp_path / cache)}
        assert int(subprocess.check_output([sys.executable, "-c", script], env=environment)) == value
    assert len(list((tmp_path / "cache").glob("outer-*"))) == 2


def binary_perceptron():
    alpha, q, qh = sp.symbols("alpha q qh", positive=True)
    z = sp.Symbol("z", real=True)
    stored = sp.erfc(sp.sqrt(q / (1 - q)) * z / sp.sqrt(2)) / 2
    spins = Average(sp.log(2 * sp.cosh(sp.sqrt(qh) * z)), z)
    return Model(qh * (1 - q) / 2 - spins - alpha * Average(sp.log(stored), z), {q: 0.5, qh: None})


@pytest.mark.parametrize(
    "energy",
    [m - sp.log(sp.cosh(m)), sp.exp(-m), sp.erfc(m), m - sp.sqrt(1 + m**2), sp.exp(-sp.exp(m))],
    ids=str,
)
def test_a_slope_that_only_rounds_to_zero_is_no_solution(energy):
    with pytest.raises(UnsolvedError):
        Model(energy, {m: 1}).solve()


def test_an_overlap_that_runs_to_1_is_no_solution():
    """There is a solution up to alpha = 4/pi. The value of q is from a fixed-point iteration in SciPy."""
    model = binary_perceptron()
    assert model.solve(alpha=0.8)["q"] == pytest.approx(0.53794215979, rel=1e-9)
    assert all("no solution found" in status for status in model.sweep(alpha=[1.3, 2])["status"])


@pytest.mark.parametrize("power", [3, 4, 8])
@pytest.mark.parametrize("form", [sp.expand, sp.sympify])
def test_a_flat_root_is_within_its_error_or_refused(power, form):
    found = Model(form((m - beta) ** power), {m: 0}).sweep(beta=np.linspace(0.3, 3, 10))
    assert ((found.status != "ok") | (abs(found.m - found.beta) <= found.error * found.beta)).all()


def test_a_flat_inner_solution_is_refused():
    u = sp.Symbol("u", real=True)
    flat = (
        Minimum(sp.cosh(u - beta) - (u - beta) ** 2 / 2, u).minimiser,
        Root(sp.Max(0, u - beta) + sp.Min(0, u + beta), u),
    )
    for node in flat:
        with pytest.raises(UnsolvedError):
            Model(m**2 / 2 - m * node, {m: 0.3}).solve(beta=1)


def test_the_error_includes_rounding_as_the_jacobian_magnifies_it():
    """The root is 1/beta exactly, and the terms of its equation cancel more and more."""
    found = Model((1 + beta) * m**2 / 2 - sp.Abs(m) ** 2 / 2 - m, {m: 1}).sweep(
        beta=np.geomspace(0.1, 1e-12, 45)
    )
    solved = found[found.status == "ok"]
    assert (abs(solved.m * solved.beta - 1) <= solved.error).all()
    assert 15 < len(solved) < 35


def test_a_result_that_rounding_has_destroyed_is_named():
    model = Model((m - beta) ** 2, {m: 0}, {"slope": (sp.sqrt(1 + m) - 1) / m})
    assert model.solve(beta=3)["slope"] == pytest.approx(1 / 3)
    with pytest.raises(UnsolvedError, match="slope cannot be computed"):
        model.solve(beta=1e-12)
