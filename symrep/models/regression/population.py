"""The true coefficients: their law, and those of a simulated data set."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.compiler.sampler import Sampler
from symrep.compiler.typed_law import TypedLaw
from symrep.errors import UnsolvedError
from symrep.numeric import surveys
from symrep.parameters import Parameter

SPIKE_AND_SLAB = TypedLaw(
    "Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])",
    "prior",
    signs={"S": "positive", "sparsity": "positive"},
)
SLAB = Sampler.of("symrep.models.regression.coefficients:usual_slab")
RATES = ("nonzero", "tpr", "fpr", "fdp")  # of a fit that selects
SIZE_MEANING = "the root mean square of the true coefficients"
_PARAMETERS = [
    Parameter("S", SIZE_MEANING, above=0),
    Parameter("sparsity", "the share of true coefficients that are not 0", above=0, at_most=1, default=1.0),
]
_WIDTH = Parameter("width", "features per input", above=0, typical=2)
_STRATUM = 32  # draws of a typed prior, for each one that is kept


class Population(NamedTuple):
    """With `is_correlated`, the rows' covariance has the eigenvalues of the table "spectrum".

    With an `activation`, the fit sees random features of the rows that the true coefficients act on.
    They are 0 or not in blocks of `group`.
    """

    prior: TypedLaw = SPIKE_AND_SLAB
    is_correlated: bool = False
    activation: Formula | None = None
    group: int = 1

    @property
    def parameters(self) -> list[Parameter]:
        own = _PARAMETERS if self.prior.is_short_form else self.prior.parameters
        return [*own, _WIDTH] if self.activation else own

    def size(self, point: Mapping[str, float]) -> float:
        """S, which is a parameter of the usual prior and a result of any other."""
        return point["S"] if self.prior.is_short_form else float(self.prior.survey(point)[surveys.SIZE])

    def sparsity(self, point: Mapping[str, float]) -> float:
        """The share of true coefficients that are not 0."""
        return (
            point["sparsity"]
            if self.prior.is_short_form
            else 1 - float(self.prior.survey(point)[surveys.ZEROS])
        )

    def mean(self, point: Mapping[str, float]) -> float:
        return 0.0 if self.prior.is_short_form else float(_mean_kernel(self.prior)(point, 0.0)["mean"])

    def draw(
        self, p: int, point: Mapping[str, float], rng: np.random.Generator, *, uncorrelated: bool = False
    ) -> np.ndarray:
        """Each has the prior's law. To spare trials, together they follow it more closely than independent ones do.

        Strata fix the sum of a typed prior's draws, which correlated covariates would see: `uncorrelated` has none.
        """
        if not self.prior.is_short_form:
            size = 1 if uncorrelated else _STRATUM
            strata = np.sort(self.prior.sample(rng, size * p, point)).reshape(p, size)
            truth = rng.permutation(strata[np.arange(p), rng.integers(size, size=p)])
            if not truth.any():
                raise UnsolvedError("every true coefficient that was drawn is 0: raise p")
            return truth
        signal, S, sparsity = np.zeros(p), point["S"], point["sparsity"]
        blocks = signal.reshape(-1, self.group)
        count = max(1, int(sparsity * len(blocks) + rng.random()))  # rounded at random, so right on average
        slabs = SLAB.sample(rng, count * self.group, S=S, sparsity=sparsity).reshape(count, -1)
        blocks[rng.choice(len(blocks), count, replace=False)] = slabs
        return signal * (S / np.sqrt(np.mean(signal**2)))


@functools.lru_cache(maxsize=16)
def _mean_kernel(prior: TypedLaw) -> RowKernel:
    return RowKernel.of("symrep.models.regression.sampled.side:prior_mean", prior, is_adaptive=True)


def selection(b: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """What `CoefficientSide.selection` predicts, in one fit."""
    chosen, is_true = b != 0, truth != 0
    groups = {"nonzero": chosen, "tpr": chosen[is_true], "fpr": chosen[~is_true]}
    rates = {name: float(group.mean()) if len(group) else np.nan for name, group in groups.items()}
    return rates | {"fdp": float((chosen & ~is_true).sum() / max(1, chosen.sum()))}
