"""The exact Cox theory by hand, in NumPy and SciPy, for an elastic net with uncorrelated covariates.

A root search in log (w, v, u2), with Breslow's equation solved by Newton's method inside it. Time is
x = log Lambda0(t), on 160 Gauss-Legendre nodes, and the predictor is on 100 even ones.
"""

import numpy as np
from numpy.polynomial import legendre
from scipy import optimize, special

PANELS, ORDER, PREDICTORS = 20, 8, 100


def normal(x: np.ndarray) -> np.ndarray:
    return np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)


def time_rule(S: float, end: float) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Edges, nodes, weights, and the matrix that integrates from the first edge to each node."""
    scan, y = np.linspace(min(end, 0) - 26 - S**2 / 2, min(end, 3.5 + 7 * S), 600), np.linspace(-10, 10, 201)
    fall = -np.log(np.exp(-np.exp(np.add.outer(scan, S * y))) @ normal(y) / 10)
    scan, fall = scan[fall < 25], fall[fall < 25]
    effort = np.arcsinh((scan - min(end, 0.5)) / 3) + 0.06 * scan + 0.08 * fall
    edges = np.interp(np.linspace(effort[0], effort[-1], PANELS + 1), effort, scan)

    nodes, weights = legendre.leggauss(ORDER)
    series = np.linalg.inv(legendre.legvander(nodes, ORDER - 1))
    within = legendre.legval(nodes, legendre.legint(series, lbnd=-1)).T
    half = np.diff(edges)[:, None] / 2
    x, dx = (edges[:-1, None] + half * (1 + nodes)).ravel(), (half * weights).ravel()
    panel = np.repeat(np.arange(PANELS), ORDER)
    return edges, x, dx, (panel[:, None] > panel) * dx + np.kron(np.diagflat(half), within)


def overlaps(m: float, g: float, f: float, S: float, eta: float, lam: float, sparsity: float) -> np.ndarray:
    shares, width = np.array([sparsity, 1 - sparsity]), np.sqrt([(m * S) ** 2 / sparsity - f, -f])
    kept, stiffness = 2 * special.ndtr(-lam / width), g + 2 * eta
    square = shares @ ((width**2 + lam**2) * kept - 2 * lam * width * normal(lam / width))
    along = m * S * kept[0]
    return np.array([along, np.sqrt(square - along**2), shares @ kept]) / stiffness


def exact(
    zeta: float,
    S: float,
    eta: float,
    lam: float = 0,
    sparsity: float = 1,
    t_max: float = np.inf,
    t_end: float = np.inf,
) -> np.ndarray:
    """w, v and u2."""
    edges, nodes, dx, before = time_rule(S, np.log(min(t_max, t_end)))
    x, mass = np.append(nodes, edges[-1]), np.append(dx, 1)[:, None]  # the last row holds the survivors
    after, cumulative = np.column_stack([dx - before, np.ones(len(dx))]), np.vstack([before, dx])
    cumulative[:, 0] += np.exp(edges[0] - nodes[0])

    y0 = np.linspace(-10, 10, 2 * PREDICTORS)
    hazard, lost = np.exp(np.add.outer(x, S * y0)), np.exp(x)[:, None] / t_max
    law = np.array([lost + 0 * hazard, (1 - lost) * hazard])  # by event, x and y0
    law[0, -1], law[1, -1] = max(1 - lost[-1, 0], 0), 0
    law *= np.exp(-hazard) * normal(y0) * (y0[1] - y0[0])
    deaths, event = law[1, :-1].sum(axis=1), np.arange(2.0)[:, None, None]
    log_hazard = np.log(cumulative @ (deaths / (after @ law.sum(axis=(0, 2)))))

    def mismatch(logs: np.ndarray) -> np.ndarray:
        w, v, u2 = np.exp(logs)
        spread = np.hypot(w, v)
        h = spread * np.linspace(-9, 8 + min(spread, 4), PREDICTORS)
        given = normal((h - w * y0[:, None]) / v) * (h[1] - h[0]) / v
        joint = law @ given
        for _ in range(60):
            W = special.wrightomega(np.log(u2) + u2 * event + log_hazard[:, None] + h)
            risk = joint * W * (np.exp(-log_hazard) / u2)[:, None]
            at_risk = after @ risk.sum(axis=(0, 2))
            breslow = cumulative @ (deaths / at_risk)
            gap = log_hazard - np.log(breslow)
            if np.abs(gap).max() < 1e-12:
                break
            easing = after * (risk * W / (1 + W)).sum(axis=(0, 2))
            step = np.linalg.solve(
                np.eye(len(x)) - cumulative * (deaths / at_risk**2) @ easing / breslow[:, None], gap
            )
            log_hazard[:] -= step / max(1, np.abs(step).max() / (3 + u2))
        r, joint = W / u2 - event, joint * mass
        g, f = np.sum(joint * W / (1 + W)) / (zeta * u2), -np.sum(joint * r * r) / zeta
        m = (g * w - np.sum((law * y0) @ given * mass * r) / zeta) / S
        return np.log(overlaps(m, g, f, S, eta, lam, sparsity)) - logs

    logs = np.log([S / 2, 0.5, 0.5])
    for _ in range(8):
        logs += 0.7 * np.clip(mismatch(logs), -1, 1)
    # MINPACK's steps are relative, so the unknowns are kept away from 0.
    found = optimize.root(
        lambda shifted: mismatch(shifted - 10), logs + 10, options={"xtol": 1e-12, "factor": 0.02}
    )
    return np.exp(found.x - 10)
