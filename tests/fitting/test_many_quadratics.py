import numpy as np
import pytest

from symrep.compiler.formula import Formula
from symrep.fitting import dense
from symrep.fitting.many_quadratics import Fits, ManyQuadratics
from symrep.fitting.separable import FormulaSum
from symrep.fitting.slope_table import look_up, tabulated

SQUARE = Formula("(y - u)**2/2", "u", "y")


@pytest.mark.parametrize(
    ("penalty", "lam"),
    [("lam*Abs(b)", 0.02), ("lam*Abs(b)", 3), ("lam*Abs(b)**1.5", 1), ("lam*b**2/2", 0.5), ("lam*b**2/2", 0)],
)
def test_each_fit_is_the_dense_fitters(penalty, lam):
    rng, p, formula = np.random.default_rng(0), 12, Formula(penalty, "b")
    X = rng.standard_normal((15, p)).cumsum(axis=1) * np.exp(rng.standard_normal(p))
    responses = rng.standard_normal((700, 15))  # more than one block of them
    fits = Fits(*np.zeros((2, len(responses), p)))
    ManyQuadratics(X.T @ X).improve(fits, responses @ X, formula.prox({"lam": lam / 2}), 2.0, 1e-10)
    for k in (0, 350, 699):
        loss = FormulaSum(SQUARE, {}, responses[k])
        expected = dense.fit(X, loss, FormulaSum(formula, {"lam": lam})).coefficients
        np.testing.assert_allclose(fits.coefficients[k], expected, atol=1e-7)
        assert ((fits.coefficients[k] == 0) == (expected == 0)).all()
    np.testing.assert_allclose(fits.pulls, (responses - fits.coefficients @ X.T) @ X, atol=1e-7)


def test_a_slope_table_gives_the_proximal_map_at_shorter_steps():
    formula, rng = Formula("lam*Abs(b)**1.5", "b"), np.random.default_rng(0)
    table = tabulated(formula.prox({"lam": 1}), 2.0, 20.0, 1e-6)
    centres, steps, found = rng.uniform(-5, 5, 500), rng.uniform(0.1, 2, 500), np.empty(500)
    look_up(table, centres, steps, found)
    root = np.sqrt(0.5625 * steps**2 + abs(centres)) - 0.75 * steps  # of r**2 + 1.5 step r = abs(centre)
    np.testing.assert_allclose(found, np.sign(centres) * root**2, atol=1e-6)
    assert table.covers(found, (centres - found) / steps)
    assert not table.covers(np.array([100.0]), np.array([15.0]))
