"""The command as a process of its own, under misfortune."""

import os
import signal
import subprocess
import sys
import time

import numba
import pandas as pd
import psutil
import pytest
from numba.core import event

from symrep.cli import compiling
from symrep.native import cache

POINT = ("shrinkage.py", "mu=2", "lam=1", "--json")

# This goes through both kinds of cache entry, without the long compilation of the solver.
NEW_FORMULA = """
from symrep.compiler.formula import Formula
from symrep.numeric.rows import apply
print(apply(Formula("x**4 + a*x", "x").jet({"a": 2}), 2.0).tolist())
"""

# The first compiles in a loop, the second never returns to Python, and the third is slow at its last point.
COMPILING = """
import numba, pathlib
while True:
    numba.njit(lambda x: x + 1)(1)
    pathlib.Path("started").touch()
"""
SPINNING = """
import numba, pathlib
@numba.njit("void(float64)", nogil=True)
def spin(x):
    while x < 2:
        x = 3.9 * x * (1 - x)
pathlib.Path("started").touch()
spin(0.3)
"""
STALLING = """
import os, pathlib, time
def quick(point, rng, simulate=simulate):
    if point["mu"] == 3 and os.path.exists("stall"):
        pathlib.Path("started").touch()
        time.sleep(600)
    return simulate(point, rng)
simulate = quick
model = Model("""


def start(*words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *words], **pipes, start_new_session=True)


def printed(process):
    out, err = process.communicate(timeout=300)
    assert (process.returncode, err) == (0, "")
    return out


def interrupt(process, ready):
    """Press Ctrl-C once `ready()`, and see that the process and its workers end quietly."""
    deadline = time.monotonic() + 300
    while not ready():
        assert process.poll() is None and time.monotonic() < deadline, process.communicate()
        time.sleep(0.02)
    time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, err.splitlines()[-1]) == (130, "symrep: interrupted")
    assert "Traceback" not in err and "Warning" not in err
    alive = psutil.wait_procs(children, timeout=0.1)[1]
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)


@pytest.mark.slow
def test_two_processes_fill_an_empty_cache_and_a_third_finds_it_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMREP_CACHE", str(tmp_path))
    for process in [start("-c", NEW_FORMULA) for _ in range(2)]:
        assert printed(process) == "[20.0, 34.0, 48.0]\n"
    entries = sorted(tmp_path.iterdir())
    assert len({entry.suffix for entry in entries}) > 1  # generated source, and machine code
    for index, entry in enumerate(entries):
        entry.write_bytes(entry.read_bytes()[:-5] if index % 2 else b"")
    assert printed(start("-c", NEW_FORMULA)) == "[20.0, 34.0, 48.0]\n"
    assert all(cache.read(entry.name) for entry in entries)


def test_a_cache_that_cannot_be_written(command, shrinkage, tmp_path, monkeypatch):
    shrinkage.write_text(shrinkage.read_text().replace("lam * m**2 / 2", "lam * m**2 * 3 / 2"))
    monkeypatch.setenv("SYMREP_CACHE", str(shrinkage / "below-a-file"))  # which stops root too
    assert command("solve", *POINT).json[0]["m"] == pytest.approx(0.5)


@pytest.mark.parametrize("source", [COMPILING, SPINNING], ids=["compiling", "in compiled code"])
def test_ctrl_c(shrinkage, tmp_path, source):
    shrinkage.write_text(source)
    interrupt(start("-m", "symrep", "solve", *POINT), (tmp_path / "started").exists)


def test_ctrl_c_in_a_campaign_keeps_its_points_and_stops_its_workers(command, shrinkage, tmp_path):
    shrinkage.write_text(shrinkage.read_text().replace("model = Model(", STALLING))
    words = ("simulate", "shrinkage.py", "mu=1,2,3", "lam=1", "n=9", "--trials", "4", "--json")
    saved, stall = tmp_path / "run.csv", tmp_path / "stall"
    stall.touch()
    process = start("-m", "symrep", *words, "--jobs", "2", "--output", "run.csv")
    interrupt(process, lambda: (tmp_path / "started").exists() and saved.exists())
    assert set(pd.read_csv(saved)["mu"]) in ({1}, {2}, {1, 2})
    stall.unlink()
    assert command(*words, "--output", saved).json == command(*words).json


def test_a_long_compilation_is_announced_once(capsys, monkeypatch):
    monkeypatch.setattr(compiling, "_PATIENCE", -1)
    with event.install_listener("numba:compile", compiling._Notice()):
        assert [numba.njit(lambda x: x + 1)(k) for k in (1, 2)] == [2, 3]
    assert capsys.readouterr().err.count("compiling") == 1


def test_a_script_needs_no_main_guard_to_use_workers(shrinkage):
    ending = "print(len(model.simulate(mu=[1, 2], lam=1, n=5, trials=4, jobs=2)))"
    shrinkage.write_text(shrinkage.read_text() + ending)
    out, err = start(shrinkage).communicate(timeout=300)
    # A slow start of the workers brings up the progress bar.
    assert (out, [line for line in err.splitlines() if line.strip() and "data sets" not in line]) == (
        "2\n",
        [],
    )


def test_a_shipped_model_is_solved_without_the_slow_imports():
    script = """
import sys
from symrep.cli import main
assert main("solve ising N=200 M=400 d=3 K0=0.4 lam=0.1".split()) == 0
assert main("solve cox zeta=0.5 S=1 --find eta --where slope=1".split()) == 0
assert main("solve glm alpha=1,2 S=1 sigma=0.5 lam=0.3".split()) == 0
print(sorted({"sympy", "pandas", "matplotlib", "networkx"} & set(sys.modules)))
"""
    assert printed(start("-c", script)).splitlines()[-1] == "[]"


def test_no_command_writes_over_a_file_that_it_reads(command, tmp_path):
    model, spectrum = tmp_path / "model.py", tmp_path / "spectrum.csv"
    for path, words in (model, ["generate", model]), (spectrum, ["derive", "glm", "--spectrum", spectrum]):
        path.write_text("1")
        assert "already uses that file" in command(*words, "--output", path).err
        assert path.read_text() == "1"


def test_a_file_is_known_under_any_name(command, shrinkage, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    files = {"named_helper.py": "x = 1", "sizes.csv": "1"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    shrinkage.write_text(shrinkage.read_text() + "import named_helper, numpy\nnumpy.loadtxt('sizes.csv')")
    os.link(shrinkage, "hard.py")
    os.symlink(tmp_path, "here")
    for name in ("named_helper.py", "hard.py", "here/shrinkage.py", "here/sizes.csv"):
        assert "already uses that file" in command("derive", shrinkage, "--output", name).err
    assert all((tmp_path / name).read_text() == text for name, text in files.items())
    assert command("derive", shrinkage, "--output", "here/new.txt").status == 0


@pytest.mark.parametrize("words", [["--help"], ["simulate", *POINT, "n=5", "--output", "run.csv"]])
def test_standard_output_that_cannot_be_written(shrinkage, words):
    with shrinkage.open() as read_only:
        done = subprocess.run(
            [sys.executable, "-m", "symrep", *words], stdout=read_only, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2 and done.stderr.startswith("symrep: cannot write to standard output")
    assert done.stderr.count("\n") == 1
    assert "--output" not in words or len(pd.read_csv("run.csv")) == 1
