"""Two related regressions on the same rows, fitted together under a robust loss on the length of their residuals.

The overlaps are 2 x 2 matrices. The two tasks' true coefficients have the correlation `rho`, as has their noise.
"""

import numpy as np
import sympy as sp
from scipy import optimize

from symrep import Average, Minimum, Model, MultivariateNormal, Parameter, positive_definite, vector

alpha, lam, sigma = sp.symbols("alpha lam sigma", positive=True)
rho = sp.Symbol("rho", real=True)
# The errors' covariance, the proximal step, and their conjugates.
E, V, Vh, Eh = (positive_definite(name, 2) for name in ("E", "V", "Vh", "Eh"))
r, h = vector("r", 2), vector("h", 2)
truth, ridge = sp.Matrix([[1, rho], [rho, 1]]), lam * sp.eye(2)

row = Minimum((r - h).dot(V.inv() * (r - h)) / 2 + sp.sqrt(1 + r.dot(r)), r)
rows = Average(row, h, MultivariateNormal(0, E + sigma**2 * truth))
coefficients = (ridge * truth - (Vh + ridge).inv() * (Eh + lam**2 * truth)).trace() / 2


def simulator(point, rng):
    p, n = point["p"], round(point["alpha"] * point["p"])
    mixing = np.linalg.cholesky([[1, point["rho"]], [point["rho"], 1]]).T
    X, b0 = rng.standard_normal((n, p)) / np.sqrt(p), rng.standard_normal((p, 2)) @ mixing
    y = X @ b0 + point["sigma"] * rng.standard_normal((n, 2)) @ mixing

    def objective(b):
        residuals = X @ b.reshape(p, 2) - y
        losses = np.sqrt(1 + (residuals**2).sum(axis=1, keepdims=True))
        gradient = (X.T @ (residuals / losses)).ravel() + point["lam"] * b
        return losses.sum() + point["lam"] * b @ b / 2, gradient

    errors = optimize.minimize(objective, np.zeros(2 * p), jac=True, method="L-BFGS-B").x.reshape(p, 2) - b0
    (E11, E12), (_, E22) = errors.T @ errors / p
    return {"E11": E11, "E12": E12, "E22": E22}


model = Model(
    alpha * rows + coefficients + (Eh * V - Vh * E).trace() / 2,
    unknowns={E: None, V: None, Vh: 1, Eh: 1},
    simulator=simulator,
    parameters=[
        Parameter("rho", "the correlation of the two tasks", above=-1, below=1),
        Parameter("p", "the number of coefficients", at_least=2, whole=True, simulation=True),
    ],
    allowance=dict.fromkeys(["E11", "E12", "E22"], 0.005),
    convex=True,
)

if __name__ == "__main__":
    print(model.sweep(alpha=[1, 2, 3, 5, 8], lam=0.3, sigma=0.5, rho=0.6)[["alpha", "E11", "E12", "E22"]])
