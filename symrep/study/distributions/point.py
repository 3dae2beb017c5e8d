"""The distributions of all a model's quantities at one point."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Columns, Record, size, unknown, whole_number
from symrep.study.distributions.distribution import Distribution
from symrep.study.distributions.quantity import CompiledFunction, DistributionFunction, Quantity
from symrep.study.progress import progress
from symrep.study.solutions import Branching, labelled
from symrep.study.solve import Settings, parameter_columns
from symrep.tables import records

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TRIALS = 20
_BYTES_PER_VALUE = 64  # as it is pooled, sorted and compared


class Distributed(Branching, Protocol):
    """What this verb needs of a model. `study.declaration` says what each member means."""

    options: dict[str, Any]
    formulas: dict[str, Any]
    plotted: Any
    headline: Any

    def points(self, values: Mapping[str, Any], simulating: bool = False) -> Columns: ...
    def memory(self, point: Record) -> float: ...
    def quantities(self, record: Record) -> Mapping[str, Quantity]: ...
    def measure_quantities(self, point: Record, rng: np.random.Generator) -> Mapping[str, Any]: ...


class Distributions(Mapping[str, Distribution]):
    """A `Distribution` for each quantity, by name. `record` is the solved point, as `solve` gives it."""

    def __init__(self, model: Distributed, record: Record, by_name: dict[str, Distribution]) -> None:
        self._model, self.record, self._by_name = model, record, by_name

    def __getitem__(self, name: str) -> Distribution:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __repr__(self) -> str:
        return repr(self._by_name)

    @property
    def point(self) -> Record:
        return {name: self.record[name] for name in self._model.parameters if name in self.record}

    @property
    def is_sampled(self) -> bool:
        """Whether the theory is a Monte Carlo one, so that each `error` is a standard error."""
        return any(name.endswith("_theory_se") for name in self.record)

    def plot(self) -> Figure:
        """Each density over any simulation's histogram, with the atoms on a scale of their own."""
        from symrep.plots.distributions import plot

        return plot(self._model, self.point, list(self.values()))


def distributions(
    model: Distributed, values: Mapping[str, Any], settings: Settings, trials: Any = None, shown: Any = ()
) -> Distributions:
    """They are simulated too if `values` holds a parameter that only a simulation takes, or if `trials` is given."""
    is_simulated = trials is not None or any(
        parameter.simulation and values.get(name) is not None for name, parameter in model.parameters.items()
    )
    count = TRIALS if trials is None else whole_number("trials", trials, 1)
    points = model.points(values, simulating=is_simulated)
    if size(points) > 1:
        raise InputError("distributions are for one point: give each parameter one value")
    [record] = records.rows(labelled(model, points, settings))
    if record["status"] != "ok":
        raise UnsolvedError(record["status"])
    quantities = model.quantities(record)
    found = {}
    for name in shown or quantities:
        if name not in quantities:
            raise InputError(unknown("quantity", name, quantities))
        if not isinstance(quantity := quantities[name], Quantity):
            raise InputError(f"the quantity {name} must be a symrep.Quantity, not {type(quantity).__name__}")
        found[name] = Distribution(quantity, _function(model, name, quantity, record, settings))
    if is_simulated:
        [point] = records.rows(parameter_columns(model, points, labelled=False)) or [{}]
        for name, data_sets in _simulated(model, point, list(found), count, settings.seed).items():
            found[name].compare(data_sets)
    return Distributions(model, record, found)


def _function(
    model: Distributed, name: str, quantity: Quantity, record: Record, settings: Settings
) -> DistributionFunction:
    if not isinstance(quantity.law, functools.partial):
        return CompiledFunction(name, quantity, record, model.results, model.tables)
    from symrep.study.distributions.sampled import SampledFunction

    return SampledFunction(name, quantity.law(settings), quantity.breaks)


def _simulated(
    model: Distributed, point: Record, names: list[str], trials: int, seed: int
) -> dict[str, list[np.ndarray]]:
    """Each quantity's values in each data set. These are the data sets of `simulate`, for the same seed."""
    from threadpoolctl import threadpool_limits

    from symrep.study.campaigns import memory
    from symrep.study.campaigns.campaign import require
    from symrep.study.campaigns.workers import stream

    require(model.memory(point), available := memory.for_one_process(), "one simulated data set")
    found: dict[str, list[np.ndarray]] = {name: [] for name in names}
    with threadpool_limits(1), progress(trials, "data set") as advance:
        for trial in range(trials):
            try:
                measured = model.measure_quantities(dict(point), stream(point, seed, trial))
            except UnsolvedError as cause:
                # Those that are left would be a biased sample.
                raise UnsolvedError(f"simulated data set {trial + 1} of {trials} failed: {cause}") from None
            for name in names:
                found[name].append(values := np.asarray(measured.get(name, ()), dtype=float).ravel())
                if not (len(values) and np.isfinite(values).all()):
                    raise InputError(f"measure_quantities must give an array of finite values for {name}")
                require(_BYTES_PER_VALUE * len(values) * trials, available, f"{trials:,} trials")
            advance(1)
    return found
