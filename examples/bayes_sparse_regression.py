"""Bayes-optimal sparse regression: y = X b/sqrt(p) + sigma z, with alpha p Gaussian rows.

A share rho of the coefficients is N(0, 1) and the rest are 0. For a range of alpha two solutions coexist:

    symrep solve examples/bayes_sparse_regression.py alpha=0.18 rho=0.1 sigma=0.005
    symrep solve examples/bayes_sparse_regression.py alpha=0.18 rho=0.1 sigma=0.005 --start mse=1e-5

The one of lower free energy gives the error of the posterior mean, and that free energy is the mutual
information over p. Message passing, which `symrep validate` simulates, stops at the one of higher error.
"""

import numpy as np
import sympy as sp

from symrep import Average, Finite, Model, Parameter

mse, snr, alpha, rho, sigma = sp.symbols("mse snr alpha rho sigma", positive=True)
z = sp.Symbol("z", real=True)
active = sp.Symbol("active", nonnegative=True)

# One coefficient, seen as sqrt(snr) b plus unit Gaussian noise. The density omits 1/sqrt(2 pi).
seen = sp.sqrt(1 + snr * active) * z
density = (1 - rho) * sp.exp(-(seen**2) / 2) + rho * sp.exp(-(seen**2) / (2 + 2 * snr)) / sp.sqrt(1 + snr)
information = -Average(Average(sp.log(density), z), active, Finite([0, 1], [1 - rho, rho])) - sp.S.Half


def message_passing(point: dict, rng: np.random.Generator) -> dict[str, float]:
    """The error of approximate message passing on one data set."""
    p, share = point["p"], point["rho"]
    n = round(point["alpha"] * p)
    truth = rng.standard_normal(p) * (rng.permutation(p) < share * p)
    design = rng.standard_normal((n, p)) / np.sqrt(n)
    y = design @ truth + point["sigma"] * np.sqrt(p / n) * rng.standard_normal(n)
    b, residual = np.zeros(p), y
    for _ in range(100):
        noisy, noise = b + residual @ design, np.mean(residual**2)
        gain = 1 / (1 + noise)
        odds = (1 - share) / share * np.exp(-gain * noisy**2 / (2 * noise)) / np.sqrt(noise * gain)
        chance = 1 / (1 + odds)
        b = chance * gain * noisy
        slopes = chance * gain * (1 + (1 - chance) * gain * noisy**2 / noise)
        residual = y - design @ b + residual * slopes.sum() / n
    return {"mse": np.mean((b - truth) ** 2)}


model = Model(
    free_energy=information - snr * mse / 2 + alpha * sp.log(1 + mse / sigma**2) / 2,
    unknowns={mse: rho, snr: None},
    simulator=message_passing,
    parameters=[
        Parameter("rho", "share of non-zero coefficients", above=0, below=1),
        Parameter("p", "number of coefficients", at_least=100, whole=True, simulation=True),
    ],
)

if __name__ == "__main__":
    print("alpha  mse from ignorance  mse from the truth  Bayes-optimal")
    for ratio in (0.15, 0.16, 0.17, 0.18, 0.19, 0.2, 0.21, 0.22):
        point = {"alpha": ratio, "rho": 0.1, "sigma": 0.005}
        uninformed, informed = model.solve(**point), model.solve(**point, start={"mse": 1e-5})
        best = min(uninformed, informed, key=lambda solution: solution["free_energy"])
        print(f"{ratio:5}  {uninformed['mse']:18.3e}  {informed['mse']:18.3e}  {best['mse']:13.3e}")
