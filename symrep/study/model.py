"""A model: one free energy, and the questions that can be asked of it."""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from symrep.errors import InputError, SymrepError, UnsolvedError
from symrep.parameters import Columns, Option, Parameter, Record, grid, one_number, refuse_collisions, unknown
from symrep.study import records
from symrep.study.find import Goal, findings
from symrep.study.solve import Settings, predictions

if TYPE_CHECKING:
    import sympy as sp
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from symrep.compiler.formula import Formula
    from symrep.study.derive import Step
    from symrep.theory import Theory

Simulator = Callable[[Record, np.random.Generator], Mapping[str, float]]

# The verbs' own keywords and columns, which no parameter or result can share.
_RESERVED = frozenset(
    {
        "start",
        "draws",
        "seed",
        "trials",
        "jobs",
        "scheduler",
        "output",
        "where",
        "minimize",
        "maximize",
        "find",
    }
    | {"free_energy", "status", "residual", "error", "judged", "agrees", "advice"}
    | {"model", "simulator", "simulator_files", "version"}
)
_SUFFIXES = ("_se", "_sim", "_theory_se", "_tolerance", "_trials")
# A model's attributes that may change without making its simulated points stale.
_APART_FROM_TRIALS = {"theory", "results", "parameters", "headline", "_allowance", "_scales"}

TRIALS = 100
CHECK_TOLERANCE = 1e-6


