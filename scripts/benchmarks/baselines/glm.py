"""Hand-derived NumPy and SciPy solvers of the M-estimator's equations of state, to 1e-8. Rows are (m, q, V)."""

import numpy as np
from scipy import optimize, special


def _curve(residual, alphas, start, order_parameters):
    """Each point starts from the last, in logarithms."""
    x, rows = np.log(start), []
    for alpha in alphas:
        x = optimize.root(residual, x, args=(alpha,), tol=1e-9).x
        rows.append(order_parameters(*np.exp(x)))
    return np.array(rows)


def _hermite(count):
    z, w = np.polynomial.hermite_e.hermegauss(count)
    w = w / w.sum()
    return z[w > 1e-14], w[w > 1e-14]


def _normal(x):
    return np.exp(-x * x / 2) / np.sqrt(2 * np.pi)


def _overlaps(S):
    return lambda a, s, V: (a * S, a * a + s * s, V)


def ridge_logistic(alphas, S, lam):
    """The fitted field is a xi + s z. The proximal map is warm-started on a pruned Gauss-Hermite grid."""
    nodes, w = _hermite(80)
    xi, z = nodes[:, None], nodes[None, :]
    weight = np.outer(w, w) * 2 * special.expit(S * xi)
    u = np.zeros_like(weight)

    def residual(x, alpha):
        nonlocal u
        a, s, V = np.exp(x)
        h = a * xi + s * z
        for _ in range(100):
            miss = special.expit(-u)
            step = np.clip((u - h - V * miss) / (1 + V * miss * (1 - miss)), -2, 2)
            u = u - step
            if abs(step).max() < 1e-7:
                break
        pull = alpha * weight * (u - h) / V
        return [
            (pull * xi).sum() - lam * a,
            (pull * z).sum() * V / s + 1 - lam * V,
            (pull * (u - h)).sum() * V / s**2 - 1,
        ]

    return _curve(residual, alphas, [S, 0.7, 0.7], _overlaps(S))


def ridge_regression(moments, alphas, S, sigma, lam):
    """For a loss of the residual. `moments(sd, V)` gives <M''> and <M'^2> over a Gaussian residual."""

    def residual(x, alpha):
        a, s, V = np.exp(x)
        curvature, square = moments(np.sqrt((S - a) ** 2 + s * s + sigma**2), V)
        stiffness = lam + alpha * curvature
        return (
            np.log([S * alpha * curvature / stiffness, np.sqrt(alpha * square) / stiffness, 1 / stiffness])
            - x
        )

    return _curve(residual, alphas, [S / 2, 0.5, 1.0], _overlaps(S))


def huber_moments(delta):
    def moments(sd, V):
        t = delta * (1 + V) / sd
        outside = special.erfc(t / np.sqrt(2))
        inner = (sd / (1 + V)) ** 2 * (1 - outside - 2 * t * _normal(t))
        return (1 - outside) / (1 + V), inner + delta**2 * outside

    return moments


def log_cosh_moments():
    z = np.linspace(-7.5, 7.5, 121)
    w = _normal(z) * (z[1] - z[0])
    u = np.zeros_like(z)

    def moments(sd, V):
        nonlocal u
        for _ in range(100):
            slope = np.tanh(u)
            step = np.clip((u - sd * z + V * slope) / (1 + V * (1 - slope**2)), -1, 1)
            u = u - step
            if abs(step).max() < 1e-7:
                break
        slope = np.tanh(u)
        return w @ ((1 - slope**2) / (1 + V * (1 - slope**2))), w @ slope**2

    return moments


def lasso(alphas, S, sigma, sparsity, lam):
    """Square loss, in closed form. The unknowns are the mean square error and V."""
    share = np.array([sparsity, 1 - sparsity])

    def overlaps(mse, V, alpha):
        stiffness = alpha / (1 + V)
        sd = np.sqrt(alpha * (mse + sigma**2) / (1 + V) ** 2 + np.array([stiffness**2 * S**2 / sparsity, 0]))
        chosen = special.erfc(lam / sd / np.sqrt(2))
        q = share @ ((sd**2 + lam**2) * chosen - 2 * lam * sd * _normal(lam / sd)) / stiffness**2
        return S**2 * chosen[0], q, share @ chosen / stiffness

    def residual(x, alpha):
        m, q, V = overlaps(*np.exp(x), alpha)
        return np.log([S**2 - 2 * m + q, V]) - x

    pairs = _curve(residual, alphas, [0.1, 0.5], lambda *pair: pair)
    return np.array([overlaps(*pair, alpha) for pair, alpha in zip(pairs, alphas, strict=True)])


def bayes_probit(alphas, S, sigma):
    """The posterior mean's error under a Gaussian prior. The field is scaled to where its integrand lies."""
    z, w = _hermite(60)

    def residual(x, alpha):
        qh = np.exp(x[0])
        mse = S**2 / (1 + qh * S**2)
        total, v = S**2 + sigma**2, mse + sigma**2
        t = z * np.sqrt((S**2 - mse) / total)
        return [
            np.log(alpha * 2 * (w @ (1 / special.erfcx(t / np.sqrt(2)))) / (np.pi * np.sqrt(v * total) * qh))
        ]

    return _curve(residual, alphas, [1.0], lambda qh: (S**2 / (1 + qh * S**2),))
