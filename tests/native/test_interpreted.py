"""NUMBA_DISABLE_JIT=1 gives the numbers of the machine code, and pdb can step through a kernel."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import ANY

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMANDS = [
    "solve ising N=200 M=400 d=3 K0=0.4 lam=0.1 --draws 100",
    "solve cox zeta=0.5 S=1 eta=0.1 --hazard variational",
    "solve glm --penalty lam*Abs(b) alpha=2 S=1 sigma=0.5 lam=0.1",
    "solve sherrington_kirkpatrick.py beta=2 h=0.1",
    "simulate ising N=12 M=60 d=3 K0=0.4 lam=0.2 --trials 2 --jobs 1",
    "fit cox data/trial.csv --time months --event status eta=0.1",
    "fit ising data/symptoms.csv lam=0.1",
]
# These are rounding errors themselves, or a clock's reading.
UNREPEATABLE = ("residual", "error", "seconds")

SCRIPT = """
import contextlib, io, json, pdb, sys
import symrep
from symrep.cli import main
from symrep.native import interpreted

def printed(words):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        main([*words.split(), "--json"])
    return json.loads(text.getvalue())

answers, model, session = [*map(printed, sys.argv[1:])], symrep.GLM(), io.StringIO()
keys = io.StringIO("tbreak interpreted.call_by_address\\ncontinue\\nstep\\ncontinue\\n")
pdb.Pdb(stdin=keys, stdout=session, readrc=False).run("model.solve(alpha=2, S=1, sigma=0.5, lam=0.1)")
print(json.dumps([answers, session.getvalue()]))
"""


def roughly(tree):
    """Equal to the same JSON with other rounding errors."""
    if isinstance(tree, dict):
        return {name: ANY if name in UNREPEATABLE else roughly(branch) for name, branch in tree.items()}
    if isinstance(tree, list):
        return [roughly(branch) for branch in tree]
    return pytest.approx(tree, rel=1e-8) if isinstance(tree, float) else tree


@pytest.mark.slow
def test_plain_python_gives_the_same_numbers_and_can_be_stepped_through(command, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", SCRIPT, *COMMANDS], env=environment
    )
    answers, session = json.loads(printed)
    for words, answer in zip(COMMANDS, answers, strict=True):
        compiled = command(*words.split(), "--json")
        assert compiled.status == 0
        assert answer == roughly(compiled.json), words
    assert "-> def kernel(settings, work, count):" in session
