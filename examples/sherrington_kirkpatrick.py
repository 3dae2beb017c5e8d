"""The Sherrington-Kirkpatrick spin glass at inverse temperature beta in a field h.

    symrep solve examples/sherrington_kirkpatrick.py beta=0.5:3:6 h=0.1

The replica-symmetric solution holds while `stability` < 1 (above the de Almeida-Thouless line).
"""

import sympy as sp

from symrep import Average, Model

q = sp.Symbol("q", nonnegative=True)  # the overlap of two replicas; 0 in the paramagnet
beta = sp.Symbol("beta", positive=True)
h, z = sp.symbols("h z", real=True)

field = beta * (sp.sqrt(q) * z + h)
log_partition = Average(sp.log(2 * sp.cosh(field)), z)
free_energy = -beta * (1 - q) ** 2 / 4 - log_partition / beta

model = Model(
    free_energy,
    unknowns={q: 0.5},
    observables={
        "magnetisation": Average(sp.tanh(field), z),
        "entropy": log_partition - Average(field * sp.tanh(field), z) - (beta * (1 - q)) ** 2 / 4,
        "stability": beta**2 * Average((1 - sp.tanh(field) ** 2) ** 2, z),
    },
)

if __name__ == "__main__":
    curve = model.sweep(beta=[0.5, 1.5, 2, 5, 20], h=0)
    print(curve[["beta", "q", "free_energy", "entropy", "stability"]].to_string(index=False))
    print("The entropy falls to -1/(2 pi) = -0.159 at zero temperature: replica symmetry is broken.")
