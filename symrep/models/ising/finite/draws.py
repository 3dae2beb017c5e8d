"""Monte Carlo draws of a node's data, each fitted in the cavity field of the bulk.

The random numbers are drawn once, in antithetic pairs. Fitting again in another cavity field reuses them.
"""

import abc
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.ising.finite import draw_loops
from symrep.models.ising.finite.draw_loops import EnvelopeGrid, ResidualMoments, Selection, transform
from symrep.models.ising.finite.expected_loss import Expansion, envelope, expected_loss, gauss_rule
from symrep.models.ising.finite.kernels import correction
from symrep.models.ising.finite.node_statistics import NodeStatistics, patterns
from symrep.numeric.rows import Rows

_CELLS = 512  # of the grid on which the envelope is tabulated
_ACCURACY = 3e-3  # of a fit's gradient, as a share of the gradient's sampling noise
_LEAST_RELATIVE_CURVATURE = 0.3  # set by trial. Where a draw's loss is nearly flat, it bends again further on
# At a corner the envelope's curvature is a box, which Gauss's few nodes would hit or miss.
_EVEN_NODES = np.linspace(-4, 4, 64)
_EVEN_RULE = _EVEN_NODES, np.exp(-(_EVEN_NODES**2) / 2) / np.exp(-(_EVEN_NODES**2) / 2).sum()
_NO_MINIMUM = "in some draws the fit has no minimum that can be found: raise lam or M"


class Problem(NamedTuple):
    N: float
    M: float
    lam: float
    prox: Rows  # of the loss
    is_kinked: bool
    is_corrected: bool  # False for the paper's procedure
    corner: float = 0.0  # the margin of the loss's furthest corner, if the corrected theory is to mind it

    @property
    def entry_level(self) -> float:
        """M lam / |loss'(0)|: a spin enters an empty fit if the sum of its M values of x_k passes this."""
        return self.M * self.lam / abs(envelope(self.prox, np.zeros(1), np.zeros(1)).slope.item())


class CavityField(NamedTuple):
    """The order parameters that the draws are fitted under, with an entry for each group."""

    chi: np.ndarray  # the margin's susceptibility to its own sample
    Q: np.ndarray  # the variance of the cavity field
    curvature: np.ndarray  # <m''>
    fpr: np.ndarray  # of the bulk
    mean_square: np.ndarray  # of one coupling in the bulk


class Fits(NamedTuple):
    """An entry for each draw. `added_count` and `added_variance` are its contributions to chi and Q.

    They come from the couplings that were fitted on an expansion of the loss, and so are not in the margin.
    """

    selection: Selection
    Delta: np.ndarray  # <m'^2>
    kurtosis: np.ndarray  # the excess kurtosis of one sample's term in a non-neighbour's gradient
    curvature: np.ndarray  # of the loss along a non-neighbour's coupling
    added_count: np.ndarray  # how many of those couplings are not zero
    added_variance: np.ndarray  # the variance that they add to the margin


