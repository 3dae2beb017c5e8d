"""`generate --tests`, on a family that has no export code of its own."""

import os
import re
import runpy
import subprocess
import sys

import mpmath as mp
import pytest

FAMILY = """
import sympy as sp
import symrep


class Sites(symrep.Family):
    takes = (symrep.Parameter("share", above=0, below=1), symrep.Parameter("gain", above=2, default=2.5))
    tables = {"sizes": [0.5, 1.5]}

    @staticmethod
    def system():
        q, share, gain = sp.symbols("q share gain", positive=True)
        z, a = sp.symbols("z a", real=True)
        site = symrep.Average(symrep.Average(sp.exp(-q * a * z**2), z), a, symrep.Table("sizes"))
        return symrep.System(gain * q**2 / 2 + share * site, {q: 0.3})


model = Sites()
"""
POINTS = "share=0.25,0.5"


@pytest.fixture
def generate(command, tmp_path):
    (tmp_path / "sites.py").write_text(FAMILY)
    return lambda name, *words: command(
        "generate", tmp_path / "sites.py", "--output", tmp_path / name, *words
    )


def verified(folder):
    """pytest's exit status and last line, where symrep cannot be imported."""
    # Not in `folder` itself, which loading the model has put on the path that later tests' workers inherit.
    (hiding := folder / "hiding").mkdir(exist_ok=True)
    (hiding / "symrep.py").write_text("raise ImportError")
    words = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(hiding)}
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout.splitlines()[-1]


@pytest.mark.parametrize(("name", "target"), [("solver.c", "c"), ("solver.py", "mpmath")])
def test_they_pass_until_the_solver_is_corrupted(generate, tmp_path, name, target):
    if target == "c":
        subprocess.run(["cc", "--version"], capture_output=True, check=True)
    assert generate(name, "--target", target, "--tests", POINTS).status == 0
    status, summary = verified(tmp_path)
    assert status == 0 and summary.startswith("4 passed")

    source = (tmp_path / name).read_text()
    (tmp_path / name).write_text(re.sub(r"(SETTINGS.*?)1\.5", r"\g<1>1.500001", source, count=1, flags=re.S))
    status, summary = verified(tmp_path)
    assert status == 1 and summary.startswith("2 failed, 2 passed")


def test_the_stored_values_have_their_digits(generate, tmp_path):
    assert generate("solver.py", "--tests", POINTS).status == 0
    (along, _, three), (words, _, [(_, stored), _]) = runpy.run_path(tmp_path / "test_solver.py")["CASES"]
    assert along[0].count(":") == 2 and len(three) == 3 and words == [POINTS]
    with mp.workdps(40):
        sizes = mp.mpf(1) / 2, mp.mpf(3) / 2
        q = mp.findroot(lambda q: 2.5 * q - sum(a * (1 + 2 * q * a) ** -1.5 for a in sizes) / 8, 0.1)
        assert abs(mp.mpf(stored["q"]) / q - 1) < 1e-19


def test_only_their_own_file_is_replaced(generate, command, tmp_path):
    tests = tmp_path / "test_solver.py"
    assert (
        generate("solver.py", "--tests", POINTS).status
        == generate("solver.py", "--tests", POINTS).status
        == 0
    )
    written = tests.read_text()
    assert generate("solver.c", "--tests", POINTS).status == 0
    assert tests.read_text() == written and "solver.c" in (tmp_path / "test_solver_c.py").read_text()

    (tmp_path / "solver.py").unlink()
    for own in (written + "# mine\n", "def test_mine(): ...\n", ""):
        tests.write_text(own)
        refused = generate("solver.py", "--tests")
        assert refused.status == 2 and "would be lost" in refused.err
        assert tests.read_text() == own and not (tmp_path / "solver.py").exists()

    assert "--output" in command("generate", tmp_path / "sites.py", "--tests").err
    assert "share must be" in generate("other.py", "--tests", "share=2").err
