"""Sets up .venv in the checkout on first use, and again when the dependencies change.

This runs on whichever Python the machine has, so it keeps to the standard library and to old syntax.
"""

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def launch(module, arguments, develop=False):
    """Replace this process with `python -m module`, run in the environment."""
    try:
        prepare(develop)
    except KeyboardInterrupt:
        sys.exit(130)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout}\nsymrep: could not set up {VENV}")
    except OSError as error:
        sys.exit(f"symrep: could not set up {VENV}: {error}")
    os.execv(PYTHON, [str(PYTHON), "-P", "-m", module, *arguments])


def prepare(develop):
    stamp = VENV / ("installed-dev" if develop else "installed")
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()

    def is_ready():
        return PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted

    if is_ready():
        return
    # Another run may be installing. NFS grants an exclusive lock only on a file that is open for writing.
    with open(ROOT / ".venv.lock", "a") as lock:
        with contextlib.suppress(OSError):  # some cluster file systems have no locks
            fcntl.lockf(lock, fcntl.LOCK_EX)
        if is_ready():
            return
        print(f"symrep: setting up {VENV}; this happens once, and takes a minute or two", file=sys.stderr)
        if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
            _quietly(_interpreter(), "-m", "venv", "--clear", VENV)
        project = ".[dev]" if develop else "."
        _quietly(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--editable", project)
        _write_bytecode()
        for done in {stamp, VENV / "installed"}:
            done.write_text(wanted)


def _write_bytecode():
    """Python may be told not to. pip would use one core, include the libraries' tests and leave out symrep."""
    folders = ["symrep", (VENV / "lib").relative_to(ROOT)]
    # As with pip, a library's file that does not compile is no fault.
    with contextlib.suppress(subprocess.CalledProcessError):
        _quietly(PYTHON, "-m", "compileall", "-q", "-j0", "-x", "/tests/", *folders)


def _quietly(*words):
    subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True)


def _interpreter():
    if sys.version_info >= (3, 11):  # noqa: UP036
        return sys.executable
    newer = (shutil.which(f"python3.{minor}") for minor in range(11, 20))
    return next(filter(None, newer), None) or sys.exit("symrep needs Python 3.11 or later")
