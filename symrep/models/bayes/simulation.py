"""One simulated data set, and the estimate that generalised approximate message passing (GAMP) makes from it.

The algorithm is that of Rangan, "Generalized approximate message passing for estimation with random linear mixing".
Its two scalar functions are those of the free energy.
"""

import math
from typing import NamedTuple

import numpy as np

from symrep.compiler.kernels import RowKernel
from symrep.compiler.sampler import Sampler
from symrep.compiler.typed_law import TypedLaw
from symrep.errors import UnsolvedError
from symrep.models.regression import controls
from symrep.models.regression.finite_size import sample_size
from symrep.models.regression.matrix import Axes
from symrep.models.regression.population import Population
from symrep.parameters import Record

_DENOISERS = "symrep.models.bayes.denoisers"
_TEST_ROWS = 20_000
_INFORMED = 1e8  # qh S**2 of a start beside the truth
# Each damping is tried in turn, for this many steps. The steps end once they change the estimate by this share of its
# error, or the error is this share of S**2.
_DAMPINGS, _MOST_STEPS, _SETTLED, _EXACT = (0.8, 0.4, 0.15), 1000, 1e-4, 1e-12


class _Data(NamedTuple):
    design: np.ndarray
    responses: np.ndarray
    truth: np.ndarray


class _Posterior(NamedTuple):
    mean: np.ndarray
    variance: float  # of one coefficient, on average


class MessagePassing:
    def __init__(self, teacher: TypedLaw, population: Population) -> None:
        self._population, self._is_binary = population, teacher.is_binary
        self._responses = Sampler.of("symrep.models.bayes.rows.kinds:responses", teacher)
        self._of_coefficients = RowKernel.of(
            f"{_DENOISERS}:of_coefficients", population.prior, is_adaptive=True
        )
        self._of_rows = RowKernel.of(f"{_DENOISERS}:of_rows", teacher, is_adaptive=True)
        self._of_teacher = [x.name for x in teacher.parameters]

    def trial(self, point: Record, rng: np.random.Generator, *, is_hard: bool) -> dict[str, float]:
        """If the theory says that the point `is_hard`, the posterior mean is found by starting beside the truth."""
        n, p = sample_size(point), int(point["p"])
        truth, design = self._population.draw(p, point, rng), rng.standard_normal((n, p)) / math.sqrt(p)
        fields = design @ truth
        data = _Data(design, self._draw(fields, point, rng), truth)
        # A hint that vanishes as p grows, and stands above a data set's own noise, breaks any symmetry.
        reached = self._settled(data, point, 1 / math.sqrt(p), rng)
        best = self._settled(data, point, _INFORMED, rng) if is_hard else reached
        measured = {"mse": np.mean((best.mean - truth) ** 2), "mse_amp": np.mean((reached.mean - truth) ** 2)}

        # New rows' true and fitted fields are jointly Gaussian, so the rows need not be drawn.
        factor = np.linalg.qr(np.column_stack([truth, best.mean]) / math.sqrt(p), mode="r")
        h, u = np.transpose(factor) @ rng.standard_normal((2, _TEST_ROWS))
        new_responses = self._draw(h, point, rng)
        if self._is_binary:
            plus, minus = (
                self._rows(point, u, label, best.variance)["log_evidence"] for label in (1.0, -1.0)
            )
            measured["test_error"] = np.mean(1 - new_responses * np.sign(plus - minus)) / 2
        return measured | controls.of_signal(truth, Axes(np.ones(p)), self._population, point, rng)

    def _draw(self, fields: np.ndarray, point: Record, rng: np.random.Generator) -> np.ndarray:
        return self._responses.sample(rng, len(fields), h=fields, **{x: point[x] for x in self._of_teacher})

    def _rows(
        self, point: Record, fields: np.ndarray, y: np.ndarray | float, v: float
    ) -> dict[str, np.ndarray]:
        return self._of_rows(point | {"field_variance": v}, fields, y, level=0)

    def _coefficients(self, point: Record, seen: np.ndarray, qh: float) -> _Posterior:
        found = self._of_coefficients(point | {"qh": qh}, seen, level=0)
        return _Posterior(found["mean"], found["variance"].mean())

    @np.errstate(all="ignore")
    def _settled(self, data: _Data, point: Record, known: float, rng: np.random.Generator) -> _Posterior:
        power = self._population.size(point) ** 2
        hint = data.truth + math.sqrt(power / known) * rng.standard_normal(len(data.truth))
        mean, variance = self._coefficients(point, hint, known / power)
        for damping in _DAMPINGS:
            start = _Posterior(mean, max(variance, 4 * power / (4 + len(data.responses))))
            if found := self._iterated(data, point, start, damping, _EXACT * power):
                return self._facing_the_truth(data, point, found)
        raise UnsolvedError("message passing does not settle")

    def _iterated(
        self, data: _Data, point: Record, posterior: _Posterior, damping: float, exact: float
    ) -> _Posterior | None:
        design, responses, _ = data
        (mean, variance), (n, p) = posterior, design.shape
        slopes, earlier, stiffness, qh, share = np.zeros(n), mean, 0.0, 0.0, 1.0
        for _ in range(_MOST_STEPS):
            # Onsager's term takes out what a row has already done to the estimate.
            rows = self._rows(point, design @ mean - variance * slopes, responses, variance)
            # The two agree on average, but only the second is sure to be positive.
            own_stiffness, noise = -n / p * rows["curvature"].mean(), n / p * np.mean(rows["slope"] ** 2)
            precision = max(own_stiffness, noise / 2)
            slopes, qh = slopes + share * (rows["slope"] - slopes), qh + share * (precision - qh)
            stiffness += share * (own_stiffness - stiffness)
            earlier = earlier + share * (mean - earlier)
            new = self._coefficients(point, (stiffness * earlier + slopes @ design) / qh, qh)
            change = np.mean((new.mean - mean) ** 2)
            if not np.isfinite(change + new.variance):
                return None
            is_steady = abs(new.variance - variance) < _SETTLED * variance and change < _SETTLED**2 * variance
            if is_steady or new.variance < exact:
                return new
            mean, variance = (
                mean + damping * (new.mean - mean),
                variance + damping * (new.variance - variance),
            )
            share = damping
        return None

    def _facing_the_truth(self, data: _Data, point: Record, found: _Posterior) -> _Posterior:
        """If the data cannot tell b from -b, neither can any estimator, and the error is that of the nearer."""
        if found.mean @ data.truth >= 0:
            return found
        fields = data.design @ found.mean
        own, mirrored = (
            self._rows(point, sign * fields, data.responses, found.variance)["log_evidence"]
            for sign in (1, -1)
        )
        return found._replace(mean=-found.mean) if np.allclose(own, mirrored) else found
