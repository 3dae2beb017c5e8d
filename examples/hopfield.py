"""Hopfield's associative memory, with alpha patterns for each neuron, at the temperature T.

    symrep trace examples/hopfield.py alpha=0.001:0.16 T=0.02:1.4:50 --plot hopfield.png

The free energy is that of Amit, Gutfreund and Sompolinsky, "Statistical mechanics of neural networks near saturation".
"""

import sympy as sp

from symrep import Average, Model

alpha, T = sp.symbols("alpha T", positive=True)
m, z = sp.symbols("m z", real=True)  # m is the overlap with the pattern that is recalled
q, r = sp.symbols("q r", nonnegative=True)  # the overlap of two replicas, and the noise of the other patterns

response = 1 - (1 - q) / T
patterns = alpha / 2 * (1 + T * sp.log(response) - q / response + r * (1 - q) / T)
neurons = T * Average(sp.log(2 * sp.cosh((m + sp.sqrt(alpha * r) * z) / T)), z)

model = Model(m**2 / 2 + patterns - neurons, unknowns={m: 1, q: 0.99, r: None})

if __name__ == "__main__":
    branches = model.trace(alpha="0.001:0.16", T=[0.05, 0.3, 0.6])
    events = branches[branches["event"].notna() & (branches["m"] > 0)]
    print(events[["T", "event", "alpha", "m"]].to_string(index=False))
