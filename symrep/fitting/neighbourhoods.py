"""l1-penalised regressions of each spin on all the others.

Row i of the couplings minimises   mean over samples of loss(s_i (h + sum_j J_j s_j)) + sum_j lam_ij |J_j|,
with h = 0 unless fields are fitted. A field is the free coupling to one more spin, which is always +1.

A quadratic loss needs only the spins' Gram matrix, which all nodes share. Any other loss starts from the
quadratic loss with its slope and scale, whose solution tells which few spins can matter to each node. The loss
is minimised on that working set, and one matrix product then checks the optimality of all the spins left out.
"""

import copy
import functools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.margin_fit import MarginLoss, fit_margins, prepare
from symrep.fitting.small_lasso import minimise_quadratic, violation
from symrep.native.jit import FAST, jit
from symrep.numeric.traits import NumericFormula

TOLERANCE = 1e-9  # on the optimality conditions, relative to the loss's slope at zero
# A spin whose slope is this share of lam or more may yet enter, so it joins the working set. Empirical.
_NEAR = 0.93
_CHUNK = 2048  # samples in one single-precision product, whose rounding is then below _CHUNK * 2^-24
_BLOCK_ENTRIES = 2**23
_MOST_ROUNDS = 200


class Estimate(NamedTuple):
    couplings: np.ndarray  # (N, N): row i is node i's regression
    fields: np.ndarray  # (N,)


