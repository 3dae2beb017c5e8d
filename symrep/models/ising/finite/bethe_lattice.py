"""A node of a large random regular graph, in closed form: the Bethe lattice, and a few loops through the node.

Two neighbours of a node are joined, away from it, by a Poisson number of paths of each length r, with mean
(d - 1)^(r + 1) / (N d). Each path couples them as one edge with tanh J = +-t^r would, where t = tanh K0.
"""

import math

import numpy as np

from symrep.models.ising.finite.node_statistics import NEAR, NodeStatistics, Shells

_SHELLS = 3  # distances at which the bulk has a shell of its own; all beyond share one
_SHORT_PATHS = 4  # longer ones are many and weak: only their mean and variance matter
_LONGEST_PATH = 200
LOOP_SIGNS = {"random": (1, -1), "uniform": (1,)}  # the equally likely products of the signs around a loop


def cavity_correlations(
    N: float, d: int, t: float, signs: str, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Draws of the (d, d) matrix of correlations that loops give the neighbours when the node is removed."""
    shape = (count, d * (d - 1) // 2)
    plus = 1 / len(LOOP_SIGNS[signs])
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


def nodes_with_loops(N: float, d: int, K0: float, cavity: np.ndarray, bulk: Shells) -> NodeStatistics:
    """A node for each matrix of `cavity` correlations. The loops' effects add, which is exact for one loop."""
    t, count = math.tanh(K0), len(cavity)
    shift = cavity * (1 - t * t) / (1 + cavity * t * t)
    mean = t + t * shift.sum(axis=2)
    products = mean[:, :, None] * mean[:, None] + shift * (1 - t * t) / (1 + cavity * t * t)
    products[:, *np.diag_indices(d)] = 1.0
    loading = np.full(d, max(bulk.counts @ (bulk.biases**2 / bulk.variances), 0) / d)
    own = (np.zeros(count, int), np.arange(count), np.zeros((count, d), int), np.full((count, d), K0))
    shared = (*_near_regression(_near_count(N, d), d, t), *bulk, loading, _inflation(N, d, t))
    return NodeStatistics(*own, mean, products, *(np.array([field]) for field in shared))


def tree_shells(N: float, d: int, t: float) -> Shells:
    """The bulk on a tree. At distance r, the bias is t^(r - 1) and the residual's variance 1 - bias^2."""
    _, bulk = _counts_by_distance(N, d)
    counts = np.append(bulk, max(N - 1 - d - _near_count(N, d) - bulk.sum(), 0))
    squares = np.append(t ** (2 * np.arange(1, len(bulk) + 1)), 0.0)[counts > 0]
    counts = counts[counts > 0]
    shell = np.minimum(np.arange(len(counts)), _SHELLS)
    squares, counts = np.bincount(shell, counts * squares), np.bincount(shell, counts)
    return Shells(counts, np.sqrt(squares / counts), 1 - squares / counts)


def correlation_histogram(N: float, d: int, t: float) -> tuple[np.ndarray, np.ndarray]:
    """How many spins lie at each distance r up to 5 from a spin, and their correlation t^r with it."""
    spins, _ = _counts_by_distance(N, d)
    counts = np.append(d, spins[:4])
    return counts, t ** np.arange(1, len(counts) + 1)


def _counts_by_distance(N: float, d: int) -> tuple[np.ndarray, np.ndarray]:
    """How many spins lie at distance 2, 3, ..., and how many of them belong to the bulk."""
    with np.errstate(over="ignore"):
        reached = np.minimum(np.cumsum(d * (d - 1.0) ** np.arange(1, _LONGEST_PATH)), N - 1 - d)
    spins, bulk = np.diff(reached, prepend=0), np.diff(np.maximum(reached - _near_count(N, d), 0), prepend=0)
    return spins[spins > 0], bulk[spins > 0]


def _inflation(N: float, d: int, t: float) -> float:
    """`bulk_inflation` on a tree. Each spin adds noise of variance 1 - t^2, which all those beyond it inherit."""
    spins, bulk = _counts_by_distance(N, d)
    depth = np.arange(1, len(bulk) + 1)
    inherited = np.triu(t ** np.abs(depth - depth[:, None])) @ (bulk * t**depth)
    joint = (1 - t * t) * (inherited**2 / spins).sum()
    return max(joint / (bulk @ (t ** (2 * depth) * (1 - t ** (2 * depth))) + 1e-300), 1.0)


def loop_shells(length: int, sign: int, t: float) -> Shells:
    """What a loop through the node adds to `tree_shells`: its spins regress on two neighbours, not on one."""

    def correlation(steps: np.ndarray | int) -> np.ndarray:
        return np.asarray(t**steps + sign * t ** (length - steps)) / (1 + sign * t**length)

    place = np.arange(2, length - 1)
    with_neighbours = np.stack([correlation(place - 1), sign * correlation(length - 1 - place)], axis=1)
    between = float(correlation(2))
    regression = with_neighbours @ np.linalg.inv([[1.0, between], [between, 1.0]])
    biases, variances = np.abs(regression.sum(axis=1)), 1 - (regression * with_neighbours).sum(axis=1)
    # Each takes the place of a spin on either branch of the tree, which leaves one more that is unrelated.
    on_tree = t ** np.concatenate([place - 1, length - 1 - place])
    replaced = Shells(-np.ones_like(on_tree), on_tree, 1 - on_tree**2)
    unrelated = Shells(np.full(1, len(place)), np.zeros(1), np.ones(1))
    return Shells(np.ones_like(biases), biases, variances) | replaced | unrelated


def four_loop_shells(N: float, d: int, t: float, signs: str) -> Shells:
    """The mean of `loop_shells` over the loops of length 4. Longer ones change the spins' biases little."""
    loops = min((d - 1) ** 4 / N, d * (d - 1), N - 1 - d) / (2 * len(LOOP_SIGNS[signs]))
    counts, *kind = np.hstack([loop_shells(4, sign, t) for sign in LOOP_SIGNS[signs]])
    kinds, which = np.unique(np.round(kind, 12), axis=1, return_inverse=True)
    return Shells(np.bincount(which.ravel(), loops * counts), *kinds)


def _near_count(N: float, d: int) -> int:
    return int(min(NEAR, N - 1 - d)) if d > 1 else 0


def _near_regression(count: int, d: int, t: float) -> tuple[np.ndarray, np.ndarray]:
    """`regression` and `residual` of the first spins beyond the neighbours, with the branches taking turns."""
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
    return regression[d:], residual[d:, d:]
