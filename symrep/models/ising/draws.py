"""Monte Carlo draws of a node's fit to its own neighbours, with the far spins as noise.

The random numbers are drawn once, in opposite pairs. Fitting again at another chi and Q reuses them.
"""

from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.ising import star_fits
from symrep.models.ising.corrections import correction
from symrep.models.ising.population import envelope, gauss_rule, population
from symrep.models.ising.sites import Sites, patterns
from symrep.numeric.rows import Rows

_CELLS = 512
_ACCURACY = 3e-3  # of a fit's gradient, as a share of the gradient's sampling noise
_RULES = {False: np.column_stack(gauss_rule(3)), True: np.column_stack(gauss_rule(9))}


class Problem(NamedTuple):
    N: float
    M: float
    lam: float
    prox: Rows
    is_kinked: bool
    is_corrected: bool  # False for the paper's procedure


class Cavity(NamedTuple):
    """What the other spins do to the neighbours' fit, with an entry for each group."""

    chi: np.ndarray
    Q: np.ndarray
    curvature: np.ndarray
    response: np.ndarray  # of one far coupling to a change in its gradient
    variance: np.ndarray  # of one far coupling


class Fits(NamedTuple):
    """An entry for each draw."""

    J: np.ndarray
    found: np.ndarray  # neighbours selected
    false: np.ndarray  # near spins selected
    false_squares: np.ndarray
    pull: np.ndarray  # the root mean square of the neighbours' gradients, over lam
    Delta: np.ndarray
    kurtosis: np.ndarray  # the excess of one sample's term in a far spin's gradient
    curvature: np.ndarray  # that a far spin meets
    freedom: np.ndarray  # couplings, other than the far ones, that the envelope must stand in for
    noise: np.ndarray  # the variance of their field


