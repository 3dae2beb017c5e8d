import numpy as np
import pytest

from symrep.compiler.formula import Formula
from symrep.fitting import dense
from symrep.fitting.many_quadratics import Fits, ManyQuadratics
from symrep.fitting.separable import FormulaSum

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
