"""A result's means at three sizes, extrapolated to an infinite one, and the verdict on the theory from that.

The means are fitted by  limit + a/size + b/size**2.  Nothing here uses the theory to estimate the limit.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from symrep.parameters import Record
from symrep.study.campaigns import verdict
from symrep.study.campaigns.comparison import Comparison
from symrep.study.campaigns.resolution.ladder import RUNGS
from symrep.study.campaigns.resolution.rung import Rung, as_fields, result_names
from symrep.study.campaigns.simulable import Simulable

_CERTAIN = 3.0  # standard errors
# For a bias that falls as 1/sqrt(size), at sizes in the ratio 4: the error of the limit over the size**-2 term,
# and over the difference between the two largest sizes' means. These are 14 and 0.62, rounded up.
_SLOW_BY_TERM, _SLOW_BY_STEP = 15.0, 2 / 3
# In resolutions: how far from such a bias's limit a theory may be and pass. One that is 2.5 off then seldom does.
_MOST_SLOW_MISS = 1.5
# Rounding a count, such as that of the rows, can move a result by about this over the size.
_ROUNDED_ROWS = 2.0
_RARE = 4.0  # a mean of fewer standard errors than this may rest on a handful of events


def _weights(sizes: Sequence[int]) -> np.ndarray:
    """Lagrange's, for the value at 0 of the polynomial in 1/size through the means at these sizes."""
    return np.array([math.prod(own / (own - other) for other in sizes if other != own) for own in sizes])


class Limit:
    """Of one result. With a single rung it is that rung's mean."""

    def __init__(self, rungs: Sequence[Rung], name: str) -> None:
        self.sizes = [rung.size for rung in rungs]
        self.means = [rung.mean(name) for rung in rungs]
        self._values, self._errors, trials = np.transpose(self.means)
        self.weights = _weights(self.sizes)
        self.value = float(self.weights @ self._values)
        variances = (self.weights * self._errors) ** 2
        self.error = math.sqrt(variances.sum())
        # Welch's degrees of freedom, with each size's halved for the controls, and for stopping by the scatter.
        shares = variances / variances.sum() if self.error else np.eye(len(rungs))[-1]
        self.freedom = max(1, int(1 / np.sum(shares**2 / (trials / 2))))

    @property
    def bias(self) -> float:
        """At the largest size."""
        return self.means[-1].value - self.value

    @property
    def _last_term(self) -> tuple[float, float]:
        """How far the limit moves if the smallest size is dropped, and the standard error of that."""
        contrast = self.weights - np.append(0, _weights(self.sizes[1:]))
        return float(contrast @ self._values), float(np.linalg.norm(contrast * self._errors))

    def truncation(self, certainty: float = 0.0) -> float:
        """A bound on the terms left out: the last one kept, less `certainty` times its standard error."""
        term, noise = self._last_term
        bound = max(0.0, abs(term) - certainty * noise)
        if term * self.bias < 0:  # the bias falls more slowly than 1/size
            bound = max(bound, _SLOW_BY_TERM * (abs(term) - _CERTAIN * noise))
        return bound

    @property
    def slow_error(self) -> float:
        """The error of `value` if the bias falls as 1/sqrt(size), as far as the means leave room for that."""
        step = self.means[-2].value - self.means[-1].value
        term, noise = self._last_term
        size = min(_SLOW_BY_STEP * abs(step), _SLOW_BY_TERM * (abs(term) + _CERTAIN * noise))
        return math.copysign(size, step)

    def unevenness(self, scale: float) -> float:
        """How wrong the limit could be if the bias is no series in 1/size, in a way that these trials may hide."""
        return abs(self.slow_error) + _ROUNDED_ROWS * max(scale, abs(self.value)) / self.sizes[-1]

    @property
    def is_rare(self) -> bool:
        return abs(self.means[-1].value) <= _RARE * self.means[-1].error


class Evidence:
    """What some rungs say of a point's theory. `record` is the verdict, as yet without advice."""

    def __init__(
        self, model: Simulable, theory: Record, rungs: Sequence[Rung], resolution: float, points: int
    ) -> None:
        self.rungs, self.is_extrapolated = rungs, any(rung.sizes for rung in rungs)
        names = result_names(rungs)
        is_complete = len(rungs) == (RUNGS if self.is_extrapolated else 1)
        self.limits = {
            name: Limit(rungs, name)
            for name in names
            if is_complete and all(rung.mean(name).trials > 1 for rung in rungs)
        }
        measured = self._measured(names)
        self.comparisons: dict[str, Comparison] = {}
        if self.limits:
            largest, scales = theory | rungs[-1].sizes, model.scales(theory)
            for name, plain in verdict.comparisons(model, largest, measured, 0, points).items():
                own = plain._replace(trials=self.limits[name].freedom + 1, may_be_binary=False)
                is_headline = not model.headline or name in model.headline
                if self.is_extrapolated and own.allowance < math.inf:
                    limit, scale = self.limits[name], scales.get(name, 0)
                    own = (
                        _of_headline(own, limit, scale, resolution)
                        if is_headline
                        else _of_other_result(own, limit, scale)
                    )
                self.comparisons[name] = own
        self.record = verdict.side_by_side(theory, measured, self.comparisons) | {"resolution": resolution}
        if self.is_extrapolated:
            self.record |= {name + "_size_bias": limit.bias for name, limit in self.limits.items()}
        self.record |= as_fields(rungs)

    def _measured(self, names: Sequence[str]) -> Record:
        measured: Record = {}
        for name in names:
            limit = self.limits.get(name)
            measured |= {name: limit and limit.value, name + "_se": limit and limit.error}
            defined = sum(rung.mean(name).trials for rung in self.rungs)
            if defined < sum(rung.trials for rung in self.rungs):
                measured[name + "_trials"] = defined
        return measured


def _of_headline(comparison: Comparison, limit: Limit, scale: float, resolution: float) -> Comparison:
    """A verdict that an uneven bias could overturn widens the tolerance, and so may call for a larger size."""
    narrow = comparison._replace(allowance=limit.truncation())
    wide = comparison._replace(allowance=limit.truncation() + limit.unevenness(scale))
    miss = comparison.theory - limit.value
    if abs(miss) > narrow.tolerance:
        return wide if abs(miss) <= wide.tolerance else narrow
    most = _MOST_SLOW_MISS * resolution * max(scale, abs(comparison.theory))
    return wide if abs(miss + limit.slow_error) > most else narrow


def _of_other_result(comparison: Comparison, limit: Limit, scale: float) -> Comparison:
    """No trials are run for its sake. If they hardly show it, the model's own allowance stays."""
    kept = comparison.allowance if limit.is_rare else 0.0
    return comparison._replace(allowance=kept + limit.truncation() + limit.unevenness(scale))
