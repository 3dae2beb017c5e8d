"""Monte Carlo draws of a node's fit to its own neighbours, with the far spins as noise.

The random numbers are drawn once, in opposite pairs. Fitting again in another cavity reuses them.
"""

import abc
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.ising.finite import star_fits
from symrep.models.ising.finite.corrections import correction
from symrep.models.ising.finite.population import envelope, gauss_rule, population
from symrep.models.ising.finite.sites import Sites, patterns
from symrep.numeric.rows import Rows

_CELLS = 512
_ACCURACY = 3e-3  # of a fit's gradient, as a share of the gradient's sampling noise
_NO_MINIMUM = "in some draws the fit has no minimum that can be found: raise lam or M"


class Problem(NamedTuple):
    N: float
    M: float
    lam: float
    prox: Rows
    is_kinked: bool
    is_corrected: bool  # False for the paper's procedure

    @property
    def entry_level(self) -> float:
        """The sum of a spin's M signs beyond which it enters an empty fit."""
        return float(self.M * self.lam / np.abs(envelope(self.prox, np.zeros(1), np.zeros(1))[1, 0]))


class Cavity(NamedTuple):
    """What the other spins do to the neighbours' fit, with an entry for each group."""

    chi: np.ndarray
    Q: np.ndarray
    curvature: np.ndarray
    rate: np.ndarray  # of false positives among the far spins
    variance: np.ndarray  # of one far coupling


class Selection(NamedTuple):
    """The neighbours and near spins in each draw."""

    J: np.ndarray
    weights: np.ndarray  # on each neighbour in all: its own J, and what other selected spins carry of it
    pull: np.ndarray  # the root mean square of the neighbours' gradients, over lam
    found: np.ndarray  # neighbours selected
    false: np.ndarray  # near spins selected
    false_squares: np.ndarray
    false_variance: np.ndarray  # of the field that their residuals make


class Fits(NamedTuple):
    """An entry for each draw."""

    selection: Selection
    Delta: np.ndarray
    kurtosis: np.ndarray  # the excess of one sample's term in a far spin's gradient
    curvature: np.ndarray  # that a far spin meets
    freedom: np.ndarray  # couplings, other than the far ones, that the envelope must stand in for
    noise: np.ndarray  # the variance of their field


