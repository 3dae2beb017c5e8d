"""Hypothesis strategies and assertions that check a model, for its author's own test suite.

    @given(testing.points(model, beta=(0.5, 3), h=(0.1, 1)), testing.displacements(model))
    def test_derivatives(point, displacement):
        testing.assert_derivatives(model, point, displacement)

Each assertion first solves the model at `point`, and raises UnsolvedError if it cannot.
"""

import functools
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from hypothesis import strategies as st

from symrep.compiler.kernels import RowKernel
from symrep.errors import InputError, UnsolvedError
from symrep.models.cox import reference as cox_reference
from symrep.models.cox.laws import NO_CENSORING, compiled_laws
from symrep.models.cox.model import Cox
from symrep.numeric.rows import apply
from symrep.numeric.state import SMALL
from symrep.parameters import Parameter, unknown
from symrep.study.campaigns.verdict import missed
from symrep.study.model import Model
from symrep.symbolic.exact import to_mpmath
from symrep.tables import records
from symrep.theory import Theory

__all__ = [
    "assert_agrees_with_simulation",
    "assert_derivatives",
    "assert_error_is_honest",
    "assert_kernels",
    "assert_stationary",
    "displacements",
    "points",
]

Point = Mapping[str, Any]

_LEVELS = range(2, 14, 2)
_STEP = 1e-4
_DIGITS = 18


def points(model: Model, /, **ranges: Any) -> st.SearchStrategy[dict[str, float]]:
    """Values of the parameters. Give each a number, a strategy or `(low, high)`, in logarithms if low > 0.

    A required parameter that is left out ranges over moderate values within its domain.
    """
    for name in ranges.keys() - model.parameters.keys():
        raise InputError(unknown("parameter", name, model.parameters))
    return st.fixed_dictionaries(
        {
            name: _values(parameter, ranges.get(name))
            for name, parameter in model.parameters.items()
            if name in ranges
            or (parameter.default is None and not (parameter.optional or parameter.simulation))
        }
    )


def _values(parameter: Parameter, given: Any) -> st.SearchStrategy[float]:
    if isinstance(given, st.SearchStrategy):
        return given
    if given is None:
        least, most = max(parameter.above, parameter.at_least), min(parameter.below, parameter.at_most)
        middle = parameter.typical or (least + 1 if math.isfinite(least) else min(1, most - 1))
        given = (max(middle - abs(middle) / 2, least), min(middle + abs(middle), most))
        if math.isfinite(most - least):
            given = (0.9 * least + 0.1 * most, 0.1 * least + 0.9 * most)
    if isinstance(given, int | float):
        return st.just(given)
    low, high = given
    # Even steps, since Hypothesis's floats favour denormals and the like over the range's interior.
    values = (np.geomspace if low > 0 else np.linspace)(low, high, 1001).tolist()
    return st.sampled_from([round(x) if parameter.whole else x for x in values if parameter.allows(x)])


def displacements(model: Model, size: float = 0.05) -> st.SearchStrategy[dict[str, float]]:
    """Relative changes of the iterated unknowns, for checks away from the solution."""
    change = st.integers(-100, 100).map(lambda percent: size * percent / 100)
    return st.fixed_dictionaries(dict.fromkeys(_iterated(model.theory), change))


def assert_stationary(model: Model, point: Point, rtol: float = 1e-6) -> None:
    """The solution is a stationary point of the free energy, by numerical differentiation.

    An unknown that rests at 0, the end of its domain, is exempt.
    """
    values = _solved(model, point)
    energy = _Reference(model, values).energy(_level(model, values))
    units = _units(model.theory, values)
    slopes = {name: _numerical_slope(energy, values, name, unit)[0] for name, unit in units.items()}
    # A slope is small compared with what it would be a small step away.
    size = abs(energy(values)[0])
    for name, unit in units.items():
        aside = values | {name: values[name] + 10 * _STEP * unit}
        reach = size + abs(_numerical_slope(energy, aside, name, unit)[0])
        _assert_close(f"the free energy's slope in {name}", slopes[name], 0.0, rtol * reach, values)


