import runpy
from pathlib import Path

import pytest
import sympy as sp

from symrep import Model

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="session")
def hopfield():
    return runpy.run_path(str(EXAMPLES / "hopfield.py"))["model"]


@pytest.fixture(scope="session")
def magnet():
    """Curie and Weiss's."""
    beta, (m, h) = sp.Symbol("beta", positive=True), sp.symbols("m h", real=True)
    return Model(m**2 / 2 - sp.log(2 * sp.cosh(beta * (m + h))) / beta, {m: 0.5})


@pytest.fixture(scope="session")
def landau():
    m, a, b, h = sp.symbols("m a b h", real=True)
    return Model(a * m**2 / 2 + b * m**4 / 4 + m**6 / 6 - h * m, {m: 1})


@pytest.fixture(scope="session")
def events():
    """Gives where a trace has each kind of event, once for all the branches that list it."""

    def by_kind(frame, along):
        assert set(frame["status"]) == {"ok"}
        found = {}
        for kind, place in sorted(frame[["event", along]].dropna().itertuples(index=False)):
            if not any(abs(place - x) <= 1e-9 * abs(x) + 1e-13 for x in found.get(kind, [])):
                found.setdefault(kind, []).append(place)
        return {kind: pytest.approx(places, rel=2e-9, abs=1e-12) for kind, places in found.items()}

    return by_kind
