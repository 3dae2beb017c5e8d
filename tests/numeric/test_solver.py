import os
import subprocess
import sys

import pytest
import sympy as sp

from symrep import Model, UnsolvedError

m, beta = sp.symbols("m beta", real=True)


def test_an_equation_without_a_root_is_refused():
    with pytest.raises(UnsolvedError, match="no solution"):
        Model(m**3 / 3 + m, {m: 0.5}).solve()


def test_the_magnet_goes_all_the_way_to_its_root():
    magnet = Model(m**2 / 2 - sp.log(sp.cosh(beta * m)) / beta, {m: 0.5})
    assert magnet.solve(beta=2)["m"] == pytest.approx(0.957504024077269, rel=1e-9)
    assert magnet.solve(beta=2, start={"m": -0.5})["m"] == pytest.approx(-0.957504024077269, rel=1e-9)
    assert magnet.solve(beta=0.5)["m"] == pytest.approx(0, abs=1e-12)


def test_an_edited_callee_and_an_unwritable_cache(tmp_path):
    """Compiled code follows calls among symrep's own modules, so these two are put in the package."""
    (tmp_path / "caller.py").write_text(
        "from symrep.jit import jit\nfrom symrep.callee import inner\n@jit\ndef outer(): return inner()\n"
    )
    script = f"import symrep; symrep.__path__ += [{str(tmp_path)!r}]; from symrep.caller import outer; print(outer())"
    for value, cache in ((1, "cache"), (22, "cache"), (333, "caller.py/below a file")):
        (tmp_path / "callee.py").write_text(
            f"from symrep.jit import jit\n@jit\ndef inner(): return {value}\n"
        )
        environment = os.environ | {"SYMREP_CACHE": str(tmp_path / cache)}
        assert int(subprocess.check_output([sys.executable, "-c", script], env=environment)) == value
    assert len(list((tmp_path / "cache").glob("outer-*"))) == 2