def assert_derivatives(
    model: Model, point: Point, displacement: Point | None = None, rtol: float = 1e-6
) -> None:
    """The derived gradient and the solver's Jacobian match numerical differentiation, near the solution."""
    theory, values = model.theory, _solved(model, point)
    for name, unit in _units(theory, values).items():
        values[name] += unit * (displacement or {}).get(name, 0)
    level = _level(model, values)
    evaluation = theory.evaluate(values, model.tables, level)
    values |= evaluation.unknowns
    units, names = _units(theory, values), list(evaluation.unknowns)

    reference = _Reference(model, values)
    energy = reference.energy(level)
    free_energy, *gradient = energy(values)
    for name, unit in units.items():
        derived = gradient[list(reference.conditions).index(name)] * unit
        numerical = _numerical_slope(energy, values, name, unit)[0]
        limit = rtol * (abs(free_energy) + abs(numerical))
        _assert_close(f"the free energy's slope in {name}", derived, numerical, limit, values)

    # The other unknowns follow from the iterated ones, each through its own equation.
    count = len(_iterated(theory))
    chain = np.eye(len(names), count)
    for row in range(count, len(names)):
        chain[row] = evaluation.partials[row, :row] @ chain[:row]
    jacobian = evaluation.partials @ chain
    moved = [name for name in names[:count] if name in units]
    derived = np.array([jacobian[:, names.index(name)] * units[name] for name in moved])
    for name, column in zip(moved, derived, strict=True):
        numerical = _numerical_slope(
            lambda at: theory.evaluate(at, model.tables, level).sides, values, name, units[name]
        )
        limits = rtol * (np.abs(evaluation.sides) + np.abs(derived).max(axis=0))
        for row, equation in enumerate(names):
            subject = f"the slope of {equation}'s equation in {name}"
            _assert_close(subject, column[row], numerical[row], limits[row], values)


def assert_kernels(
    model: Model, point: Point, only: Collection[str] | None = None, rtol: float = 1e-10
) -> None:
    """The compiled equations and results match mpmath at the solution, or `only` those of the given names.

    mpmath takes about a second for a single average, and a minute for a double one.
    """
    values = _solved(model, point)
    evaluation = model.theory.evaluate(values, model.tables, _level(model, values))
    values |= evaluation.unknowns
    compiled = dict(zip(evaluation.unknowns, evaluation.sides, strict=True)) | evaluation.results
    reference = _Reference(model, values)
    for name in reference.among(compiled) if only is None else only:
        exact = reference.exactly(name, values)
        _assert_close(f"the kernel of {name}", compiled[name], exact, rtol * (abs(exact) + SMALL), values)


def assert_error_is_honest(model: Model, point: Point, results: Collection[str] | None = None) -> None:
    """The unknowns, and all or the given results, are within the reported `error` of mpmath's."""
    theory, values = model.theory, _solved(model, point)
    evaluation = theory.evaluate(values, model.tables, _level(model, values))
    reference = _Reference(model, values)
    conditions, free = reference.conditions, _units(theory, values)
    rows = [list(evaluation.unknowns).index(name) for name in free]
    is_explicit = np.array([conditions[name].is_explicit for name in free])

    # One Newton step on mpmath's equations squares the error, so it lands on their solution.
    gaps = [reference.exactly(x, values) - values[x] * conditions[x].is_explicit for x in free]
    units = np.array(list(free.values()))
    jacobian = (evaluation.partials[np.ix_(rows, rows)] - np.diag(is_explicit)) * units
    sizes = np.abs(jacobian).max(axis=1)
    steps = units * np.linalg.solve(jacobian / sizes[:, None], gaps / sizes)
    exact = {name: values[name] - step for name, step in zip(free, steps, strict=True)}
    for name in reference.among(evaluation.results) if results is None else results:
        exact[name] = reference.exactly(name, values | exact)
    for name, value in exact.items():
        is_relative = name in conditions and conditions[name].unknown.is_nonzero
        limit = (values["error"] + 1e-13) * (abs(value) + (0 if is_relative else SMALL))
        _assert_close(f"{name}, with error {values['error']:.1e},", values[name], value, limit, values)


def assert_agrees_with_simulation(
    model: Model,
    point: Point,
    trials: int | None = None,
    seed: int = 0,
    *,
    resolution: float | None = None,
    budget: float | None = None,
    jobs: int | None = 1,
) -> None:
    """`validate` passes, with these arguments. The point includes the simulation's own parameters, such as its size."""
    table = model.validate(trials=trials, seed=seed, resolution=resolution, budget=budget, jobs=jobs, **point)
    for record in records.rows({name: column.to_numpy() for name, column in table.items()}):
        if not record["agrees"]:
            causes = [
                f"{name} is {record[name]:.6g} in theory and {record[name + '_sim']:.6g} in simulation"
                for name in missed(record)
            ]
            raise AssertionError(
                f"{'; '.join(causes) or record['advice'] or record['status']}, at {dict(point)}"
            )


