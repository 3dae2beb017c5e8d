import functools
import gc
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from symrep.cli import main

# Each test process has a core to itself. This must precede the first import of NumPy.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# SymPy and numba keep millions of objects alive. By default, a twelfth of the time goes on searching them for garbage.
gc.set_threshold(100_000)

# No deadlines, since an example may have to compile a kernel.
settings.register_profile(
    "symrep", deadline=None, derandomize=True, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("symrep")

# The programs that a machine may lack: what each is, and a file that it compiles if it is fully installed.
COMPILERS = {
    "cc": ("a C compiler", "probe.c", "#include <math.h>\nint main(void) { return 0; }\n"),
    "pdflatex": (
        "LaTeX",
        "probe.tex",
        r"\documentclass{article}\usepackage{amsmath,graphicx}\begin{document}x\end{document}",
    ),
}


@pytest.fixture(scope="session", autouse=True)
def skip_for_want_of_a_compiler():
    """A test is skipped at the moment that it starts one of COMPILERS, if that does not work here."""
    start = subprocess.Popen

    @functools.cache
    def works(program):
        _, name, source = COMPILERS[program]
        silent = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_text(source)
            try:
                return start([program, name], cwd=folder, **silent).wait() == 0
            except FileNotFoundError:
                return False

    class Popen(start):
        def __init__(self, args, *others, **options):
            if isinstance(args, list | tuple) and args[0] in COMPILERS and not works(args[0]):
                pytest.skip(f"needs {COMPILERS[args[0]][0]}")
            super().__init__(args, *others, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess, "Popen", Popen)
        yield


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and (skipped := reporter.stats.get("skipped")):
        for report in skipped:
            reporter.write_line(f"\n{report.nodeid} may not be skipped: {report.longrepr[-1]}", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    """Runs `symrep WORDS...` in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run
