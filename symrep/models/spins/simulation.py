"""One sample of N Ising spins, brought to equilibrium by parallel tempering and measured."""

import itertools
import math
from collections.abc import Mapping

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.models.spins import tempering
from symrep.models.spins.tempering import ENERGY, MAGNETISATION, OVERLAP, Sample, Walkers
from symrep.models.spins.terms import Hamiltonian
from symrep.numeric.rows import Rows, apply

HIGHEST_DEGREE = 3
_FIRST_SWEEPS, _BLOCKS = 64, 8
_MOST_WORK = 3e11  # multiplications for one sample, which is a few minutes
_NO_PATTERNS = Rows(0, np.empty(0), np.empty(0), 1, 1)


def check(H: Hamiltonian, point: Mapping[str, float]) -> None:
    """Refuse what cannot be simulated."""
    if H.is_spherical:
        raise InputError("the simulator is for Ising spins, not spherical ones")
    if math.isinf(point["beta"]):
        raise InputError("the simulator needs a finite beta")
    if H.patterns.facts["is_hard"]:
        raise InputError(
            "tempering cannot cross a hard constraint: give a violation a finite energy in place of oo"
        )
    if (degree := H.couplings.facts["degree"]) is None or degree > HIGHEST_DEGREE:
        raise InputError(
            f"the simulator takes couplings that are a polynomial of degree {HIGHEST_DEGREE} at most"
        )
    if H.patterns and not pattern_count(point):
        raise InputError("alpha N rounds to no pattern at all: raise N")


def pattern_count(point: Mapping[str, float]) -> int:
    return round(point.get("alpha", 0.0) * point["N"])


def memory(H: Hamiltonian, point: Mapping[str, float]) -> float:
    count = point["N"]
    return 8.0 * (3 * count ** H.couplings.facts["degree"] + (count + pattern_count(point)) * (count + 400))


def draw(H: Hamiltonian, point: Mapping[str, float], rng: np.random.Generator) -> Sample:
    """The couplings are sums over all tuples of spins, which gives exactly the stated covariance.

    A tuple that repeats a spin is a coupling among fewer. The constant that is left has the mean 0, and is dropped.
    """
    count = int(point["N"])
    _, linear, quadratic, cubic = np.pad(H.variances(point), (0, HIGHEST_DEGREE))[: HIGHEST_DEGREE + 1]
    up = np.arange(count + 1)
    low, high = H.site.evaluate(point, np.array([-1.0, 1.0]))
    by_count = count * H.signal.evaluate(point, 2 * up / count - 1) + up * high + (count - up) * low
    if not np.isfinite(by_count).all():
        raise InputError(f"the signal {H.signal.text} needs a value at every m from -1 to 1 to be simulated")
    return Sample(
        math.sqrt(linear + cubic * (3 * count - 2) / count**2) * rng.standard_normal(count),
        _symmetric(rng, count, 2, 2 * quadratic / count),
        _symmetric(rng, count, 3, 6 * cubic / count**2),
        rng.standard_normal((count, pattern_count(point))) / math.sqrt(count),
        H.patterns.bind(point) if H.patterns else _NO_PATTERNS,
        by_count,
    )


def _symmetric(rng: np.random.Generator, count: int, order: int, variance: float) -> np.ndarray:
    if not variance:
        return np.empty((0,) * order)
    plain = rng.standard_normal((count,) * order)
    total = sum(
        (plain.transpose(axes) for axes in itertools.permutations(range(order))), np.zeros_like(plain)
    )
    for a, b in itertools.combinations(list[np.ndarray](np.indices(plain.shape, sparse=True)), 2):
        total *= a != b
    return total * math.sqrt(variance / math.factorial(order))


