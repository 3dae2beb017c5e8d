"""Parisi's free energy of the spin models, derived by hand and summed on a grid. It shares nothing with symrep."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import optimize, special


def _nothing(x):
    return 0 * x


def cascade(log_weight, levels, blocks, nodes):
    """E_0 L_0, where L_{l-1} = log E_l exp(x_l L_l)/x_l and L_K is `log_weight` of the field."""
    z = np.linspace(-9, 9, nodes)
    log_density = special.log_softmax(-(z**2) / 2)
    field = np.zeros(())
    for gap in np.diff([0, *levels]):
        field = field[..., None] + np.sqrt(max(gap, 0)) * z
    log = log_weight(field)
    for x in reversed(blocks):
        log = special.logsumexp(x * log + log_density, axis=-1) / x
    return log @ np.exp(log_density)


def smoothed(energy, beta):
    """The log weight of one pattern, from its field's centre and variance."""
    z = np.linspace(-9, 9, 61)
    log_density = special.log_softmax(-(z**2) / 2)
    return lambda field, variance: special.logsumexp(
        log_density - beta * energy(field[..., None] + np.sqrt(variance) * z), axis=-1
    )


def parabola(stiffness):
    """That for exp(-stiffness u**2/2)."""
    return lambda w, v: -stiffness * w**2 / (2 + 2 * stiffness * v) - np.log1p(stiffness * v) / 2


def step(kappa, cost=np.inf):
    """That for a weight of exp(-cost) below kappa."""
    return lambda w, v: np.logaddexp(-cost, np.log(-np.expm1(-cost)) + special.log_ndtr((w - kappa) / v**0.5))


class Functional(NamedTuple):
    beta: float
    couplings: Callable = _nothing
    alpha: float = 0.0
    pattern: Callable | None = None
    signal: Callable = _nothing
    h: float = 0.0
    is_spherical: bool = False
    nodes: int = 161

    def __call__(self, values):
        """The free energy at a record's overlaps, block sizes, magnetisation and conjugates."""
        steps, beta, m = sum(f"x{k}" in values for k in (1, 2)), self.beta, values["m"]
        suffixes = range(steps + 1) if steps else [""]
        q, x = np.array([values[f"q{k}"] for k in suffixes]), [values[f"x{k + 1}"] for k in range(steps)]
        shares = np.diff([0, *x, 1])
        total = beta**2 / 2 * (self.couplings(1.0) - shares @ self.couplings(q))
        total += beta * (self.h * m - self.signal(m))
        if self.pattern:
            total += self.alpha * cascade(lambda w: self.pattern(w, 1 - q[-1]), q, x, self.nodes)
        if self.is_spherical:
            eigenvalues = np.cumsum([1 - q[-1], *(np.diff(q) * x)[::-1]])[::-1]
            volume = np.log(eigenvalues[-1]) + (q[0] - m**2) / eigenvalues[0]
            return -(total + (volume - np.sum(np.diff(np.log(eigenvalues)) / x)) / 2) / beta
        qh, mh = np.array([values[f"qh{k}"] for k in suffixes]), values["mh"] + beta * self.h
        spin = cascade(lambda field: np.logaddexp(field + mh, -field - mh), qh, x, self.nodes)
        return -(total + (shares @ (q * qh) - qh[-1]) / 2 - mh * m + spin) / beta

    def slopes(self, record):
        """In each unknown that is not at the edge of its range."""
        names = [x for x in record if x.rstrip("012") in ("q", "qh", "x", "m", "mh") and record[x]]
        return {x: _slope(lambda value, x=x: self(record | {x: value}), record[x]) for x in names}

    def replicon(self, record):
        """de Almeida and Thouless's product, for a symmetric solution."""
        q, rows = (
            record["q"],
            self.beta**2 * _slope(lambda x: _slope(self.couplings, x, 1e-3), record["q"], 1e-3),
        )

        def curvature(w):
            return np.diff([self.pattern(w + d, 1 - q) for d in (-1e-3, 0, 1e-3)], 2, axis=0)[0] / 1e-6

        if self.pattern:
            rows += self.alpha * cascade(lambda w: curvature(w) ** 2, [q], [], self.nodes)
        if self.is_spherical:
            return rows * (1 - q) ** 2
        mh = record["mh"] + self.beta * self.h
        return rows * cascade(lambda field: np.cosh(field + mh) ** -4, [record["qh"]], [], self.nodes)

    def greatest(self, steps, starts=6):
        """Over ordered overlaps and blocks, by a direct search. For couplings and a field alone."""

        def loss(angles):
            q, x = (np.cumprod(np.sin(part) ** 2)[::-1] for part in np.split(angles, [steps + 1]))
            q, x = q * (1 - 1e-9), x + 1e-6
            values = {f"q{k}": q[k] for k in range(steps + 1)} | {f"x{k + 1}": x[k] for k in range(steps)}
            values |= {
                f"qh{k}": self.beta**2 * self.couplings(q[k] + 1e-30j).imag * 1e30 for k in range(steps + 1)
            }
            response = 1 - np.diff([0, *x, 1]) @ q
            return -self(values | {"m": self.is_spherical * self.beta * self.h * response, "mh": 0.0})

        rng = np.random.default_rng(0)
        return -min(optimize.minimize(loss, rng.uniform(0.3, 1.4, 2 * steps + 1)).fun for _ in range(starts))


def _slope(function, x, step=1e-6):
    return (function(x + step) - function(x - step)) / (2 * step)
