"""The sites of a large random regular graph: a tree, and the few loops that pass through a node.

Two neighbours of a node are joined, away from it, by a Poisson number of paths of each length r, with mean
(d - 1)^(r + 1) / (N d). Each path couples them as one edge with tanh J = +-t^r would.
"""

import math

import numpy as np

from symrep.models.ising.finite.sites import NEAR, Sites

_SHELLS = 3  # beyond these, all spins share one
_SHORT_PATHS = 4  # longer ones are many and weak: only their mean and variance matter
_LONGEST_PATH = 200


def loop_couplings(
    N: float, d: int, t: float, signs: str, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Draws of the (d, d) matrix of correlations that the neighbours would have without the node."""
    shape = (count, d * (d - 1) // 2)
    plus = 0.5 if signs == "random" else 1.0
    coupling = np.zeros(shape)
    for r in range(1, _SHORT_PATHS + 1):
        expected = (d - 1) ** (r + 1) / (N * d)
        net = rng.poisson(plus * expected, shape) - rng.poisson((1 - plus) * expected, shape)
        coupling += math.atanh(t**r) * (np.clip(net, -1, 1) if r == 1 else net)
    long = np.arange(_SHORT_PATHS + 1, _LONGEST_PATH)
    share = (d - 1) / (N * d) * np.exp(-(long**2) / (2 * N))  # a long path must avoid itself
    coupling += math.sqrt(share @ ((d - 1) * t * t) ** long) * rng.standard_normal(shape)
    if signs != "random":
        coupling += share @ ((d - 1) * t) ** long
    matrix = np.zeros((count, d, d))
    matrix[:, *np.triu_indices(d, 1)] = np.tanh(coupling)
    return matrix + matrix.swapaxes(1, 2)


def regular_sites(N: float, d: int, K0: float, loops: np.ndarray, shells: np.ndarray) -> Sites:
    """A site for each matrix in `loops`. Their effects add, which is exact for one loop."""
    t, count = math.tanh(K0), len(loops)
    shift = loops * (1 - t * t) / (1 + loops * t * t)
    mean = t + t * shift.sum(axis=2)
    second = mean[:, :, None] * mean[:, None] + shift * (1 - t * t) / (1 + loops * t * t)
    second[:, *np.diag_indices(d)] = 1.0
    regression, residual = _near_tree(_near_count(N, d), d, t)
    counts, biases, variances = shells.T
    return Sites(
        np.zeros(count, int),
        np.arange(count),
        np.zeros((count, d), int),
        np.full((count, d), K0),
        mean,
        second,
        regression[None],
        residual[None],
        counts[None],
        biases[None],
        variances[None],
        np.full((1, d), max(counts @ (biases**2 / variances), 0) / d),
        np.array([_crowding(N, d, t)]),
    )


def tree_shells(N: float, d: int, t: float) -> np.ndarray:
    """Rows of (count, bias, variance) for the spins that are not near. At distance r the bias is t^(r - 1)."""
    _, far = _levels(N, d)
    counts = np.append(far, max(N - 1 - d - _near_count(N, d) - far.sum(), 0))
    squares = np.append(t ** (2 * np.arange(1, len(far) + 1)), 0.0)[counts > 0]
    counts = counts[counts > 0]
    shell = np.minimum(np.arange(len(counts)), _SHELLS)
    squares, counts = np.bincount(shell, counts * squares), np.bincount(shell, counts)
    return np.stack([counts, np.sqrt(squares / counts), 1 - squares / counts], axis=1)


def partners(N: float, d: int, t: float) -> np.ndarray:
    """Two rows: how many spins lie at each of the first few distances, and their correlation."""
    counts = np.append(d, _levels(N, d)[0][:4])
    return np.array([counts, t ** np.arange(1, len(counts) + 1)])


def _levels(N: float, d: int) -> tuple[np.ndarray, np.ndarray]:
    """How many spins lie at distance 2, 3, ..., and how many of them are far."""
    with np.errstate(over="ignore"):
        reached = np.minimum(np.cumsum(d * (d - 1.0) ** np.arange(1, _LONGEST_PATH)), N - 1 - d)
    spins, far = np.diff(reached, prepend=0), np.diff(np.maximum(reached - _near_count(N, d), 0), prepend=0)
    return spins[spins > 0], far[spins > 0]


def _crowding(N: float, d: int, t: float) -> float:
    """Each spin adds independent noise of variance 1 - t^2, which all those beyond it inherit."""
    spins, far = _levels(N, d)
    depth = np.arange(1, len(far) + 1)
    inherited = np.triu(t ** np.abs(depth - depth[:, None])) @ (far * t**depth)
    together = (1 - t * t) * (inherited**2 / spins).sum()
    return max(together / (far @ (t ** (2 * depth) * (1 - t ** (2 * depth))) + 1e-300), 1.0)


def ring_shells(length: int, sign: int, t: float) -> np.ndarray:
    """How a loop through the node changes `tree_shells`: its spins hear from two neighbours, not from one."""

    def correlation(steps: np.ndarray | int) -> np.ndarray:
        return np.asarray(t**steps + sign * t ** (length - steps)) / (1 + sign * t**length)

    place = np.arange(2, length - 1)
    with_neighbours = np.stack([correlation(place - 1), sign * correlation(length - 1 - place)], axis=1)
    between = float(correlation(2))
    regression = with_neighbours @ np.linalg.inv([[1.0, between], [between, 1.0]])
    biases, variances = np.abs(regression.sum(axis=1)), 1 - (regression * with_neighbours).sum(axis=1)
    alone = t ** np.concatenate([place - 1, length - 1 - place])
    ones = np.ones(len(place))
    # Each takes the place of a spin on either branch, which leaves one more that is unrelated.
    added = np.stack([ones, biases, variances], axis=1)
    removed = np.stack([-np.tile(ones, 2), alone, 1 - alone**2], axis=1)
    return np.concatenate([added, removed, [[len(place), 0.0, 1.0]]])


def square_shells(N: float, d: int, t: float, signs: str) -> np.ndarray:
    """The mean change that loops of four make. Longer ones change the spins' biases little."""
    choices = (1, -1) if signs == "random" else (1,)
    squares = min((d - 1) ** 4 / N, d * (d - 1), N - 1 - d) / (2 * len(choices))  # each takes two spins
    shells = np.concatenate([ring_shells(4, sign, t) for sign in choices]) * [squares, 1, 1]
    kinds, which = np.unique(shells[:, 1:].round(12), axis=0, return_inverse=True)
    return np.column_stack([np.bincount(which.ravel(), shells[:, 0]), kinds])


def _near_count(N: float, d: int) -> int:
    return int(min(NEAR, N - 1 - d)) if d > 1 else 0


def _near_tree(count: int, d: int, t: float) -> tuple[np.ndarray, np.ndarray]:
    """The first spins beyond the neighbours, shell by shell, with the branches taking turns."""
    parents: list[int] = []
    level = list(range(d))
    while len(parents) < count:
        first = d + len(parents)
        parents += (level * min(d - 1, count))[:count]
        level = list(range(first, d + len(parents)))
    regression, residual = np.eye(d + count, d), np.zeros((d + count, d + count))
    for spin, parent in enumerate(parents[:count], d):
        regression[spin] = t * regression[parent]
        residual[spin] = residual[:, spin] = t * residual[parent]
        residual[spin, spin] = 1 - t * t * (1 - residual[parent, parent])
    return regression[d:].copy(), residual[d:, d:].copy()