class Model:
    """A free energy, made stationary in its unknowns.

    Args:
        free_energy: a SymPy expression. Its other symbols are the parameters. The built-in models give a
            `Theory` instead, which builds the same things only when no compiled copy exists.
        unknowns: symbol -> starting value. A symbol's assumptions (positive, nonnegative) are its domain.
        observables: name -> expression, evaluated at the solution.
        simulator: `(point, rng) -> {result: value}`, measured on one simulated data set.
        parameters: ranges, defaults and meanings, and any parameter that only the simulator needs.
        allowance: result -> the finite-size bias that `validate` tolerates.
        headline: the results that `validate` must resolve to 20% of their scale before it can pass the theory.
            By default, all that the simulator measures and the theory predicts.
        scales: result -> the least scale of a result that can vanish. Any other's scale is its size.
        tables: name -> the points of each `Table` law.
        easy: parameter values at which the solution is easy to find, to continue from.
        results: name -> meaning of each order parameter and result, in the order to report them.
        formulas: the user's formulas, by option name. Their free names become parameters.
        reserved: further names that those formulas must not use.
        options: for a subclass, the constructor arguments that rebuild it on another machine (so a file's
            contents, not its name). Saved results record them.

    A subclass may override the hooks at the end of this class.
    """

    name: ClassVar[str] = "model"
    command_options: ClassVar[Sequence[Option]] = ()
    headline: Sequence[str] = ()
    plotted: ClassVar[Sequence[str]] = ()  # the results that a figure shows unless told; else the headline
    # What `validate` may advise raising to lower the allowance; else the simulator's own whole numbers.
    sizes: ClassVar[Sequence[str]] = ()

    def __init__(
        self,
        free_energy: sp.Expr | Theory,
        unknowns: Mapping[sp.Symbol, Any] | None = None,
        observables: Mapping[str, sp.Expr] | None = None,
        simulator: Simulator | None = None,
        *,
        parameters: Iterable[Parameter] = (),
        allowance: Mapping[str, float] | None = None,
        headline: Sequence[str] = (),
        scales: Mapping[str, float] | None = None,
        tables: Mapping[str, Any] | None = None,
        easy: Mapping[str, float] | None = None,
        results: Mapping[str, str] | None = None,
        formulas: Mapping[str, Formula] | None = None,
        reserved: Iterable[str] = (),
        options: Mapping[str, Any] | None = None,
    ) -> None:
        from symrep.theory import Theory

        self.results = dict(results or {})
        if isinstance(free_energy, Theory):
            self.theory = free_energy
        else:
            from symrep.study.define import define

            defined = define(free_energy, unknowns, observables or {}, easy or {}, parameters)
            self.theory, parameters, reported = defined
            self.results = dict.fromkeys(reported, "") | self.results
        self.formulas = dict(formulas or {})
        self.tables = dict(tables or {})
        self.options = None if options is None else dict(options)
        self.parameters = self._all_parameters(list(parameters), set(reserved))
        self._simulator = simulator
        self._allowance = self._by_result("allowance", allowance)
        self._scales = self._by_result("scale", scales)
        if headline:
            self.headline = self.result_names([headline] if isinstance(headline, str) else headline)

    def result_names(self, given: Iterable[Any]) -> list[str]:
        """The names, checked to be results of this model."""
        names, known = [str(name) for name in given], [*self.results, "free_energy"]
        for name in names:
            if name not in known:
                raise InputError(unknown("result", name, known))
        return names

    def _by_result(self, kind: str, given: Mapping[str, float] | None) -> dict[str, float]:
        if not isinstance(given, Mapping | None):
            raise InputError(f"each {kind} must be given by its result's name, as in {{'mse': 0.1}}")
        return {
            name: math.inf
            if kind == "allowance" and value == math.inf
            else one_number(Parameter(f"the {kind} of {name}", at_least=0), value)
            for name, value in zip(self.result_names(given or {}), (given or {}).values(), strict=True)
        }

    def _all_parameters(self, stated: list[Parameter], reserved: set[str]) -> dict[str, Parameter]:
        derived = {name + suffix for name in self.results for suffix in _SUFFIXES}
        own = {parameter.name: parameter for parameter in stated if not parameter.in_formula}
        described = {parameter.name: parameter for parameter in stated if parameter.in_formula}
        refuse_collisions([*own, *self.results], _RESERVED | derived, "the model")
        taken = {*own, *self.results, *_RESERVED, *derived, *reserved, *(self.options or ())}
        for role, formula in self.formulas.items():
            refuse_collisions(formula.parameters, taken, f"the {role}")
            for name in formula.parameters:
                own[name] = described.get(name) or Parameter(name, f"a parameter of the {role}")
        return own

    @property
    def free_energy(self) -> sp.Expr:
        return self.theory.system.free_energy

    @property
    def equations(self) -> Sequence[sp.Eq]:
        """The equations of state."""
        from symrep.study.derive import Equations

        return Equations.of(self.theory.system)

    def points(self, values: Mapping[str, Any], simulating: bool = False) -> Columns:
        """The grid of a user's values, checked."""
        points = grid(self.parameters, values, simulating)
        self.check_points(points)
        return self.expand(points)

    def solve(self, /, **arguments: Any) -> Record:
        """The theory at one point. Takes what `tabulate` does. Raises UnsolvedError if it has no answer."""
        table = self.tabulate(**arguments)
        if len(table["status"]) > 1:
            raise InputError("solve answers for one point; use sweep for several")
        [record] = records.rows(table)
        if record["status"] != "ok":
            raise UnsolvedError(record["status"])
        return record

    def sweep(self, /, **arguments: Any) -> DataFrame:
        """The theory on a grid. Takes what `tabulate` does. An unsolved row holds its cause in `status`."""
        frame = records.frame(self.tabulate(**arguments))
        if arguments.get("find"):
            frame.attrs["find"] = str(arguments["find"])
        return frame

    def find(self, parameter: str, /, **arguments: Any) -> Record:
        """The point where `parameter` meets a goal: `find("eta", where={"slope": 1}, zeta=0.5, S=1)`."""
        return self.solve(find=parameter, **arguments)

    def tabulate(
        self,
        /,
        *,
        start: Mapping[Any, float] | None = None,
        draws: int | None = None,
        seed: int = 0,
        find: str | None = None,
        where: Mapping[str, float] | str | None = None,
        minimize: str | None = None,
        maximize: str | None = None,
        **values: Any,
    ) -> records.Table:
        """The theory as a dict of columns, with an entry for each point.

        Args:
            values: each parameter's number, list, or range such as "80:1000:6:log". Lists make a grid.
            start: unknown -> starting value, to choose among several solutions.
            draws, seed: the size and the seed of a theory's Monte Carlo sample, if it has one.
            find: a parameter to search for, with one of `where={result: value}`, `minimize=result` and
                `maximize=result`. Values given to that parameter confine the search to their span.
        """
        settings = Settings.checked(start, draws, seed)
        if find is where is minimize is maximize is None:
            return predictions(self, self.points(values), settings)
        return findings(self, Goal.checked(self, find, where, minimize, maximize), values, settings)

    def simulate(
        self,
        /,
        *,
        trials: int = TRIALS,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: Any = None,
        output: str | os.PathLike[str] | None = None,
        **values: Any,
    ) -> DataFrame:
        """The mean and standard error of each result over `trials` simulated data sets at each point.

        Args:
            jobs: how many processes to use. By default, every core if the job is long enough to gain by it.
            scheduler: a Dask client or a scheduler's address, to run there instead.
            output: a CSV or JSON file that keeps each finished point, and from which a rerun resumes.
        """
        from symrep.study.campaigns.simulate import Plan, simulations

        plan = Plan(trials, seed, jobs, scheduler, output)
        return records.described(*simulations(self, self.points(values, simulating=True), plan))

    def validate(
        self,
        /,
        *,
        trials: int = TRIALS,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: Any = None,
        output: str | os.PathLike[str] | None = None,
        start: Mapping[Any, float] | None = None,
        draws: int | None = None,
        **values: Any,
    ) -> DataFrame:
        """As `simulate`, with the theory beside the simulation and a verdict in `agrees`.

        Where the comparison was too coarse to tell, `judged` is false too, and `advice` says what would settle it.
        """
        from symrep.study.campaigns.simulate import Plan, validations

        plan, settings = Plan(trials, seed, jobs, scheduler, output), Settings.checked(start, draws, seed)
        return records.described(*validations(self, self.points(values, simulating=True), plan, settings))

    def derive(self, format: str = "text", steps: bool = False) -> str:
        """The free energy and its equations of state, as "text" or a "latex" document.

        `steps` puts the calculation that leads to the free energy first.
        """
        from symrep.study.derive import derivation

        return derivation(self, format, steps)

    def check(
        self,
        equations: str | os.PathLike[str],
        /,
        *,
        tolerance: float = CHECK_TOLERANCE,
        start: Mapping[Any, float] | None = None,
        draws: int | None = None,
        seed: int = 0,
        **values: Any,
    ) -> DataFrame:
        """Each `left = right` line of a text or a Path at each solved point, with its relative `mismatch`."""
        from symrep.study.check import checks

        settings = Settings.checked(start, draws, seed)
        return records.frame(records.table(checks(self, equations, self.points(values), settings, tolerance)))

    def generate(self, target: str) -> str:
        """The source of a solver that needs no symrep, for "numba", "mpmath" or "c"."""
        from symrep.study.generate import solver_source

        return solver_source(self, target)

    def plot(self, table: DataFrame, results: Sequence[str] = ()) -> Figure:
        """A figure of what `sweep`, `simulate` or `validate` returned, with a panel for each result."""
        from symrep.plots.results import plot

        rows = records.rows({name: table[name].tolist() for name in table})
        return plot(self, rows, results, found=table.attrs.get("find"))

    @property
    def simulator(self) -> Simulator:
        """What measures one data set, in a form that can be sent to a worker."""
        return self.measure if self._simulator is None else _Guarded(self._simulator)

    def ingredients(self) -> list[Any]:
        """All that a trial can depend on, for a hash that tells whether saved results still hold."""
        if self.options is not None:
            return [type(self), self.options, self._added_attributes()]
        return [
            type(self),
            self.free_energy,
            {k: x for k, x in vars(self).items() if k not in _APART_FROM_TRIALS},
        ]

    # Hooks. `points` holds a float array for each parameter; `point` holds one value, an int if it is whole.

    def check_points(self, points: Columns) -> None:
        """Raise InputError for combinations that mean nothing. Each parameter is already within its range."""

    def expand(self, points: Columns) -> Columns:
        """The points to report on. An optional parameter that was left out may be given all its values."""
        return points

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        """A float array for each result and for free_energy, residual and error, and a list of "status".

        NaN marks what is unsolved or undefined. A sampled result adds `NAME_theory_se`, and must depend on
        `settings.seed` and its own point alone. Names that are not in `results` are not reported.
        """
        return self.theory.solve(points, tables=self.tables, start=settings.start)

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        """The results on one data set drawn from `rng` alone, NaN where undefined.

        Raises UnsolvedError if this data set has no estimate, and InputError if the point is at fault.
        """
        if self._simulator is None:
            raise InputError("this model has no simulator: pass simulator=function(point, rng) to Model")
        return self._simulator(point, rng)

    def memory(self, point: Record) -> float:
        """About how many bytes `measure` needs. Asked before any trial runs; may raise InputError."""
        return 0.0

    def allowance(self, record: Record) -> Mapping[str, float]:
        """The finite-size bias to tolerate in each result, given a point and its solved theory.

        A result left out gets none, and one given `math.inf` is shown but not compared.
        """
        return self._allowance

    def scales(self, record: Record) -> Mapping[str, float]:
        """The least scale of each headline result that can vanish, given a point and its solved theory."""
        return self._scales

    def may_be_binary(self, result: str) -> bool:
        """False for a mean over many events, whose trials are all 0 or all 1 only if it is very near that."""
        return True

    def premises(self) -> Mapping[str, str]:
        """For an exported solver: each refusal, and the Python condition on parameters or results that avoids it."""
        return {}

    def steps(self) -> Sequence[Step]:
        """The derivation that leads to the free energy."""
        return ()

    def portrait(self, point: Record) -> Figure | None:
        """The figure for a single solved point, if the model has one."""
        return None

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.options is None:
            return super().__reduce_ex__(protocol)
        return _rebuilt, (type(self), self.options), self._added_attributes()

    def _added_attributes(self) -> dict[str, Any]:
        """What a user's subclass of a built-in model holds beyond its options."""
        base = _built_in_base(type(self))
        if base is None or base is type(self):
            return {}
        inherited = vars(base(**self.options or {}))
        return {
            name: value
            for name, value in vars(self).items()
            if name not in inherited
            and not isinstance(getattr(type(self), name, None), functools.cached_property)
        }


def _built_in_base(kind: type) -> Any:
    """The built-in model that a class is or extends, if any."""
    return next((base for base in kind.__mro__ if base.__module__.startswith("symrep.models.")), None)


def _rebuilt(kind: Any, options: Mapping[str, Any]) -> Model:
    try:
        model: Model = kind(**options)
    except TypeError:  # a subclass may have other arguments than the model that it extends
        if (base := _built_in_base(kind)) is None:
            raise
        base.__init__(model := kind.__new__(kind), **options)
    return model


@dataclass(frozen=True)
class _Guarded:
    """A user's simulator, whose faults are reported as bad input."""

    function: Simulator

    def __call__(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        try:
            measured = self.function(point, rng)
            if not isinstance(measured, Mapping):
                raise InputError("the simulator must return a mapping from each result's name to its value")
            refuse_collisions(measured, {*point, *_RESERVED} - {"free_energy"}, "the simulator")
            return {name: float(value) for name, value in measured.items()}
        except (SymrepError, MemoryError):
            raise
        except Exception as error:
            raise InputError(f"the simulator failed: {type(error).__name__}: {error}") from error