class Neighbourhoods:
    """The regressions on one data set. `spins` is an array of +-1 with a row for each node."""

    def __init__(
        self, spins: np.ndarray, loss: NumericFormula, values: Mapping[str, float], fields: bool = False
    ) -> None:
        self.has_fields = bool(fields)
        self._evaluate, self.loss = functools.partial(loss.evaluate, values), prepare(loss, values)
        self._is_quadratic = loss.is_quadratic and self._evaluate(0.0).curvature > 0
        self._load(spins)

    def on(self, spins: np.ndarray) -> "Neighbourhoods":
        """The same regressions on other samples."""
        other = copy.copy(self)
        other._load(spins)
        return other

    def _load(self, spins: np.ndarray) -> None:
        self.size, self.samples = spins.shape
        self._spins = with_constant(spins, self.has_fields)
        self.spins = self._spins[: self.size]
        self.gram = np.zeros((len(self._spins),) * 2)
        for _, chunk in self._chunks():
            self.gram += chunk @ chunk.T
        self.gram /= self.samples
        self.means = (
            self.gram[-1, :-1] if self.has_fields else self._spins.sum(axis=1, dtype=np.int32) / self.samples
        )

    def gradient_noise(self) -> np.ndarray:
        """Entry (i, j) is the deviation of node i's slope in J_j for independent spins, over that for balanced ones.

        That slope is the two spins' covariance, times a gain that depends on where node i's field sits on the loss.
        """
        if not self.has_fields:
            return np.ones((self.size, self.size))
        # Bisect for the best field: there the loss's slopes on the spin's two values, times their shares, cancel.
        magnetisation, field, step = np.abs(self.means), np.zeros(self.size), 32 * self.loss.reach
        for _ in range(40):
            step /= 2
            common, rare = self._evaluate(np.array([field + step, -field - step])).slope
            field += step * ((1 + magnetisation) * common < (1 - magnetisation) * rare)
        gains = self._evaluate(-field).slope / (self.loss.slope * (1 + magnetisation))
        deviations = np.sqrt(1 - magnetisation**2)
        return np.outer(gains * deviations, deviations)

    def fit(self, lam: float | np.ndarray, tolerance: float = TOLERANCE) -> Estimate:
        """`lam` is one number, or one for each coupling. An infinite one holds its coupling at zero."""
        size, (columns, samples) = self.size, self._spins.shape
        lams = np.broadcast_to(lam, (size, size))
        couplings = np.zeros((size, columns))
        block = max(1, _BLOCK_ENTRIES // max(samples, columns))
        # A loss that is level at zero is least there.
        for start in range(0, size if self.loss.slope else 0, block):
            rows = slice(start, start + block)
            penalties = np.zeros(couplings[rows].shape)
            penalties[:, :size] = lams[rows]
            self._fit_block(start, penalties, couplings[rows], tolerance)
        return Estimate(couplings[:, :size], couplings[:, size:].sum(axis=1))

    def _fit_block(self, start: int, penalties: np.ndarray, couplings: np.ndarray, tolerance: float) -> None:
        loss = self.loss
        gradients = np.empty_like(couplings)
        accuracy = tolerance if self._is_quadratic else 1e-3
        is_optimal = _least_squares(
            self.gram, start, penalties / abs(loss.slope), accuracy, couplings, gradients
        )
        couplings *= -np.sign(loss.slope) * loss.reach
        if self._is_quadratic:
            _require(is_optimal)
        else:
            members = np.abs(gradients * loss.slope) >= _NEAR * penalties
            self._refine(start, members | (couplings != 0), penalties, couplings, tolerance)
        # Spins that tie exactly leave rounding errors in place of zeros.
        couplings[np.abs(couplings) < 100 * TOLERANCE * loss.reach] = 0.0

    def _refine(
        self, start: int, members: np.ndarray, penalties: np.ndarray, couplings: np.ndarray, tolerance: float
    ) -> None:
        """Fit the true loss on the working sets, and widen them until no spin outside wants to enter."""
        samples = self.samples
        rows = np.arange(len(couplings))
        members[rows, start + rows] = True  # a node's own spin is skipped by the fit, and must not enter
        while len(rows):
            residuals = np.empty((len(rows), samples), np.float32)
            _require(
                _fit_nodes(
                    self.loss, self._spins, start, rows, members, penalties, tolerance, couplings, residuals
                )
            )
            gradients = np.zeros((len(rows), len(self._spins)))
            for part, chunk in self._chunks():
                gradients += residuals[:, part] @ chunk.T
            rounding = (_CHUNK + 2) * 2.0**-24 * np.abs(residuals).mean(axis=1, keepdims=True)
            slopes = np.where(members[rows], -1.0, np.abs(gradients) / samples + rounding)
            is_open = (slopes > penalties[rows]).any(axis=1)
            rows = rows[is_open]
            members[rows] |= slopes[is_open] > _NEAR * penalties[rows]

    def _chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        for start in range(0, self.samples, _CHUNK):
            part = slice(start, start + _CHUNK)
            yield part, self._spins[:, part].astype(np.float32)


def with_constant(spins: np.ndarray, fields: bool) -> np.ndarray:
    """The spins as int8, and below them the constant one if there are fields."""
    rows = np.ones((len(spins) + fields, spins.shape[1]), np.int8)
    rows[: len(spins)] = spins
    return rows


def _require(is_optimal: bool) -> None:
    if not is_optimal:
        raise UnsolvedError(
            "a neighbourhood's fit did not reach its optimality condition: the loss may have no minimum on "
            "these samples, which a larger lam can cure"
        )


@jit(fastmath=FAST)
def _least_squares(
    gram: np.ndarray,
    start: int,
    penalties: np.ndarray,
    tolerance: float,
    couplings: np.ndarray,
    gradients: np.ndarray,
) -> bool:
    """The lasso of each spin from `start` on, with its gradient. Says whether all became optimal."""
    columns = len(gram)
    chosen = np.empty(columns, np.int64)
    all_optimal = True
    for row in range(len(couplings)):
        node, x, gradient = start + row, couplings[row], gradients[row]
        size, is_optimal = 0, False
        for _ in range(_MOST_ROUNDS):
            for j in range(columns):
                gradient[j] = -gram[node, j]
            for a in range(size):
                coupling, products = x[chosen[a]], gram[chosen[a]]
                for j in range(columns):
                    gradient[j] += coupling * products[j]
            gradient[node] = 0.0
            error = violation(gradient, x, penalties[row])
            is_optimal = error <= tolerance
            if is_optimal:
                break
            size = _choose(gradient, x, penalties[row], error, size, chosen)
            hessian = np.empty((size, size))
            slopes, values, weights = np.empty(size), np.empty(size), np.empty(size)
            for a in range(size):
                j = chosen[a]
                slopes[a], values[a], weights[a] = gradient[j], x[j], penalties[row, j]
                for b in range(size):
                    hessian[a, b] = gram[j, chosen[b]]
            # While large slopes remain, more spins are likely to enter: an exact solution would be wasted.
            accuracy = error / 100 if error > 0.03 else tolerance / 2
            minimise_quadratic(hessian, slopes, values, weights, accuracy)
            for a in range(size):
                x[chosen[a]] = values[a]
        all_optimal &= is_optimal
    return all_optimal


@jit(fastmath=FAST)
def _choose(
    gradient: np.ndarray, x: np.ndarray, penalties: np.ndarray, error: float, size: int, chosen: np.ndarray
) -> int:
    """List the support and the steepest spins outside it, enough of them to double `size`."""
    least = error / 2
    for _ in range(4):
        steeper = 0
        for j in range(len(x)):
            steeper += (abs(gradient[j]) - penalties[j] > least) & (x[j] == 0)
        if steeper > size:
            break
        least /= 3
    else:
        least = 0.0
    count = 0
    for j in range(len(x)):
        if x[j] != 0 or abs(gradient[j]) - penalties[j] > least:
            chosen[count] = j
            count += 1
    return count


@jit
def _fit_nodes(
    loss: MarginLoss,
    spins: np.ndarray,
    start: int,
    rows: np.ndarray,
    members: np.ndarray,
    penalties: np.ndarray,
    tolerance: float,
    couplings: np.ndarray,
    residuals: np.ndarray,
) -> bool:
    """Fit the listed rows on their working sets. A residual is a sample's slope times the node's own spin."""
    columns, samples = spins.shape
    chosen, pattern = np.empty(columns, np.int64), np.empty(samples, np.uint32)
    for position in range(len(rows)):
        row = rows[position]
        size, own = 0, spins[start + row]
        for j in range(columns):
            if members[row, j] and j != start + row:
                chosen[size] = j
                size += 1
        design, weights = collapse(spins, own, chosen[:size], pattern)
        lams, x, slopes = np.empty(size), np.empty(size), np.empty(len(weights))
        for a in range(size):
            lams[a], x[a] = penalties[row, chosen[a]], couplings[row, chosen[a]]
        if not fit_margins(loss, design, weights, lams, x, slopes, tolerance):
            return False
        for a in range(size):
            couplings[row, chosen[a]] = x[a]
        for m in range(samples):
            residuals[position, m] = slopes[pattern[m]] * own[m]
    return True


@jit
def collapse(
    spins: np.ndarray, own: np.ndarray, chosen: np.ndarray, pattern: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The products s_i s_j with a column for each distinct pattern, and the patterns' shares of the samples.

    `pattern` gets each sample's column. Where patterns would seldom repeat, each sample keeps its own.
    """
    size, samples = len(chosen), len(own)
    if size > 24 or 1 << size > 4 * samples:
        design, weights = np.empty((size, samples), np.int8), np.empty(samples)
        for a in range(size):
            other = spins[chosen[a]]
            for m in range(samples):
                design[a, m] = own[m] * other[m]
        for m in range(samples):
            pattern[m], weights[m] = m, 1 / samples
        return design, weights
    for m in range(samples):
        pattern[m] = 0
    for a in range(size):
        other, bit = spins[chosen[a]], np.uint32(1 << a)
        for m in range(samples):
            pattern[m] |= bit if own[m] != other[m] else np.uint32(0)
    tally, codes = np.zeros(1 << size, np.uint32), np.empty(1 << size, np.uint32)
    for m in range(samples):
        tally[pattern[m]] += 1
    count = 0
    for code in range(1 << size):
        codes[count] = code
        count += tally[code] > 0
    design, weights = np.empty((size, count), np.int8), np.empty(count)
    for r in range(count):
        weights[r] = tally[codes[r]] / samples
        tally[codes[r]] = r
    for a in range(size):
        for r in range(count):
            design[a, r] = -1 if codes[r] >> a & 1 else 1
    for m in range(samples):
        pattern[m] = tally[pattern[m]]
    return design, weights
