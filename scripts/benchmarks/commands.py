"""Whole commands, start-up included, beside the time that Python takes to import numba."""

import functools
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Case

FAMILIES = Path(__file__).parents[2] / "docs" / "families.md"  # whose first example is timed
ISING = "N=200 M=400 d=3 K0=0.4 lam=0.1"
COX = "zeta=0.5 S=1 eta=0.1"
GLM = "alpha=2 S=1 sigma=0.5 lam=0.3"

# Each may take three times the baseline.
KNOWN = {
    "solve ising": f"solve ising {ISING}",
    "solve ising, cached formula": f"solve ising --loss 'log(cosh(y - 1))' {ISING}",
    "solve cox": f"solve cox {COX}",
    "solve glm": f"solve glm {GLM}",
    "solve glm, cached formula": f"solve glm --loss 'log(cosh(y - u))' {GLM}",
    "solve a family of one's own": "solve robust.py --loss 'sqrt(1 + r**2)' alpha=2 sigma=0.5 lam=0.3",
}
# Each may take ten times the baseline. {} is a number that no run has used before.
NEW = {
    "solve ising, new formula": "solve ising --loss 'log(cosh(y - {}))' " + ISING,
    "solve cox, new formula": "solve cox --penalty 'eta*log(cosh({}*b))' " + COX,
    "solve glm, new formula": "solve glm --loss 'log(cosh({}*(y - u)))' " + GLM,
}
# Each may take three seconds.
SEARCHES = {
    "find M for a recall": "solve ising N=200 d=3 K0=0.4 lam=0.3 --find M --where recall=0.9",
    "find the best lam": "solve ising N=200 M=200 d=3 K0=0.4 --find lam --maximize exact",
}
OTHERS = {
    "find the best eta": "solve cox zeta=0.5 S=1 --find eta --minimize mse",
    "solve glm, 10,000 points": "solve glm alpha=1:9:100 S=1 sigma=0.5 lam=0.1:1:100 --output grid.csv",
    "derive ising": "derive ising --loss logistic",
    "derive cox, steps in LaTeX": "derive cox --steps --format latex",
    "check glm": f"check glm ridge.txt {GLM}",
    "generate glm in C": "generate glm --loss huber --target c",
    "simulate glm, 20 data sets": f"simulate glm {GLM} p=200 --trials 20 --jobs 1",
    "validate cox, 20 data sets": f"validate cox {COX} p=200 --trials 20 --jobs 1",
    "validate ising, 20 data sets and a figure": f"validate ising {ISING} --trials 20 --jobs 1 --plot a.png",
}


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ridge.txt").write_text("1/V = lam + alpha/(1 + V)\n")
        Path(folder, "robust.py").write_text(FAMILIES.read_text().split("```python\n")[1].split("```")[0])

        def python(words: str) -> None:
            line = [sys.executable, *shlex.split(words.format(f"{random.uniform(0.9, 1.1):.7f}"))]
            environment = os.environ | {"SYMREP_CACHE": str(Path(folder, "cache"))}
            subprocess.run(line, cwd=folder, env=environment, check=True, capture_output=True)

        numba = {"baseline": functools.partial(python, "-c 'import numba'"), "baseline_name": "import numba"}
        targets = (numba | {"speedup": 1 / 3}, numba | {"speedup": 1 / 10}, {"seconds": 3}, {})
        for commands, target in zip((KNOWN, NEW, SEARCHES, OTHERS), targets, strict=True):
            for name, words in commands.items():
                run = functools.partial(python, f"-m symrep {words}")
                run()  # compiles what every formula shares
                yield Case(name, run, **target)
