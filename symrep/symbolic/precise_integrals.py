"""Integrals at mpmath's working precision: its own quadrature, once the mass has been found and the ends checked."""

import itertools
from collections.abc import Callable, Iterable

import mpmath as mp

from symrep.errors import UnsolvedError

Function = Callable[[mp.mpf], mp.mpf]

# A normal law's tails are searched for mass at these distances.
_DISTANCES = [4 * 1.5**k for k in range(20)]
# A singular end is approached by working with up to this many times the digits.
_MOST_DIGITS = 16


def normal_range(term: Function, cuts: list[mp.mpf]) -> list[mp.mpf]:
    """The ends and inner cuts of an integral against the standard normal density, which `term` includes."""
    reach = mp.sqrt(1.6 * mp.mp.prec) + 2
    cuts = [cut for cut in cuts if abs(cut) < _DISTANCES[-1]]
    farthest = mp.hypot(reach, max((abs(cut) for cut in cuts if abs(cut) < 40), default=0))
    places = [-farthest, -reach / 3, 0, reach / 3, farthest, *(cut for cut in cuts if abs(cut) < 40)]
    probes = [mp.mpf(x) for x in (*(-x for x in reversed(_DISTANCES)), 0, *_DISTANCES)]
    sizes = [_size(term, x) for x in probes]
    if max(sizes[0], sizes[-1]) > mp.eps * max(sizes):
        raise UnsolvedError("an average does not converge")
    for k in range(1, len(probes) - 1):
        if abs(probes[k]) > _DISTANCES[0] and sizes[k - 1] < sizes[k] > sizes[k + 1]:
            peak = _peak(term, probes[k - 1], probes[k + 1])
            places += [peak + share * reach for share in (-1, -1 / 3, 0, 1 / 3, 1)]
    # A term that falls more slowly than the density needs more room.
    height = max(_size(term, x) for x in (*places, -1, 1))
    for side, end in ((-1, min(places)), (1, max(places))):
        while _size(term, end) > mp.eps * height:
            places.append(end := end + side * max(reach, abs(end)))
    return [*places, *(cut for cut in cuts if min(places) < cut < max(places))]


def sign_changes(function: Function, lower: mp.mpf, upper: mp.mpf) -> list[mp.mpf]:
    """The zeros that a scan of the interval sees."""
    grid = [mp.tan(x) for x in mp.linspace(mp.atan(lower), mp.atan(upper), 65)[1:-1]]
    found = []
    for (a, at_a), (b, at_b) in itertools.pairwise((x, function(x)) for x in grid):
        if at_a * at_b < 0:
            found.append(mp.findroot(function, (a, b), solver="anderson", verify=False))
    return found


def integral(term: Function, places: Iterable[mp.mpf]) -> mp.mpf:
    """The integral from the least of `places` to the greatest, piece by piece."""
    pieces = list(itertools.pairwise(sorted(set(places))))
    # mpmath's tolerance is absolute, so each piece is scaled to its own size.
    sizes = [abs(mp.quad(term, piece, maxdegree=2)) for piece in pieces]
    return mp.fsum(
        _piece(term, *piece, size or 1, max(sizes)) for piece, size in zip(pieces, sizes, strict=True)
    )


def _piece(term: Function, a: mp.mpf, b: mp.mpf, size: mp.mpf, largest: mp.mpf) -> mp.mpf:
    """The quadrature stops a last digit short of each end, so the digits must grow until that loses nothing."""
    digits, allowed = mp.mp.dps, 1e4 * mp.eps * max(size, largest)
    for factor in (1, 4, _MOST_DIGITS):
        with mp.workdps(digits * factor):
            if _lost_at(term, a, b) + _lost_at(term, b, a) <= allowed:
                value, error = mp.quad(lambda x: term(x) / size, [a, b], error=True)
                if not error * size > 1e3 * allowed:
                    return size * value
    raise UnsolvedError("an average does not converge")


def _lost_at(term: Function, end: mp.mpf, other: mp.mpf) -> mp.mpf:
    """An estimate of the mass that lies nearer to an end than any node can."""
    if mp.isinf(end):
        return _size(term, mp.sign(end) / mp.eps) / mp.eps
    gap = 8 * mp.eps * max(abs(end), min(abs(other - end), 1))
    return _size(term, end + mp.sign(other - end) * gap) * gap / 1000


def _size(term: Function, x: mp.mpf) -> mp.mpf:
    """0 where a term is undefined, as it may be far from its mass."""
    try:
        return size if (size := abs(term(mp.mpf(x)))) == size else mp.mpf(0)
    except (UnsolvedError, OverflowError):
        return mp.mpf(0)


def _peak(term: Function, low: mp.mpf, high: mp.mpf) -> mp.mpf:
    while high - low > 0.5:
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (left, high) if _size(term, left) < _size(term, right) else (low, right)
    return (low + high) / 2
