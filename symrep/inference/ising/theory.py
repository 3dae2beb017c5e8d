"""The theory's forecast, for a table that is like the theory's graphs.

The theory describes one neighbourhood of a regular graph of balanced spins with equal couplings. It is solved at the
table's degree and coupling. Both ends of a pair see much the same sampling noise, so the rule for an edge is taken to
join two correlated normal scores. A *level* is lam / |loss'(0)|, in units of correlation.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from symrep.fitting.margin_fit import prepare
from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.inference.ising.posterior import Posterior
from symrep.models.ising.losses import margin_loss

_DRAWS = 4000
_LEAST_LEVEL = 1.4  # in standard errors: below it the theory's neighbourhoods fill with false edges
# A table is like the theory's graphs within these bounds.
_MOST_BRANCHING = (
    0.7  # the growth of order from one shell of neighbours to the next: 1 where the paramagnetic phase ends
)
_MOST_SPREAD = 0.3  # of the couplings' sizes, relative to their mean
_MOST_MAGNETISATION = 0.2  # the root mean square of the spins' means


class Lasso(NamedTuple):
    """The estimator that the theory describes."""

    loss: str
    values: Mapping[str, float]  # of the loss's parameters
    lam: float
    rule: str


def theory_applies(regressions: Neighbourhoods, posterior: Posterior) -> bool:
    d, t = round(posterior.degree), np.tanh(posterior.K0)
    is_lopsided = np.mean(regressions.means**2) > _MOST_MAGNETISATION**2
    is_strong = max(d - 1, 1) * t * max(t, posterior.laws.bias()) > _MOST_BRANCHING
    is_uneven = posterior.laws.spread() > _MOST_SPREAD
    return d >= 1 and d * d <= regressions.size and not (is_lopsided or is_strong or is_uneven)


def consult_theory(
    regressions: Neighbourhoods, posterior: Posterior, lasso: Lasso
) -> tuple[float, float] | None:
    """The edges' precision and recall. None if the theory does not apply, or has no answer."""
    N, M, degree, K0 = regressions.size, regressions.samples, posterior.degree, posterior.K0
    loss = prepare(margin_loss(lasso.loss), lasso.values)
    level = lasso.lam / abs(loss.slope)
    if loss.has_corners or level < _LEAST_LEVEL / np.sqrt(M) or not theory_applies(regressions, posterior):
        return None
    from symrep.models.ising.model import Ising

    d = round(degree)
    size = max(N, d + 2)  # a false-positive rate needs a spin that is no neighbour
    model = Ising(loss=lasso.loss)
    node = model.sweep(N=size, M=M, d=d, K0=K0, lam=[lasso.lam], draws=_DRAWS, **lasso.values).iloc[0]
    if node["status"] != "ok":
        return None

    def kept(chance: float) -> float:
        """That the rule keeps a pair, if each end selects it with this chance."""
        one_end_only = 2 * special.owens_t(special.ndtri(chance), _owens_parameter(level, d, np.tanh(K0)))
        return float(chance - one_end_only if lasso.rule == "and" else chance + one_end_only)

    recall = kept(node["recall"])
    selected = degree * recall + (N - 1 - degree) * 2 * kept(node["fpr"] / 2)
    return (degree * recall / selected, recall) if selected > 0 else None


def _owens_parameter(level: float, d: int, t: float) -> float:
    """sqrt((1 - c) / (1 + c)) for Owen's T, where c is the correlation of the noise at a pair's two ends.

    Each end multiplies its own residual with the other's spin. So c is the squared correlation of a spin with
    its residual, taken here from the linear fit.
    """
    inflation = 1 + (d - 1) * t * t
    J = max(t - level, 0) / inflation
    c = (1 - d * J * t) ** 2 / (1 - 2 * d * J * t + d * J * J * inflation)
    return float(np.sqrt(max(1 - c, 0) / (1 + c)))