class Draws(abc.ABC):
    """`site` gives each draw's row of `sites`, and `J` a first guess at each site's couplings.

    Sites of one `site_group` share their order parameters.
    """

    def __init__(
        self,
        problem: Problem,
        sites: Sites,
        site_group: np.ndarray,
        site: np.ndarray,
        J: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.problem, self.sites, self.site_group, self.site = problem, sites, site_group, site
        self.group = site_group[site]
        self.sizes = np.bincount(self.group)
        self.far_count = float(problem.N - 1 - sites.degree - sites.residual.shape[1])
        self._near_site = site % len(sites.residual)
        near_normals = self._normals(sites.residual.shape[1], rng)
        self._near_normals = star_fits.transform(sites.residual_factor, self._near_site, near_normals)
        self._exposure, self._crowding = sites.exposure[self._near_site], sites.crowding[self._near_site]
        self._far_normals = self._normals(sites.degree, rng) * np.sqrt(self._exposure)
        self._start(J, rng)

    @abc.abstractmethod
    def _start(self, J: np.ndarray, rng: np.random.Generator) -> None:
        """Draw the neighbours' data."""

    @abc.abstractmethod
    def fit(self, cavity: Cavity) -> Fits: ...

    def mean(self, column: np.ndarray) -> np.ndarray:
        """Over each group's draws."""
        return np.bincount(self.group, column) / self.sizes

    def relative(self, curvature: np.ndarray) -> np.ndarray:
        """Each draw's curvature over its group's. Where one is nearly flat, the loss bends again further on."""
        return np.maximum(curvature / self.mean(curvature)[self.group], 0.3)

    def _normals(self, width: int, rng: np.random.Generator) -> np.ndarray:
        normals = np.empty((len(self.site), width))
        normals[::2] = rng.standard_normal((len(self.site) // 2, width))
        normals[1::2] = -normals[::2]
        return normals

    def _select(
        self,
        weights: np.ndarray,
        gradient: np.ndarray,
        hessian: np.ndarray,
        which_hessian: np.ndarray,
        Delta: np.ndarray,
        bend: np.ndarray,
        cavity: Cavity,
    ) -> Selection:
        """Minimise the quadratic model of each draw's loss about `weights`. Overwrites its two arrays.

        Through their regression on the neighbours, other selected spins carry some of each neighbour's
        weight: the near ones one by one, and the far ones by their linear response and their noise.
        """
        lam, spread, group = self.problem.lam, np.sqrt(Delta / self.problem.M), self.group
        _, _, curvature, rate, typical = (column[group] for column in cavity)
        curvature = curvature * self.relative(bend)
        response, variance = correction("carrying", rate, self._crowding, typical, curvature, spread**2)
        give, wobble = self._exposure * response[:, None], self._far_normals * np.sqrt(variance)[:, None]
        J = weights + give * gradient + wobble
        star_fits.soften(hessian, which_hessian, give)
        tolerance = 0.3 * _ACCURACY * spread.mean() + 1e-14 * lam
        carried, totals = np.empty_like(J), np.empty((6, len(J)))
        model = (J, gradient, hessian, which_hessian)
        near = (self.sites.regression, self.sites.residual, self._near_site, self._near_normals, spread)
        star_fits.admit_near(*model, *near, curvature, lam, tolerance, carried, totals)
        if not totals[-1].max() <= 10 * tolerance:
            raise UnsolvedError(_NO_MINIMUM)
        return Selection(J, J + carried - give * gradient - wobble, *totals[:-1])


class CountedDraws(Draws):
    """At low degree, a draw is how often each pattern of the neighbours occurs, and is fitted as it is."""

    def _start(self, J: np.ndarray, rng: np.random.Generator) -> None:
        chances, M = self.sites.pattern_chances, self.problem.M
        self._patterns = patterns(self.sites.degree)
        normals = self._normals(2 * len(self._patterns), rng)
        self._rows = star_fits.draw_rows(chances, self.site, M, normals)
        strongest = M * np.abs(self._rows[:, :, 0] @ self._patterns).max(axis=1, initial=0.0)
        is_tied = self.problem.is_corrected & (np.abs(strongest - self.problem.entry_level) < 1e-5)
        self._tied, self._tied_noise = np.flatnonzero(is_tied), self._rows[is_tied, :, 1]
        self._waiting = rng.exponential(size=len(self.site))[is_tied]
        self._J = J[self.site]
        self._reach = 1.5 * np.abs(J).sum(axis=1).max() + 2.0 + 4 * self.sites.degree / np.sqrt(M)

    def fit(self, cavity: Cavity) -> Fits:
        # A neighbour exactly at lam stays out of an empty fit, unless a false positive comes to add noise.
        is_noisy = self._waiting < self.far_count * cavity.rate[self.group[self._tied]]
        self._rows[self._tied, :, 1] = self._tied_noise * is_noisy[:, None]
        gradient, hessian, (Delta, fourth, bend, bend_squared) = self._fit_neighbours(cavity.chi, cavity.Q)
        chosen = self._select(self._J, gradient, hessian, np.arange(len(self.site)), Delta, bend, cavity)
        if self.problem.is_corrected:
            bend = bend - correction("refit", chosen.found, bend + 1e-300, bend_squared, self.problem.M)
        # Given the draw, a far spin's gradient is a sum of fixed terms with random signs.
        kurtosis = -2 * fourth / (Delta * Delta + 1e-300)
        return Fits(chosen, Delta, kurtosis, bend, chosen.false, chosen.false_variance)

    def _fit_neighbours(self, chi: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        problem, (count, d) = self.problem, self._J.shape
        gradient, hessian, moments = np.empty((count, d)), np.empty((count, d, d)), np.empty((4, count))
        # Noise that is slight beside the table's cells needs no quadrature.
        rule = np.column_stack(gauss_rule(1 if Q.max() < 1e-5 else 9 if problem.is_kinked else 3))
        for _ in range(12):
            scales = np.column_stack([np.sqrt(Q), 2 * (self._reach + 6 * np.sqrt(Q)) / _CELLS])
            tables = _tabulate(problem.prox, chi, scales[:, 1])
            steepness = np.abs(tables[:, _CELLS // 2, 1]).min() + problem.lam
            goal = (problem.lam, _ACCURACY * steepness / np.sqrt(problem.M))
            data = (self._patterns, self._rows, rule, self.group, tables, scales)
            used = star_fits.fit_stars(*data, *goal, self._J, gradient, hessian, moments)
            if not used > 1:
                break
            self._reach *= 2
        if not used <= 1:
            raise UnsolvedError(_NO_MINIMUM)
        return gradient, hessian, moments


class GaussianDraws(Draws):
    """At high degree, the gradient is Gaussian, and the neighbours are many enough for the cavity method.

    The scatter of their weights joins Q and their number joins chi, as the far spins' do.
    """

    def _start(self, J: np.ndarray, rng: np.random.Generator) -> None:
        self._weights, self._recall = J, (J > 0).mean(axis=1)
        self._gradient_normals = self._normals(self.sites.degree, rng)

    def fit(self, cavity: Cavity) -> Fits:
        sites, site, owner, M = self.sites, self.site, self.site_group, self.problem.M
        limit = population(sites, self.problem.prox, self._weights, cavity.chi[owner], cavity.Q[owner])
        scatter = star_fits.transform(np.linalg.cholesky(limit.scatter / M), site, self._gradient_normals)
        Delta, fourth, bend, bend_squared = limit.moments[site].T
        # A neighbour does not meet its own share of chi.
        gain = 1 + self._recall[:, None] / M
        gradient, hessian = (limit.gradient[site] + scatter) * gain[site], limit.hessian * gain[:, :, None]
        chosen = self._select(self._weights[site], gradient, hessian, site, Delta, bend, cavity)
        self._recall = chosen.found.reshape(len(owner), -1).mean(axis=1) / sites.degree
        self._weights = chosen.weights.reshape(len(owner), -1, sites.degree).mean(axis=1)
        deviation = chosen.weights - self._weights[site]
        variance = (deviation * star_fits.transform(sites.second, site, deviation)).sum(axis=1)
        if not self.problem.is_corrected:  # the envelope has made the refit term, which the paper leaves out
            bend = bend + correction("refit", chosen.found, bend, bend_squared, M)
        kurtosis = fourth / (Delta * Delta) - 3
        return Fits(
            chosen, Delta, kurtosis, bend, chosen.found + chosen.false, variance + chosen.false_variance
        )


def _tabulate(prox: Rows, chi: np.ndarray, width: np.ndarray) -> np.ndarray:
    """The envelope with its slope made linear in each cell, which keeps it convex across any kink."""
    slope = envelope(prox, width[:, None] * np.arange(-_CELLS // 2, _CELLS // 2 + 1), chi[:, None])[1]
    gains = (slope[:, 1:] + slope[:, :-1]) / 2 * width[:, None]
    # Summed outwards from the middle, where the fits are, since the ends may be huge.
    left, right = gains[:, : _CELLS // 2][:, ::-1], gains[:, _CELLS // 2 :]
    value = np.hstack([-left.cumsum(axis=1)[:, ::-1], right.cumsum(axis=1) - right])
    return np.stack([value, slope[:, :-1], np.diff(slope) / width[:, None]], axis=2)
