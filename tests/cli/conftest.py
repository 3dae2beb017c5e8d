import pytest

SHRINKAGE = """
import sympy as sp
from symrep import Model, Parameter

m, mu = sp.symbols("m mu", real=True)
lam = sp.Symbol("lam", positive=True)


def simulate(point, rng):
    return {"m": rng.normal(point["mu"], size=point["n"]).mean() / (1 + point["lam"])}


model = Model(
    (m - mu) ** 2 / 2 + lam * m**2 / 2,
    unknowns={m: 0},
    observables={"risk": (m - mu) ** 2 + m**2},
    simulator=simulate,
    parameters=[Parameter("n", "sample size", at_least=1, whole=True, simulation=True)],
)
"""


@pytest.fixture
def shrinkage(tmp_path, monkeypatch):
    """A user's model file, of a mean that is shrunk to mu/(1 + lam), in the working folder."""
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "shrinkage.py"
    path.write_text(SHRINKAGE)
    return path
