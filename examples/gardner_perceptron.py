"""Gardner's spherical perceptron: how many random patterns can N weights store with margin kappa?

    symrep solve examples/gardner_perceptron.py alpha=0.5:1.9:8 kappa=0

The free energy is minus the logarithm of the volume of weights that store alpha N patterns, over N.
Two such weight vectors have the overlap q, which reaches 1 at the capacity. Past it there is no solution.
"""

import sympy as sp

from symrep import Average, Minimum, Model

r = sp.Symbol("r", positive=True)  # q/(1 - q), which keeps q within (0, 1)
alpha = sp.Symbol("alpha", positive=True)
kappa = sp.Symbol("kappa", nonnegative=True)
u, z = sp.symbols("u z", real=True)

stored = sp.erfc((kappa * sp.sqrt(1 + r) - sp.sqrt(r) * z) / sp.sqrt(2)) / 2
entropy = (r - sp.log(1 + r)) / 2 + alpha * Average(sp.log(stored), z)

# As r grows, -log(stored) tends to r/2 times the squared distance from z to the margin.
# So the entropy tends to r (1 - alpha shortfall)/2, which changes sign at the capacity.
shortfall = Average(Minimum((u - z) ** 2, u, lower=kappa), z)

model = Model(-entropy, unknowns={r: 1}, observables={"q": r / (1 + r), "capacity": 1 / shortfall})

if __name__ == "__main__":
    curve = model.sweep(alpha=[0.5, 1, 1.5, 1.9, 1.98], kappa=0)
    print(curve[["alpha", "q", "free_energy"]].to_string(index=False))
    print(model.sweep(alpha=0.1, kappa=[0, 0.5, 1, 2])[["kappa", "capacity"]].to_string(index=False))
