"""The verb `distributions`, on a user's family and from the command line."""

import io

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scipy import stats

import symrep

m, mu, z = sp.symbols("m mu z", real=True)
LASSO = ["glm", "--penalty", "lam*Abs(b)", "alpha=2", "S=1", "sigma=0.5", "lam=0.5"]


class Capped(symrep.Family):
    """A normal value about m = mu/2, capped at 0.3. It does not say where its atom is."""

    takes = (symrep.Parameter("n", "sample size", at_least=1, whole=True, simulation=True),)
    law = symrep.Transformed(sp.Min(m + z, sp.Rational(3, 10)), z)

    @staticmethod
    def system():
        return symrep.System((m - mu) ** 2 + m**2, {m: 0})

    def quantities(self, record):
        return {"value": symrep.Quantity(self.law, "a capped value")}

    def measure_quantities(self, point, rng):
        return {"value": np.minimum(rng.normal(point["mu"] / 2, size=point["n"]), 0.3)}


def test_an_atom_that_was_not_stated_is_found():
    law = Capped().distributions(mu=1)["value"]
    assert law.atoms == pytest.approx({0.3: stats.norm.sf(-0.2)}, abs=1e-9)
    assert law.cdf([-np.inf, -1, 0.3, 9]) == pytest.approx([0, stats.norm.cdf(-1.5), 1, 1], abs=1e-9)
    assert law.pdf([[0.0], [0.4]]) == pytest.approx(np.array([[stats.norm.pdf(0.5)], [0]]), abs=1e-9)
    assert law.quantile([0.1, 0.9]) == pytest.approx([stats.norm.ppf(0.1, 0.5), 0.3])
    assert np.trapezoid(law.grid.density, law.grid.x) + law.atoms[0.3] == pytest.approx(1, abs=1e-4)
    with pytest.raises(symrep.InputError, match="level must be"):
        law.quantile(1)


def test_the_gap_is_kolmogorovs_distance():
    found = Capped().distributions(mu=1, n=50, trials=2)["value"].simulated
    below = found.values[found.values < 0.3]
    chances, ranks = stats.norm.cdf([*below, 0.3], 0.5), np.arange(len(below) + 1) / 100
    assert found.gap == pytest.approx(max(*(chances - ranks), *(ranks[1:] - chances[:-1])), abs=1e-4)
    assert found.atoms == {0.3: 1 - len(below) / 100}


@pytest.mark.parametrize(
    ("law", "cause"), [(symrep.Normal(sp.Symbol("k"), 1), "holds k, which is no"), (m, "needs a law")]
)
def test_a_faulty_law_is_refused(law, cause):
    with pytest.raises(symrep.InputError, match=cause):
        type("Faulty", (Capped,), {"law": law})().distributions(mu=1)


def test_the_reports_agree(command, tmp_path):
    words = ["distributions", *LASSO, "p=50", "--trials", 4]
    entry = command(*words, "--json").json["quantities"]["coefficient"]
    [atom] = entry["atoms"]
    assert atom["mass"] == pytest.approx(1 - command("solve", *LASSO, "--json").json[0]["nonzero"])

    text = command(*words, "--output", tmp_path / "laws.csv", "--plot", tmp_path / "laws.svg").out
    assert f"{atom['mass']:.6g}" in text
    assert f"at most {entry['gap']:.2g}, over 200 " in text
    assert "mass of an atom" in (tmp_path / "laws.svg").read_text()
    grid = pd.read_csv(io.StringIO((tmp_path / "laws.csv").read_text())).query("quantity == 'coefficient'")
    assert grid["cdf"].tolist() == pytest.approx(entry["cdf"])
    assert grid["mass"].sum() == pytest.approx(atom["mass"])
    assert np.diff(grid.query("x == 0")["cdf_sim"]) == pytest.approx([atom["mass_sim"]])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([*LASSO, "sparsity=0.1,0.2"], "for one point"),
        ([*LASSO, "--trials", 5], "missing parameter: p"),
        ([*LASSO, "--show", "margin"], "residual"),
        ([*LASSO, "p=1e7"], "GB of memory"),
        (
            ["ising", "--theory", "asymptotic", "N=200", "M=400", "d=3", "K0=0.4", "lam=0.1"],
            "no distributions",
        ),
    ],
)
def test_refusals(command, words, cause):
    outcome = command("distributions", *words)
    assert outcome.status == 2
    assert cause in outcome.err
