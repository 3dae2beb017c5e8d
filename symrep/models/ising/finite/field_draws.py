"""Draws of a node whose spins have means, and whose fit has an unpenalised field."""

import functools
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.models.ising.finite import draw_loops
from symrep.models.ising.finite.draws import CavityField, CountedDraws, Fits, Problem
from symrep.models.ising.finite.expected_loss import Expansion, envelope
from symrep.models.ising.finite.field_statistics import NodesInFields
from symrep.models.ising.finite.kernels import correction

SIDES = np.array([1.0, -1.0])


class GradientTerms(NamedTuple):
    """A non-neighbour's gradient is the mean over the samples of r e: the residual r = m' s_0, times its own noise.

    Each array has a row for each draw.
    """

    skewness: np.ndarray  # of r
    kurtosis: np.ndarray  # of r: its fourth moment over its squared variance
    means: np.ndarray  # of each non-neighbour's spin, over the samples as r^2 weighs them
    variances: np.ndarray  # of each e, likewise


class FieldDraws(CountedDraws):
    nodes: NodesInFields

    def _draw_patterns(self) -> None:
        nodes, columns = self.nodes, self.nodes.degree + 1
        self._patterns, self._pattern_row = nodes.regressors, self.node
        normals = self._normals(2 * nodes.pattern_count)
        self._counts = draw_loops.draw_counts(nodes.pattern_chances, self.node, self.problem.M, normals)
        self._residual = draw_loops.ResidualMoments.empty(len(self.node), columns, has_field=True)
        self._penalties = np.where(np.arange(columns) < nodes.degree, self.problem.lam, 0.0)
        self._noise_scale = np.sqrt(
            (1 - nodes.own_mean**2).min() * (1 - nodes.neighbour_means**2).min(initial=1)
        )

    @functools.cached_property
    def typical(self) -> NodesInFields:
        """One node of each group."""
        return self.nodes.take(np.unique(self.node_group, return_index=True)[1])

    def fit(self, cavity: CavityField) -> Fits:
        """The bulk's equations take its gradients as Gaussian. What their long tail adds to chi and Q goes in here.

        A spin adds E[J g] / Delta to chi, and the variance of J e to Q.
        """
        fits, nodes, M = super().fit(cavity), self.typical, self.problem.M
        fourth = -fits.kurtosis * fits.Delta**2 / 2
        Delta, cubed, fourth = (
            self.mean(x)[:, None] + 1e-100 for x in (fits.Delta, self._residual.cubed[:, -1], fourth)
        )
        score = np.clip(self.problem.lam * np.sqrt(M / (Delta * nodes.bulk_variances)), 0.02, 30)
        means = SIDES[:, None, None] * nodes.other_means[:, nodes.near_count :]
        tails = correction("lopsided_tail", score, cubed / Delta**1.5, fourth / Delta**2, means, M)
        rate, tilt, normal = np.exp(tails["log_rate"]), np.clip(tails["tilt"], 0.02, 30), special.ndtr(-score)
        square = squared_excess(tilt)
        count = rate * (1 + (score - tilt) * (1 - square) / tilt) - normal
        variance = (
            (rate * square - normal * squared_excess(score)) * Delta / (M * cavity.curvature[:, None] ** 2)
        )
        count, variance = (
            np.maximum((x * nodes.bulk_counts).sum(axis=(0, 2)), 0)[self.group] for x in (count, variance)
        )
        return fits._replace(
            added_count=fits.added_count + count, added_variance=fits.added_variance + variance
        )

    def _break_ties(self, fpr: np.ndarray) -> None:
        """The fitted field moves a gradient off the lattice on which it could equal lam."""

    def gradient_terms(
        self, Delta: np.ndarray, fourth: np.ndarray, count: int | None = None
    ) -> GradientTerms:
        """Of the first `count` among the near spins and the bulk's strata, given <m'^2> and <m'^4>.

        Where a rare neighbour is present, the node's residual and the spins beyond it both vary more.
        """
        nodes, Delta = self.nodes, Delta + 1e-100
        B, means = nodes.other_regression[:, :count], nodes.other_means[:, :count]
        # A spin's variance is 1 - (its mean given the neighbours)^2, and (s - m)^2 = 1 - m^2 - 2 m (s - m).
        slopes = 2 * B * (B * nodes.neighbour_means[:, None] - means[:, :, None])
        shifts = self._residual.with_regressors[:, :-1] / Delta[:, None]
        plain = nodes.non_neighbours.variances[self.node, :count]
        return GradientTerms(
            self._residual.cubed[:, -1] / Delta**1.5,
            fourth / Delta**2,
            np.clip(means[self.node] + self.through_neighbours(B, shifts), -1 + 1e-6, 1 - 1e-6),
            np.maximum(plain + self.through_neighbours(slopes, shifts), plain / 10),
        )

    def rarer_class(self, Delta: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The samples in which s_0 has its rarer value: their share, and the mean and variance of r / sqrt(Delta)."""
        up = self._counts.share[:, : self.nodes.pattern_count // 2].sum(axis=1)
        side, share = np.where(up < 0.5, 1, -1), np.maximum(np.minimum(up, 1 - up), 0.5 / self.problem.M)
        # The field is fitted, so r sums to 0, and each class has half of <m'>.
        mean = side * self._residual.slope / (2 * share * np.sqrt(Delta + 1e-100))
        squares = (1 + side * self._residual.squared / (Delta + 1e-100)) / (2 * share)
        return share, mean, np.maximum(squares - mean**2, 0)

    def through_neighbours(self, B: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """Each draw's vector, times its node's matrix."""
        return draw_loops.transform(np.ascontiguousarray(B), self.node, np.ascontiguousarray(vectors))

    def _near_noise(self, loss: Expansion) -> np.ndarray:
        near = self.nodes.near_count
        terms = self.gradient_terms(loss.Delta, loss.slope_fourth, near)
        scores = self._near_normals / np.sqrt(self.nodes.non_neighbours.variances[self.node, :near])
        inputs = (terms.skewness[:, None], terms.kurtosis[:, None], terms.means, self.problem.M)
        skewed = correction("lopsided_quantile", scores, *inputs)["quantile"]
        return skewed * np.sqrt(terms.variances * loss.Delta[:, None] / self.problem.M)


def squared_excess(tilt: np.ndarray) -> np.ndarray:
    """The mean square by which a gradient passes lam, in standard deviations: as for a normal tail of this slope."""
    return correction("false_coupling", tilt)["mean_square"] * tilt**2


def without_couplings(problem: Problem, nodes: NodesInFields) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's best fit of endless samples by a field alone, with <m'^2> and <m''> there. The draws start at it."""
    chances, field = (1 + nodes.own_mean[:, None] * SIDES) / 2, np.zeros(len(nodes.ids))
    for step in 8 * 0.5 ** np.arange(16):
        at = envelope(problem.prox, field[:, None] * SIDES, np.full(1, 0.01))
        field -= step * np.sign((chances * at.slope) @ SIDES)
    J = np.column_stack([np.zeros_like(nodes.couplings), field])
    return J, (chances * at.slope**2).sum(axis=1), (chances * at.curvature).sum(axis=1)
