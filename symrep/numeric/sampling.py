"""What a generated sampler calls: choices among points, and the numerical inversion of a density."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from symrep.errors import InputError

Size = int | tuple[int, ...]
# At x: a density's mantissa and exponent, then the sizes of its features (see `symbolic/features.py`).
Curve = Callable[..., list[Any]]

CDF_TOLERANCE = 1e-7  # the error allowed in the distribution function of a sampled density
_ROUNDING = 1e-14  # a weight such as 1 - a - b may be this far below 0
_OFFSETS = np.geomspace(1e-100, 1e100, 801)  # of the first panels' edges, from 0 and from each end or kink
# Lobatto's rule, which includes a panel's ends, so that it sees mass that is piled against one.
_NODES = np.array([-1, -np.sqrt(3 / 7), 0, np.sqrt(3 / 7), 1])
_WEIGHTS = np.array([9, 49, 64, 49, 9]) / 90
_MOST_PANELS = 10**6


def sample(
    spec: Mapping[str, Any], rng: np.random.Generator, size: Size, values: Mapping[str, Any]
) -> np.ndarray:
    """Run a generated sampler. Values that it does not need are ignored."""
    if missing := [name for name in (*spec["parameters"], *spec["tables"]) if name not in values]:
        raise InputError(f"the law cannot be sampled without a value for {', '.join(missing)}")
    if not isinstance(rng, np.random.Generator):
        raise InputError(
            f"a law is sampled with a generator, such as numpy.random.default_rng(0), not {rng!r}"
        )
    draws = np.empty(size)
    try:
        arrays = {name: np.asarray(values[name], dtype=float) for name in spec["parameters"]}
        with np.errstate(all="ignore"):
            draws[...] = spec["draw"](rng, size, {**values, **arrays})
    except InputError:
        raise
    except ValueError as error:  # NumPy's, about an argument's range or an array's shape
        raise InputError(f"the law cannot be sampled at these values: {error}") from None
    if np.isnan(draws).any():
        raise InputError("the law cannot be sampled at these values: one of its formulas is undefined")
    return draws


def whole(trials: Any) -> np.ndarray:
    if not np.allclose(trials, rounded := np.rint(trials), rtol=_ROUNDING, atol=_ROUNDING):
        raise InputError("a binomial law needs a whole number of trials")
    return rounded.astype(np.int64)


def choose(rng: np.random.Generator, size: Size, points: Sequence[Any], weights: Sequence[Any]) -> np.ndarray:
    """One of the points for each draw, by one uniform variable. Points and weights may differ between draws."""
    total = sum(weights)
    if not all(np.all((weight >= -_ROUNDING * total) & (total > 0)) for weight in weights):
        raise InputError("a law's weights cannot be negative, undefined or all zero")
    level, chosen = rng.random(size) * total, points[0]
    for point, weight in zip(points[1:], weights, strict=False):
        total = total - weight  # the weight of this point and those after it
        chosen = np.where(level < total, point, chosen)
    return chosen


def from_table(rng: np.random.Generator, size: Size, name: str, table: Any) -> np.ndarray:
    points, weights = weighted_points(name, table)
    return rng.choice(points, size, p=weights)


def weighted_points(name: str, table: Any) -> tuple[np.ndarray, np.ndarray]:
    """The points and probabilities of a table, which is an array of points or a tuple of points and weights."""
    points, weights = table if isinstance(table, tuple) else (table, np.ones(len(table)))
    if isinstance(table, tuple) and (len(weights) != len(points) or not np.min(weights) >= 0):
        raise InputError(f"the table {name} needs one weight for each point, and none can be negative")
    return np.asarray(points, dtype=float), np.divide(weights, np.sum(weights))


def from_density(
    rng: np.random.Generator, size: Size, curve: Curve, arguments: Sequence[Any], cuts: Sequence[Any]
) -> np.ndarray:
    """Draws by inverting a table of the distribution function. `cuts` are the two ends, and then the kinks."""
    levels = rng.random(size)
    rows = np.stack(np.broadcast_arrays(*arguments, *cuts), axis=-1)
    # One table serves all the draws that share their arguments.
    distinct, owners = np.unique(rows.reshape(-1, rows.shape[-1]), axis=0, return_inverse=True)
    owners, draws = np.broadcast_to(owners.reshape(rows.shape[:-1]), levels.shape), np.empty_like(levels)
    for index, row in enumerate(distinct):
        edges, cdf = _tabulated(curve, *np.split(row, [len(arguments)]))
        draws[owners == index] = np.interp(levels[owners == index], cdf, edges)
    return draws


def _tabulated(curve: Curve, arguments: np.ndarray, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points, and the distribution function at them, so close that straight lines can join them.

    SciPy's inversions start from one mode, and leave out any mass beyond a deep valley without a warning. Here
    panels cover the whole range, and are halved until both the mass and each feature of the formula are resolved.
    """
    lower, upper = cuts[:2]
    if not lower < upper:
        raise InputError(f"a density's range from {lower:g} to {upper:g} is empty")
    origins = np.append(cuts[np.isfinite(cuts)], 0.0)
    edges = np.add.outer(origins, [*-_OFFSETS, 0.0, *_OFFSETS])
    edges = np.unique(np.clip(edges, lower, upper))
    while True:
        middles, halves = (edges[1:] + edges[:-1]) / 2, np.diff(edges) / 2
        x = middles + np.outer(_NODES, halves)
        mantissa, exponent, *features = np.broadcast_arrays(*curve(x, *arguments), x)[:-1]
        logs = np.log(np.abs(mantissa)) + exponent + np.log(halves)
        is_defined = logs < np.inf
        terms = np.where(is_defined, np.exp(logs - logs.max(where=is_defined, initial=-1e300)), 0.0)
        masses, errors = _WEIGHTS @ terms, np.ptp(terms, axis=0) / 4  # a straight line's error, at most
        allowed = CDF_TOLERANCE * masses.sum()
        is_coarse = errors > allowed / 2
        for feature in features:
            is_coarse |= np.ptp(np.log(np.minimum(feature, 1e300)), axis=0) > 2
        is_coarse &= halves > np.maximum(4 * np.spacing(np.abs(middles)), _OFFSETS[0])
        if not is_coarse.any() or len(edges) > _MOST_PANELS:
            break
        edges = np.sort(np.append(edges, middles[is_coarse]))
    if terms.max(where=mantissa < 0, initial=0.0) > _ROUNDING * masses.sum():
        raise InputError("a density cannot be negative")
    # No mass may lie next to what was not seen: the line beyond the panels, or a place where the formula fails.
    is_unseen = np.array([np.isinf(lower), *~is_defined.all(axis=0), np.isinf(upper)])
    errors += masses * (is_unseen[:-2] | is_unseen[2:])
    if is_coarse.any() or not errors.max() < allowed:
        place = middles[errors.argmax()]
        raise InputError(f"the density cannot be sampled: its mass near {place:.6g} cannot be resolved")
    return edges, np.append(0.0, np.cumsum(masses)) / masses.sum()
