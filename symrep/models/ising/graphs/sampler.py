"""Equilibrium samples of P(s) ~ exp(sum over edges of J s s' + sum over nodes of h s).

64 chains run side by side, one in each bit of a word. A step is a heat-bath sweep, which copes with
frustration, and a Swendsen-Wang cluster flip, which turns hubs and strongly coupled groups. The number of
steps between kept samples is measured on the graph itself. A set bit is a spin of -1, and `counter` is the
position in the sequence of random words.
"""

import math
from dataclasses import replace

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.ising.graphs.families import Graph
from symrep.native.jit import FAST, jit
from symrep.numeric.elementary import exp

CHAINS = 64
AUTOCORRELATION = 0.01  # allowed between a chain's successive samples
LONGEST_GAP = 256
_PILOT_ROUNDS = 6
_MEASURABLE = 0.3  # an autocorrelation that a pilot run tells from noise, even as the largest of thousands
_NONE, _ONE = np.uint64(0), np.uint64(1)


def sample(graph: Graph, M: int, rng: np.random.Generator) -> np.ndarray:
    """M samples as an int8 array of +-1, with a row for each node."""
    chains = Chains(graph, rng)
    words = chains.run(-(-M // CHAINS), chains.gap)
    return 1 - 2 * np.unpackbits(words.view(np.uint8), axis=1, count=M, bitorder="little").view(np.int8)


def sample_in_fields(graph: Graph, fields: np.ndarray, M: int, rng: np.random.Generator) -> np.ndarray:
    """Likewise, in these fields in place of the graph's own."""
    return sample(replace(graph, fields=fields), M, rng)


class Chains:
    """Chains in equilibrium, whose states are as good as independent `gap` steps apart."""

    def __init__(self, graph: Graph, rng: np.random.Generator) -> None:
        self._has_ghost = graph.fields is not None
        graph = graph.with_ghost() if self._has_ghost else graph
        self._graph, self._adjacency, self._rng = graph, graph.adjacency(), rng
        self._spins = rng.integers(2**64, size=graph.size, dtype=np.uint64)
        self.gap = self._decorrelation_steps()
        self._run(1, self.gap)

    def run(self, rounds: int, gap: int) -> np.ndarray:
        """The words of all nodes after each `gap` steps, with a column for each round."""
        kept = self._run(rounds, gap)
        return kept[:-1] ^ kept[-1] if self._has_ghost else kept  # in the gauge where the ghost is +1

    def _run(self, rounds: int, gap: int) -> np.ndarray:
        kept = np.empty((self._graph.size, rounds), np.uint64)
        _run(*self._adjacency, self._spins, gap, self._rng.integers(2**64, dtype=np.uint64), kept)
        return kept

    def _decorrelation_steps(self) -> int:
        """Widen the gap until the slowest observable has visibly decayed, and extrapolate that to AUTOCORRELATION."""
        gap, edges, weights = 1, self._graph.edges, self._graph.weights
        while gap <= LONGEST_GAP:
            self._run(2, gap)
            slowest = _autocorrelation(edges, weights, self._run(_PILOT_ROUNDS + 1, gap))
            if slowest < _MEASURABLE:
                return math.ceil(gap * math.log(AUTOCORRELATION) / math.log(max(slowest, AUTOCORRELATION)))
            gap *= 2
        raise UnsolvedError(
            f"the sampler still remembers its state after {LONGEST_GAP} steps (autocorrelation "
            f"{slowest:.2f}): the couplings are too strong and frustrated to draw independent samples"
        )


@jit(fastmath=FAST)
def _autocorrelation(edges: np.ndarray, weights: np.ndarray, kept: np.ndarray) -> float:
    """The largest correlation between successive rounds, of the energy or of any one edge's product s s'.

    Single spins would tell nothing: a cluster flip forgets them at once, and no fit sees their common sign.
    """
    count = CHAINS * kept.shape[1]
    energy, product = np.zeros(count), np.empty(count)
    largest = 0.0
    for e in range(len(edges)):
        for r in range(kept.shape[1]):
            word = kept[edges[e, 0], r] ^ kept[edges[e, 1], r]
            for chain in range(CHAINS):
                product[r * CHAINS + chain] = _sign(word, chain)
        for k in range(count):
            energy[k] += weights[e] * product[k]
        largest = max(largest, _lag_correlation(product, 0.2))
    return max(largest, _lag_correlation(energy, 1e-12))


@jit(fastmath=FAST)
def _lag_correlation(series: np.ndarray, least_variance: float) -> float:
    """Between successive rounds. The floor on the variance mutes the noise of what hardly ever changes."""
    mean = series.sum() / len(series)
    variance = covariance = 0.0
    for k in range(len(series) - CHAINS):
        variance += (series[k] - mean) ** 2
        covariance += (series[k] - mean) * (series[k + CHAINS] - mean)
    return covariance / max(variance, least_variance * len(series))


@jit
def _run(
    starts: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    spins: np.ndarray,
    gap: int,
    counter: np.uint64,
    kept: np.ndarray,
) -> None:
    chances = np.empty(len(weights), np.uint64)  # of a satisfied edge becoming a bond, as binary fractions
    for k in range(len(weights)):
        chances[k] = np.uint64(min(-math.expm1(-2 * abs(weights[k])), 1 - 2.0**-53) * 2.0**64)
    for r in range(kept.shape[1]):
        for _ in range(gap):
            counter = _heat_bath(starts, neighbours, weights, spins, counter)
            counter = _flip_clusters(starts, neighbours, weights, chances, spins, counter)
        for i in range(len(spins)):
            kept[i, r] = spins[i]


@jit(fastmath=FAST)
def _heat_bath(
    starts: np.ndarray, neighbours: np.ndarray, weights: np.ndarray, spins: np.ndarray, counter: np.uint64
) -> np.uint64:
    field = np.zeros(CHAINS)
    for i in range(len(spins)):
        for k in range(starts[i], starts[i + 1]):
            word, weight = spins[neighbours[k]], weights[k]
            for chain in range(len(field)):
                field[chain] += weight * _sign(word, chain)
        word = _NONE
        for chain in range(len(field)):
            uniform = np.int64(_random(counter + np.uint64(chain)) >> np.uint64(11)) * 2.0**-53
            word |= np.uint64(uniform * (1 + exp(2 * field[chain])) < 1) << np.uint64(chain)
            field[chain] = 0.0
        spins[i] = word
        counter += np.uint64(CHAINS)
    return counter


@jit
def _flip_clusters(
    starts: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    chances: np.ndarray,
    spins: np.ndarray,
    counter: np.uint64,
) -> np.uint64:
    """The Swendsen-Wang step."""
    size = len(spins)
    bonds = np.empty(len(neighbours), np.uint64)
    for i in range(size):
        for k in range(starts[i], starts[i + 1]):
            j = neighbours[k]
            satisfied = spins[i] ^ spins[j] if weights[k] < 0 else ~(spins[i] ^ spins[j])
            # Both ends of an edge read the same stretch of random words.
            stretch = counter + np.uint64(64 * (min(i, j) * size + max(i, j)))
            bonds[k] = _keep_bits(satisfied, chances[k], stretch)
    counter += np.uint64(64 * size * size)
    # Flood from each node in turn, in those chains in which no earlier flood has reached it.
    reached, waiting = np.zeros(size, np.uint64), np.zeros(size, np.uint64)
    queue = np.empty(size + 1, np.int64)
    for root in range(size):
        flip = _random(counter + np.uint64(root))
        waiting[root], reached[root] = ~reached[root], ~_NONE
        queue[0], head, tail = root, 0, 1
        while head != tail:
            i = queue[head]
            head = head + 1 if head < size else 0
            chains, waiting[i] = waiting[i], _NONE
            spins[i] ^= chains & flip
            for k in range(starts[i], starts[i + 1]):
                j = neighbours[k]
                new = chains & bonds[k] & ~reached[j]
                queue[tail] = j
                tail += (new != _NONE) & (waiting[j] == _NONE)
                tail = tail if tail <= size else 0
                waiting[j] |= new
                reached[j] |= new
    return counter + np.uint64(size)


@jit(inline="always")
def _keep_bits(word: np.uint64, chance: np.uint64, counter: np.uint64) -> np.uint64:
    """Keep each set bit with the given chance, by comparing it digit by digit with a uniform number."""
    kept = _NONE
    for digit in range(64):
        differs = word & _random(counter + np.uint64(digit))
        kept |= differs * ((chance >> np.uint64(63 - digit)) & _ONE)
        word ^= differs
        if digit >= 7 and word == _NONE:
            break
    return kept


@jit(inline="always")
def _random(counter: np.uint64) -> np.uint64:
    """The word at this position of the SplitMix64 sequence."""
    z = counter * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@jit(inline="always")
def _sign(word: np.uint64, chain: int) -> float:
    return -1.0 if (word >> np.uint64(chain)) & _ONE else 1.0
