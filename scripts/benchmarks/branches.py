"""Hopfield's model: all its branches at one temperature, and its phase diagram."""

import functools
import runpy
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from benchmarks.baselines import hopfield
from benchmarks.harness import Case

ALPHAS = (0.005, 0.15)


def cases() -> Iterator[Case]:
    model = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "hopfield.py"))["model"]
    for T in (0.1, 0.3, 0.6):
        ours, theirs = (
            functools.partial(model.trace, alpha=ALPHAS, T=T),
            functools.partial(hopfield.barrier, T, ALPHAS),
        )
        frame = ours()
        np.testing.assert_allclose(frame.query("m > 0 and not stable")["m"].min(), theirs(), rtol=1e-7)
        yield Case(
            f"every branch and event, T = {T}",
            ours,
            theirs,
            "pycont-lite, retrieval alone",
            speedup=2,
            seconds=0.01,
        )
    yield Case(
        "every branch and event, T = 1.2", functools.partial(model.trace, alpha=ALPHAS, T=1.2), seconds=0.01
    )
    yield Case("50 temperatures", functools.partial(model.trace, alpha=ALPHAS, T="0.02:1.4:50"), seconds=0.5)
    yield Case("every solution at one point", functools.partial(model.sweep, alpha=0.08, T=0.3, all=True))