def _solved(model: Model, point: Point) -> dict[str, float]:
    """The parameters and the solution of the equations of state."""
    columns = model.points(point)
    solution = model.theory.solve(columns, model.tables)
    [status] = solution.pop("status")
    if status != "ok":
        raise UnsolvedError(f"at {dict(point)}: {status}")
    values = {name: float(column[0]) for name, column in (columns | solution).items()}
    return NO_CENSORING | values if isinstance(model, Cox) else values


def _level(model: Model, values: Point) -> int:
    """A fineness of quadrature that is well past what the equations need."""
    sides = functools.cache(lambda level: model.theory.evaluate(values, model.tables, level).sides)
    return next(
        (k for k in _LEVELS if np.allclose(sides(k - 2), sides(k), rtol=1e-8, atol=1e-14)), _LEVELS.stop
    )


def _iterated(theory: Theory) -> list[str]:
    return theory.values[: len(theory.kernel.spec["explicit"])]


def _units(theory: Theory, values: Point) -> dict[str, float]:
    """The natural size of a change in each unknown that is free to move."""
    units = {}
    for symbol in theory.system.unknowns:
        size = abs(values[symbol.name])
        if symbol.is_nonnegative is None:
            units[symbol.name] = 1 + size
        elif size > (0 if symbol.is_nonzero else 1e-12):
            units[symbol.name] = size
    return units


class _Reference:
    """What the solver is held against near some `values`: the model's system, evaluated by other means.

    Cox's exact hazard is a function. It is solved for afresh, and what it leaves is a system like any other.
    """

    def __init__(self, model: Model, values: Point) -> None:
        self._tables = model.tables
        self._added: Callable[[Point], Point] = lambda at: {}
        if isinstance(model, Cox) and model.is_exact:
            self._system, self._is_adaptive = (
                cox_reference.tangent_system(model.penalty, model.population),
                False,
            )
            self._added = cox_reference.settled_hazard(compiled_laws(model.outcome), values).tangent
        else:
            self._system, self._is_adaptive = model.theory.system, model.theory.kernel.spec["is_adaptive"]
        self.conditions = {condition.unknown.name: condition for condition in self._system.conditions}
        self._expressions = self._system.results | {name: x.value for name, x in self.conditions.items()}

    def among(self, names: Collection[str]) -> list[str]:
        """Those that the system states. A kernel may have outputs of its own."""
        return [name for name in names if name in self._expressions]

    def exactly(self, name: str, values: Point) -> float:
        """An unknown's equation of state, or a result."""
        if name not in self._expressions:
            raise InputError(unknown("result", name, self._expressions))
        symbols, values = list(self._expressions[name].free_symbols), {**values, **self._added(values)}
        with mpmath.workdps(_DIGITS):
            function = to_mpmath(self._expressions[name], symbols, self._tables, reduce=True)
            return float(function(*(values[symbol.name] for symbol in symbols)))

    def energy(self, level: int) -> Callable[[Point], np.ndarray]:
        """The free energy, then its gradient, as a function of all the unknowns."""
        unknowns = tuple(condition.unknown for condition in self.conditions.values())
        outputs = (self._system.free_energy, *(self._system.gradient[x] for x in unknowns))
        kernel = _row_kernel(unknowns, outputs, self._is_adaptive)

        def evaluate(at: Point) -> np.ndarray:
            rows = kernel.bind({**at, **self._added(at)}, self._tables, level)
            return apply(rows, *(at[name] for name in self.conditions))

        return evaluate


@functools.lru_cache(maxsize=32)
def _row_kernel(inputs: tuple[sp.Symbol, ...], outputs: tuple[sp.Expr, ...], is_adaptive: bool) -> RowKernel:
    return RowKernel(None, lambda: (list(inputs), list(outputs)), is_adaptive)


def _numerical_slope(
    function: Callable[[Point], np.ndarray], at: Point, name: str, unit: float
) -> np.ndarray:
    """The derivative times `unit`, by the five-point rule."""
    weights = {-2: 1, -1: -8, 1: 8, 2: -1}
    terms = [weight * function({**at, name: at[name] + k * _STEP * unit}) for k, weight in weights.items()]
    return np.sum(terms, axis=0) / (12 * _STEP)


def _assert_close(subject: str, found: float, expected: float, limit: float, values: Point) -> None:
    if not (found == expected or abs(found - expected) <= limit):
        raise AssertionError(f"{subject} is {found:.15g}, but should be {expected:.15g}, at {dict(values)}")