def walkers_at(sample: Sample, spins: np.ndarray) -> Walkers:
    """A walker for each row of spins. The first half are one ladder."""
    of_pairs = spins @ sample.pairs if sample.pairs.size else np.zeros_like(spins)
    of_triples = np.einsum("ijw,wj->wi", sample.triples @ spins.T, spins) / 2 if sample.triples.size else 0.0
    fields = spins @ sample.patterns
    of_patterns = apply(sample.pattern_energy, fields)[0].sum(axis=1) if fields.size else np.zeros(len(spins))
    energies = (spins * (sample.fields + of_pairs / 2 + of_triples / 3)).sum(axis=1)
    energies += of_patterns + sample.by_count[(spins > 0).sum(axis=1)]
    rungs, marks = np.arange(len(spins)).reshape(2, -1), np.zeros(len(spins), dtype=np.int64)
    return Walkers(spins, sample.fields + of_pairs + of_triples, fields, of_patterns, energies, rungs, marks)


def ladder(sample: Sample, beta: float, rng: np.random.Generator) -> np.ndarray:
    """From 0 to beta, in steps over which the energy moves by about its own spread.

    That falls as 1/beta when it is cold.
    """
    count = len(sample.fields)
    spread = walkers_at(sample, rng.choice([-1.0, 1.0], (64, count))).energies.std() / math.sqrt(count)
    scale = math.hypot(spread, np.ptp(sample.by_count) / count, 1e-3 / beta)
    reach = math.asinh(beta * scale)
    return np.sinh(np.linspace(0, reach, 2 + math.ceil(reach * math.sqrt(count)))) / scale


def equilibrium_series(sample: Sample, beta: float, rng: np.random.Generator) -> np.ndarray:
    """Measurements by sweep and by ladder, from a run that begins once equilibrium has been seen.

    One ladder starts with all spins up and the other at random. Runs double in length until the walkers have made a
    round trip each, on average, and the energy agrees between the two ladders and with the run before.
    """
    count, betas = len(sample.fields), ladder(sample, beta, rng)
    walkers = walkers_at(
        sample, np.vstack([np.ones((len(betas), count)), rng.choice([-1.0, 1.0], (len(betas), count))])
    )
    work = (
        len(walkers.spins)
        * count
        * (50 + len(sample.pairs) + len(sample.triples) ** 2 + 10 * sample.patterns.shape[1])
    )

    def run(sweeps: int) -> tuple[np.ndarray, int]:
        series = np.empty((sweeps, 2, 3))
        stretch = 2 * max(1, int(2e8 / work))  # compiled code cannot be interrupted
        return series, sum(
            tempering.run(sample, walkers, betas, rng, series[k : k + stretch])
            for k in range(0, sweeps, stretch)
        )

    sweeps, before = _FIRST_SWEEPS, None
    while 3 * sweeps * work < _MOST_WORK:
        series, trips = run(sweeps)
        blocks = series[:, :, ENERGY].reshape(_BLOCKS, -1, 2).mean(axis=1)
        if (
            before is not None
            and trips >= len(walkers.spins)
            and _agree(*blocks.T)
            and _agree(blocks, before)
        ):
            return run(sweeps)[0]
        sweeps, before = 2 * sweeps, blocks
    raise UnsolvedError(
        f"the spins did not reach equilibrium within {sweeps - _FIRST_SWEEPS} sweeps: lower N or beta"
    )


def _agree(first: np.ndarray, second: np.ndarray) -> bool:
    error = math.sqrt(sum(x.var(ddof=1) / x.size for x in (first, second)))
    return bool(abs(first.mean() - second.mean()) <= 3 * error + 1e-9)


def trial(H: Hamiltonian, point: Mapping[str, float], rng: np.random.Generator) -> dict[str, float]:
    """Where reversing all spins is a symmetry, the sizes of m and q are measured, as the theory picks one of
    the two states.
    """
    check(H, point)
    sample = draw(H, point, rng)
    series = equilibrium_series(sample, point["beta"], rng)
    fields = np.linspace(0, 4, 9)
    has_no_side = np.allclose(sample.by_count, sample.by_count[::-1])
    is_even = (
        has_no_side
        and not sample.fields.any()
        and np.allclose(*H.patterns.evaluate(point, [fields, -fields]))
    )
    m, q = series[:, :, MAGNETISATION], series[:, :, OVERLAP]
    return {
        "energy": series[:, :, ENERGY].mean(),
        "m": (abs(m) if has_no_side and H.signal else m).mean(),
        "q": (abs(q) if is_even else q).mean(),
    }