class Draws:
    """`site` gives each draw's row of `sites`. Draws of one `group` share their order parameters."""

    def __init__(
        self,
        problem: Problem,
        sites: Sites,
        site: np.ndarray,
        group: np.ndarray,
        J: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.problem, self.sites, self.site, self.group = problem, sites, site, group
        self.site_group = np.zeros(len(sites.nodes), int)
        self.site_group[site] = group
        self.far_count = float(problem.N - 1 - sites.degree - sites.residual.shape[1])
        self._near_site = site % len(sites.residual)
        self._near_normals = self._correlated(np.linalg.cholesky(sites.residual), rng)
        self._far_normals = self._normals(sites.degree, rng)
        self._start(J, rng)

    def _start(self, J: np.ndarray, rng: np.random.Generator) -> None:
        """Draw the data. `J` has a first guess for each site."""
        raise NotImplementedError

    def fit(self, cavity: Cavity) -> Fits:
        raise NotImplementedError

    def _normals(self, width: int, rng: np.random.Generator) -> np.ndarray:
        half = rng.standard_normal((len(self.site) // 2, 1, width))
        return (half * [[1.0], [-1.0]]).reshape(len(self.site), width)

    def _correlated(self, factors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return star_fits.transform(factors, self.site % len(factors), self._normals(factors.shape[1], rng))

    def _admit_near(
        self,
        J: np.ndarray,
        gradient: np.ndarray,
        hessian: np.ndarray,
        which_hessian: np.ndarray,
        Delta: np.ndarray,
        cavity: Cavity,
    ) -> tuple[np.ndarray, ...]:
        """The first five entries of `Fits`, and the variance of the near spins' field.

        `J` is the whole weight on each neighbour. Selected spins carry some of it, through their regression
        on the neighbours: the near ones one by one, and the far ones by their linear response and their noise.
        """
        exposure = self.sites.exposure[self.site % len(self.sites.exposure)]
        give, wobble = (
            exposure * cavity.response[self.group, None],
            exposure * cavity.variance[self.group, None],
        )
        J = J + give * gradient + np.sqrt(wobble) * self._far_normals
        hessian_give = np.zeros(hessian.shape[:2])
        hessian_give[which_hessian] = give
        star_fits.soften(hessian, hessian_give)
        lam, spread = self.problem.lam, np.sqrt(Delta / self.problem.M)
        tolerance = 1e-2 * _ACCURACY * spread.mean() + 1e-14 * lam
        fitted, totals = np.empty_like(J), np.empty((len(J), 6))
        near = (self.sites.regression, self.sites.residual, self._near_site, self._near_normals, spread)
        model = (J, gradient, hessian, which_hessian)
        star_fits.admit_near(*model, *near, cavity.curvature[self.group], lam, tolerance, fitted, totals)
        found, false, squares, variance, pull, violation = totals.T
        if not violation.max() <= 100 * tolerance:
            raise UnsolvedError("the neighbours' couplings have no minimum in some draws: raise lam or M")
        return fitted, found, false, squares, np.sqrt(pull) / lam, variance


class CountedDraws(Draws):
    """At low degree, a draw is how often each pattern of the neighbours occurs, and is fitted as it is."""

    def _start(self, J: np.ndarray, rng: np.random.Generator) -> None:
        chances, M = self.sites.pattern_chances, self.problem.M
        self._patterns = patterns(self.sites.degree)
        counts = star_fits.draw_counts(chances, self.site, M, self._normals(len(self._patterns) - 1, rng))
        each = 1 / np.maximum(counts, 1)
        mean_noise = self._normals(len(self._patterns), rng) * np.sqrt(each)
        self._rows = np.stack([counts / M, mean_noise, np.sqrt(1 - each)], axis=2)
        self._J = J[self.site]
        self._reach = 1.5 * np.abs(J).sum(axis=1).max() + 2.0 + 4 * self.sites.degree / np.sqrt(M)

    def fit(self, cavity: Cavity) -> Fits:
        gradient, hessian, (Delta, fourth, bend, bend_squared) = self._fit_neighbours(cavity.chi, cavity.Q)
        *selection, variance = self._admit_near(
            self._J, gradient, hessian, np.arange(len(self.site)), Delta, cavity
        )
        if self.problem.is_corrected:
            bend = bend - correction("refit", selection[1], bend + 1e-300, bend_squared, self.problem.M)
        # Given the draw, a far spin's gradient is a sum of fixed terms with random signs.
        kurtosis = -2 * fourth / (Delta * Delta + 1e-300)
        return Fits(*selection, Delta, kurtosis, bend, selection[2], variance)  # type: ignore[call-arg]

    def _fit_neighbours(self, chi: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        problem, (count, d) = self.problem, self._J.shape
        gradient, hessian, moments = np.empty((count, d)), np.empty((count, d, d)), np.empty((count, 4))
        for _ in range(12):
            scales = np.column_stack([np.sqrt(Q), 2 * (self._reach + 6 * np.sqrt(Q)) / _CELLS])
            tables = _tabulate(problem.prox, chi, scales[:, 1])
            tolerance = (
                _ACCURACY * (np.abs(tables[:, _CELLS // 2, 1]).min() + problem.lam) / np.sqrt(problem.M)
            )
            data = (self._patterns, self._rows, _RULES[problem.is_kinked], self.group, tables, scales)
            used = star_fits.fit_stars(*data, problem.lam, tolerance, self._J, gradient, hessian, moments)
            if not used > 1:
                break
            self._reach *= 2
        if not used <= 1:
            raise UnsolvedError("the neighbours' couplings have no minimum in some draws: raise lam or M")
        return gradient, hessian, moments.T


class GaussianDraws(Draws):
    """At high degree, the gradient is Gaussian, and the couplings are so many that the cavity method applies.

    Their scatter about their mean joins Q and their number joins chi, as the far spins' do.
    """

    def _start(self, J: np.ndarray, rng: np.random.Generator) -> None:
        self._mean_J = J
        self._gradient_normals = self._normals(self.sites.degree, rng)

    def fit(self, cavity: Cavity) -> Fits:
        sites, site, owner, M = self.sites, self.site, self.site_group, self.problem.M
        limit = population(sites, self.problem.prox, self._mean_J, cavity.chi[owner], cavity.Q[owner])
        scatter = star_fits.transform(np.linalg.cholesky(limit.scatter / M), site, self._gradient_normals)
        Delta, fourth, bend, bend_squared = limit.moments[site].T
        J, *selection, variance = self._admit_near(
            self._mean_J[site], limit.gradient[site] + scatter, limit.hessian, site, Delta, cavity
        )
        self._mean_J = np.zeros_like(self._mean_J)
        np.add.at(self._mean_J, site, J / np.bincount(site)[site, None])
        deviation = J - self._mean_J[site]
        variance = variance + (deviation * star_fits.transform(sites.second, site, deviation)).sum(axis=1)
        found, false = selection[:2]
        if not self.problem.is_corrected:
            bend = bend + correction("refit", found, bend, bend_squared, M)
        kurtosis = fourth / (Delta * Delta) - 3
        return Fits(J, *selection, Delta, kurtosis, bend, found + false, variance)  # type: ignore[call-arg]


def _tabulate(prox: Rows, chi: np.ndarray, width: np.ndarray) -> np.ndarray:
    """The envelope with its slope made linear in each cell, which keeps it convex across any kink."""
    slope = envelope(prox, width[:, None] * np.arange(-_CELLS // 2, _CELLS // 2 + 1), chi[:, None])[1]
    gains = (slope[:, 1:] + slope[:, :-1]) / 2 * width[:, None]
    # Summed outwards from the middle, where the fits are, since the ends may be huge.
    left, right = gains[:, : _CELLS // 2][:, ::-1], gains[:, _CELLS // 2 :]
    value = np.hstack([-left.cumsum(axis=1)[:, ::-1], right.cumsum(axis=1) - right])
    return np.stack([value, slope[:, :-1], np.diff(slope) / width[:, None]], axis=2)