@dataclass(eq=False)
class Draws(abc.ABC):
    problem: Problem
    nodes: NodeStatistics
    node_group: np.ndarray  # the nodes of one group share their order parameters
    node: np.ndarray  # each draw's row of `nodes`
    first_J: np.ndarray  # a guess at each node's couplings
    rng: np.random.Generator

    def __post_init__(self) -> None:
        nodes, self.group = self.nodes, self.node_group[self.node]
        self.group_sizes = np.bincount(self.group)
        self.bulk_size = float(self.problem.N - 1 - nodes.degree - nodes.near_count)
        self._row = row = self.node % len(nodes.residual)  # where equal rows may be stored as one
        self._near_normals = transform(nodes.residual_factor, row, self._normals(nodes.near_count))
        self._loading, self._inflation = nodes.bulk_loading[row], nodes.bulk_inflation[row]
        self._bulk_normals = self._normals(self._loading.shape[1]) * np.sqrt(self._loading)
        self._penalties, self._noise_scale = np.full(nodes.degree, self.problem.lam), 1.0
        self._start(self.first_J)

    @abc.abstractmethod
    def _start(self, J: np.ndarray) -> None:
        """Draw the neighbours' data."""

    @abc.abstractmethod
    def fit(self, cavity: CavityField) -> Fits: ...

    def mean(self, column: np.ndarray) -> np.ndarray:
        """Over each group's draws."""
        return np.bincount(self.group, column) / self.group_sizes

    def relative(self, curvature: np.ndarray) -> np.ndarray:
        """Each draw's curvature over its group's mean."""
        return np.maximum(curvature / self.mean(curvature)[self.group], _LEAST_RELATIVE_CURVATURE)

    def lattice_factor(self, Delta: np.ndarray) -> np.ndarray | float:
        """On each draw's false positives. While its couplings are small, a gradient is nearly a sum of signs."""
        return 1.0

    def _normals(self, width: int) -> np.ndarray:
        normals = np.empty((len(self.node), width))
        normals[::2] = self.rng.standard_normal((len(self.node) // 2, width))
        normals[1::2] = -normals[::2]
        return normals

    def _near_noise(self, loss: Expansion) -> np.ndarray:
        """What the near non-neighbours' own residuals add to their gradients."""
        return np.sqrt(loss.Delta / self.problem.M)[:, None] * self._near_normals

    def _select(
        self, about: np.ndarray, loss: Expansion, which_hessian: np.ndarray, cavity: CavityField
    ) -> Selection:
        """Minimise each draw's `loss`, expanded `about` these effective couplings. Overwrites the expansion.

        A selected non-neighbour k adds B_kj J_k to the effective coupling of neighbour j. The near ones are
        fitted. The bulk adds -(susceptibility * gradient + noise), its linear response to the neighbour's gradient.
        """
        lam, spread = self.problem.lam, np.sqrt(loss.Delta / self.problem.M)  # of a gradient's sampling noise
        own = CavityField(*(column[self.group] for column in cavity))
        curvature = own.curvature * self.relative(loss.curvature)
        bulk = correction("bulk_response", own.fpr, self._inflation, own.mean_square, curvature, spread**2)
        susceptibility = self._loading * bulk["susceptibility"][:, None]
        noise = self._bulk_normals * np.sqrt(bulk["variance"])[:, None]
        J = about + susceptibility * loss.gradient + noise
        draw_loops.add_susceptibility(loss.hessian, which_hessian, susceptibility)
        chosen = Selection(J, np.empty_like(J), loss.gradient, *np.empty((5, len(J))))
        near = (self.nodes.regression, self.nodes.residual, self._row)
        tolerance = 0.3 * _ACCURACY * spread.mean() * self._noise_scale + 1e-14 * lam
        model = (loss.gradient, loss.hessian, which_hessian, near, self._near_noise(loss), curvature)
        if not draw_loops.fit_with_near(*model, lam, self._penalties, tolerance, chosen):
            raise UnsolvedError(_NO_MINIMUM)
        return chosen._replace(effective=chosen.effective - susceptibility * loss.gradient - noise)


class CountedDraws(Draws):
    """At low degree, a draw is how often each pattern of the neighbours occurs, and its own loss is minimised."""

    def _start(self, J: np.ndarray) -> None:
        self._draw_patterns()
        self._J = J[self.node]
        scatter = 4 * self.nodes.degree / np.sqrt(self.problem.M)
        self._largest_margin = 1.5 * np.abs(J).sum(axis=1).max() + (2.0 + scatter) * min(
            self.problem.corner or 1, 1
        )

    def _draw_patterns(self) -> None:
        chances, M, x = self.nodes.pattern_chances, self.problem.M, patterns(self.nodes.degree)
        self._patterns, self._pattern_row = x[None], 0 * self.node
        self._residual = ResidualMoments.empty(len(self.node), self.nodes.degree, has_field=False)
        self._counts = draw_loops.draw_counts(chances, self.node, M, self._normals(2 * len(x)))
        strongest = M * np.abs(self._counts.share @ x).max(axis=1, initial=0.0)
        is_tied = self.problem.is_corrected & (np.abs(strongest - self.problem.entry_level) < 1e-5)
        self._tied, self._tied_noise = np.flatnonzero(is_tied), self._counts.noise_mean[is_tied]
        # A draw has a false positive if their expected number passes this: with the chance 1 - exp(-expected).
        self._first_positive = self.rng.exponential(size=len(self.node))[is_tied]

    def _near_noise(self, loss: Expansion) -> np.ndarray:
        """Given the neighbours, a near spin has a mean, which skews its gradient."""
        nodes, near, Delta = self.nodes, self.nodes.near_count, loss.Delta[:, None] + 1e-100
        deviations = np.sqrt(np.minimum(nodes.non_neighbours.variances[:, :near], 1 - 1e-9))[self._row]
        means = np.sqrt(1 - deviations**2)
        skewness = transform(nodes.regression, self._row, self._residual.cubed) / (means * Delta**1.5)
        inputs = (skewness, loss.slope_fourth[:, None] / Delta**2, means, self.problem.M)
        skewed = correction("lopsided_quantile", self._near_normals / deviations, *inputs)["quantile"]
        return skewed * deviations * np.sqrt(Delta / self.problem.M)

    def lattice_factor(self, Delta: np.ndarray) -> np.ndarray | float:
        score = np.clip(self.problem.lam * np.sqrt(self.problem.M / (Delta + 1e-100)), 0.02, 30)
        step = np.minimum(np.abs(self._residual.slope) / np.sqrt(Delta + 1e-100), 1)
        hazard = (score + np.sqrt(score**2 + 3)) / 2  # of a normal variable, to within 10%
        inputs = (score, score, hazard, 1.0, step, 1 - step**2, 0.0, self.problem.M)
        return np.exp(correction("whole_counts", *inputs)["log_factor"])

    def _break_ties(self, fpr: np.ndarray) -> None:
        """A neighbour exactly at lam stays out of an empty fit, unless a false positive comes to add noise."""
        is_noisy = self._first_positive < self.bulk_size * fpr[self.group[self._tied]]
        self._counts.noise_mean[self._tied] = self._tied_noise * is_noisy[:, None]

    def fit(self, cavity: CavityField) -> Fits:
        self._break_ties(cavity.fpr)
        _, loss = self.fit_neighbours(cavity.chi, cavity.Q)
        chosen = self._select(self._J, loss, np.arange(len(self.node)), cavity)
        curvature = loss.curvature
        if self.problem.is_corrected:
            curvature = curvature - _reaction(
                chosen.true_positives + (self._penalties == 0).sum(), loss, self.problem.M
            )
        # Given the draw, a non-neighbour's gradient is a sum of fixed terms with random signs.
        kurtosis = -2 * loss.slope_fourth / (loss.Delta * loss.Delta + 1e-300)
        return Fits(chosen, loss.Delta, kurtosis, curvature, chosen.near_positives, chosen.near_variance)

    def fit_neighbours(self, chi: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, Expansion]:
        """Moves each draw's J to its minimum, on a grid of margins that is widened until it holds all fits."""
        problem, (count, d) = self.problem, self._J.shape
        loss = Expansion(np.empty((count, d)), np.empty((count, d, d)), *np.empty((4, count)))
        # Noise that is slight beside the grid's cells needs no quadrature.
        rule = gauss_rule(1 if Q.max() < 1e-5 else 9 if problem.is_kinked else 3)
        rule = _EVEN_RULE if problem.corner and len(rule[0]) > 1 else rule
        for _ in range(12):
            grid = _tabulate(problem.prox, chi, 2 * (self._largest_margin + 6 * np.sqrt(Q)) / _CELLS)
            steepness = np.abs(grid.slope[:, _CELLS // 2]).min() + problem.lam
            tolerance = _ACCURACY * steepness / np.sqrt(problem.M) * self._noise_scale
            data = ((self._patterns, self._pattern_row), self._counts, rule, self.group, grid, Q, problem.lam)
            used = draw_loops.fit_neighbours(*data, self._penalties, tolerance, self._J, loss, self._residual)
            if not used > 1:
                break
            self._largest_margin *= 2
        if not used <= 1:
            raise UnsolvedError(_NO_MINIMUM)
        return self._J, loss


class GaussianDraws(Draws):
    """At high degree, a draw is the expected loss with Gaussian noise in its gradient.

    The neighbours are then many enough for the cavity method: their number joins chi, and the scatter of their
    effective couplings joins Q, as the bulk's do.
    """

    def _start(self, J: np.ndarray) -> None:
        self._effective, self._recall = J, (J > 0).mean(axis=1)  # each node's means over its draws
        self._gradient_normals = self._normals(self.nodes.degree)

    def fit(self, cavity: CavityField) -> Fits:
        nodes, node, group = self.nodes, self.node, self.node_group
        M, prox = self.problem.M, self.problem.prox
        expected = expected_loss(nodes, prox, self._effective, cavity.chi[group], cavity.Q[group])
        (gradient, hessian, *moments), covariance = expected.expansion, expected.gradient_covariance
        noise = transform(np.linalg.cholesky(covariance / M), node, self._gradient_normals)
        gain = 1 + self._recall[:, None] / M  # takes a neighbour's own share out of chi
        gradient, hessian = (gradient[node] + noise) * gain[node], hessian * gain[:, :, None]
        loss = Expansion(gradient, hessian, *(column[node] for column in moments))
        chosen = self._select(self._effective[node], loss, node, cavity)
        self._recall = chosen.true_positives.reshape(len(group), -1).mean(axis=1) / nodes.degree
        self._effective = chosen.effective.reshape(len(group), -1, nodes.degree).mean(axis=1)
        deviation = chosen.effective - self._effective[node]
        variance = (deviation * transform(nodes.products, node, deviation)).sum(axis=1)
        curvature = loss.curvature
        if not self.problem.is_corrected:  # chi has subtracted the reaction, which the paper leaves out
            curvature = curvature + _reaction(chosen.true_positives, loss, M)
        kurtosis = loss.slope_fourth / (loss.Delta * loss.Delta) - 3
        count = chosen.true_positives + chosen.near_positives
        return Fits(chosen, loss.Delta, kurtosis, curvature, count, variance + chosen.near_variance)


def _reaction(fitted: np.ndarray, loss: Expansion, M: float) -> np.ndarray:
    inputs = (fitted, loss.curvature + 1e-300, loss.curvature_squared, M)
    return correction("refit", *inputs)["reaction"]


def _tabulate(prox: Rows, chi: np.ndarray, width: np.ndarray) -> EnvelopeGrid:
    """The envelope with its slope made linear in each cell, which keeps it convex across any kink."""
    slope = envelope(prox, width[:, None] * np.arange(-_CELLS // 2, _CELLS // 2 + 1), chi[:, None]).slope
    rises = (slope[:, 1:] + slope[:, :-1]) / 2 * width[:, None]
    # Summed outwards from the middle, where the fits are, since the ends may be huge.
    left, right = rises[:, : _CELLS // 2][:, ::-1], rises[:, _CELLS // 2 :]
    value = np.hstack([-left.cumsum(axis=1)[:, ::-1], right.cumsum(axis=1) - right])
    return EnvelopeGrid(value, slope[:, :-1].copy(), np.diff(slope) / width[:, None], width)
