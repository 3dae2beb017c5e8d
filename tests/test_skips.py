"""The suite passes with Python alone, and `--no-skips` notices what that leaves out."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NEEDY = """
import subprocess

def test_c():
    subprocess.run(["cc", "--version"], check=True)

def test_latex():
    subprocess.check_output(["pdflatex", "--version"])
"""


@pytest.mark.parametrize(("flags", "status"), [([], 0), (["--no-skips"], 1)])
def test_a_machine_with_no_latex_and_a_broken_c_compiler(tmp_path, flags, status):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_needy.py").write_text(NEEDY)
    (tmp_path / "cc").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "cc").chmod(0o755)
    words, bare = [sys.executable, "-m", "pytest", *flags], os.environ | {"PATH": str(tmp_path)}
    done = subprocess.run(words, cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert done.returncode == status and "2 skipped" in done.stdout, done.stdout
