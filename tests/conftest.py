import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from symrep.cli import main

# Each test process has a core to itself. This must precede the first import of NumPy.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# No deadlines, since an example may have to compile a kernel.
settings.register_profile(
    "symrep", deadline=None, derandomize=True, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("symrep")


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
