"""The manual's table of scikit-learn equivalents, read from the manual."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.svm import SVC, LinearSVC

from symrep import GLM
from symrep.fitting import dense
from symrep.fitting.separable import FormulaSum

MANUAL = (Path(__file__).parents[3] / "docs" / "glm.md").read_text(encoding="utf-8")
TABLE = re.findall(r"^\| `(\w+)` \| (ridge|lasso) \| `(.+?)` \| `(.+?)` \|$", MANUAL, re.MULTILINE)
ESTIMATORS = {kind.__name__: kind for kind in (Lasso, LinearSVC, LogisticRegression, Ridge, SVC)}


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("row", range(4))
def test_the_equivalent_gives_the_same_fit(row, intercept):
    loss, penalty, *calls = TABLE[row]
    rng, n, p, lam = np.random.default_rng(0), 120, 30, 0.7
    X = rng.standard_normal((n, p)) / np.sqrt(p)
    y = X @ rng.standard_normal(p) + 0.8 + rng.standard_normal(n)
    y = y if loss == "square" else np.sign(y)
    model = GLM(loss, {"ridge": "lam*b**2/2", "lasso": "lam*Abs(b)"}[penalty], "logistic")
    sums = FormulaSum(model.loss, {}, y), FormulaSum(model.penalty, {"lam": lam})
    ours = dense.fit(X, *sums, intercept=intercept)
    theirs = eval(calls[intercept], ESTIMATORS | {"lam": lam, "n": n})
    theirs.set_params(tol=1e-10, max_iter=10**6).fit(X, y)
    # libsvm holds its kernel in single precision.
    np.testing.assert_allclose(ours.coefficients, np.ravel(theirs.coef_), atol=1e-4)
    np.testing.assert_allclose(ours.intercept, theirs.intercept_, atol=1e-4)
