"""A model: one free energy, and the questions that can be asked of it."""

from __future__ import annotations

import copy
import functools
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Columns, Parameter, Record, one_number, unknown
from symrep.study.best_possible import with_bayes_limit
from symrep.study.branches.follower import Span
from symrep.study.campaigns.plan import TRIALS, Plan
from symrep.study.campaigns.simulable import Guarded, Simulator, is_built_in
from symrep.study.declaration import Declaration
from symrep.study.find import findings
from symrep.study.goal import Goal, found_names
from symrep.study.solutions import every_solution, labelled
from symrep.study.solve import Settings
from symrep.study.trace import traced_span, traces
from symrep.tables import records

if TYPE_CHECKING:
    import sympy as sp
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from symrep.study.distributions.point import Distributions

CHECK_TOLERANCE = 1e-6


class Model(Declaration):
    """A free energy, made stationary in its unknowns. For one that takes options, subclass `Family`.

    Args:
        free_energy: a SymPy expression. Its other symbols are the parameters.
        unknowns: symbol -> starting value. A symbol's assumptions (positive, nonnegative) are its domain.
            A matrix of symbols starts at a matrix, or at a number times the identity.
        observables: name -> expression, evaluated at the solution.
        simulator: `(point, rng) -> {result: value}`, measured on one simulated data set.
        parameters: ranges, defaults and meanings, and any parameter that only the simulator needs.
        allowance: result -> the finite-size bias that `validate` tolerates.
        headline: the results that `validate` must resolve to 20% of their scale before it can pass the theory.
            By default, all that the simulator measures and the theory predicts.
        scales: result -> the least scale of a result that can vanish. Any other's scale is its size.
        sizes: the parameters that `validate` raises for a resolution. By default, the simulator's own whole numbers.
        tables: name -> the points of each `Table` law.
        easy: parameter values at which the solution is easy to find, to continue from.
        notation: name -> the LaTeX that `derive` sets it in, where its spelling does not suggest that.
        bounds: unknown -> the interval that confines it, such as (0, 1).
        convex: whether the equations are known to have one solution at most, which spares the search for others.
    """

    _simulator: Simulator | None = None
    _allowance: Mapping[str, float] = {}
    _scales: Mapping[str, float] = {}
    _is_convex = False

    def __init__(
        self,
        free_energy: sp.Expr,
        unknowns: Mapping[sp.Symbol, Any] | None = None,
        observables: Mapping[str, sp.Expr] | None = None,
        simulator: Simulator | None = None,
        *,
        parameters: Iterable[Parameter] = (),
        allowance: Mapping[str, float] | None = None,
        headline: Sequence[str] = (),
        scales: Mapping[str, float] | None = None,
        sizes: Sequence[str] = (),
        tables: Mapping[str, Any] | None = None,
        easy: Mapping[str, float] | None = None,
        notation: Mapping[Any, str] | None = None,
        bounds: Mapping[sp.Symbol, tuple[float, float]] | None = None,
        convex: bool = False,
    ) -> None:
        from symrep.study.outline import outline_of
        from symrep.symbolic.system import System
        from symrep.theory import Theory

        system = System(free_energy, unknowns or {}, observables or {}, dict(easy or {}), bounds=bounds or {})
        outline = outline_of(system)
        self.theory = Theory(outline.key, functools.partial(copy.copy, system))
        self.options, self.formulas, self._simulator = {}, {}, simulator
        self.takes, self.tables, self.headline = (
            list(parameters),
            dict(tables or {}),
            headline or self.headline,
        )
        self.sizes, self._is_convex = sizes or self.sizes, bool(convex)
        if notation is not None:
            self.notation = notation
        self._gather_names(outline)
        self._allowance, self._scales = (
            self._by_result("allowance", allowance),
            self._by_result("scale", scales),
        )

    def _by_result(self, kind: str, given: Mapping[str, float] | None) -> dict[str, float]:
        if not isinstance(given, Mapping | None):
            raise InputError(f"each {kind} must be given by its result's name, as in {{'mse': 0.1}}")
        return {
            name: math.inf
            if kind == "allowance" and value == math.inf
            else one_number(Parameter(f"the {kind} of {name}", at_least=0), value)
            for name, value in zip(self.result_names(given or {}), (given or {}).values(), strict=True)
        }

    @property
    def free_energy(self) -> sp.Expr:
        return self.printed_system.free_energy

    @property
    def equations(self) -> Sequence[sp.Eq]:
        """The equations of state."""
        from symrep.study.derive import Equations

        return Equations.of(self)

    def solve(self, /, **arguments: Any) -> Record:
        """The theory at one point. Takes what `tabulate` does. Raises UnsolvedError if it has no answer."""
        table = self.tabulate(**arguments)
        if len(table["status"]) > 1 or arguments.get("all"):
            raise InputError("solve answers for one point; use sweep for several, or for all its solutions")
        [record] = records.rows(table)
        if record["status"] != "ok":
            raise UnsolvedError(record["status"])
        return record | {name: np.vectorize(record.get)(entries) for name, entries in self.matrices.items()}

    def sweep(self, /, **arguments: Any) -> DataFrame:
        """The theory on a grid. Takes what `tabulate` does. An unsolved row holds its cause in `status`."""
        frame = records.frame(self.tabulate(**arguments))
        if arguments.get("find"):
            frame.attrs["find"] = found_names(arguments["find"])
        return frame

    def trace(
        self,
        /,
        *,
        start: Mapping[Any, float] | None = None,
        draws: int | None = None,
        seed: int = 0,
        **values: Any,
    ) -> DataFrame:
        """Every branch of solutions along the parameter that is given as "LOW:HIGH", or as a pair (LOW, HIGH).

        A row is a solution, with its `branch`, whether it is `stable` and `dominant`, and any `event` there. `end` says
        why a branch could not be followed further. Lists of other values give a trace for each.
        """
        span, settings = traced_span(self.parameters, values), Settings.checked(start, draws, seed)
        frame = records.frame(traces(self, span, values, settings))
        frame.attrs = {"trace": tuple(span), "settings": tuple(settings)}
        return frame

    def find(self, parameter: str | Sequence[str], /, **arguments: Any) -> Record:
        """The point where `parameter` meets a goal: `find("eta", where={"slope": 1}, zeta=0.5, S=1)`."""
        return self.solve(find=parameter, **arguments)

    def tabulate(
        self,
        /,
        *,
        start: Mapping[Any, float] | None = None,
        draws: int | None = None,
        seed: int = 0,
        all: bool = False,
        find: str | Sequence[str] | None = None,
        where: Mapping[str, float] | str | None = None,
        minimize: str | None = None,
        maximize: str | None = None,
        **values: Any,
    ) -> records.ResultColumns:
        """The theory as a dict of columns, with an entry for each point.

        Args:
            values: each parameter's number, list, or range such as "80:1000:6:log". Lists make a grid.
            start: unknown -> starting value, to choose among several solutions.
            draws, seed: the size and the seed of a theory's Monte Carlo sample, if it has one.
            all: give a row for each solution at each point, with whether it is `stable` and `dominant`.
            find: a parameter to search for, with one of `where={result: value}`, `minimize=result` and
                `maximize=result`. Values given to that parameter confine the search to their span. Several
                parameters may be optimised together.
        """
        settings = Settings.checked(start, draws, seed)
        if find is where is minimize is maximize is None:
            return (every_solution if all else labelled)(self, self.points(values), settings)
        if all:
            raise InputError("all lists the solutions at given points, so it does not go with find")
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
        from symrep.study.campaigns.simulate import simulations

        plan = Plan.checked(trials, seed, jobs, scheduler, output)
        return records.described(*simulations(self, values, plan))

    def validate(
        self,
        /,
        *,
        trials: int | None = None,
        resolution: float | None = None,
        budget: float | None = None,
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

        Args:
            trials: 100 by default. With a resolution, the least at each size.
            resolution: raise the trials and the size, and extrapolate in 1/size, until each headline result's
                tolerance is within this share of its scale.
            budget: the seconds of one core that this may take at each point; 300 by default.
        """
        from symrep.study.campaigns.simulate import validations

        plan = Plan.checked(trials, seed, jobs, scheduler, output, resolution, budget)
        return records.described(*validations(self, values, plan, Settings.checked(start, draws, seed)))

    def distributions(
        self,
        /,
        *quantities: str,
        trials: int | None = None,
        seed: int = 0,
        start: Mapping[Any, float] | None = None,
        draws: int | None = None,
        **values: Any,
    ) -> Distributions:
        """The laws of these quantities at one point, such as "coefficient" and "residual". By default, of all.

        Given a simulation's size, such as `p`, each is compared with the values in `trials` data sets: 20 by default.
        """
        from symrep.study.distributions.point import distributions

        return distributions(self, values, Settings.checked(start, draws, seed), trials, quantities)

    def derive(
        self, format: str | None = None, steps: bool = False, *, fragment: bool = False, **values: Any
    ) -> str:
        """The free energy and its equations of state, as "text" (the default) or a "latex" document.

        `steps` puts the calculation that leads to the free energy first. `fragment` gives LaTeX with no preamble.
        Parameters stay symbols, but for glm `lam="0+"` gives the equations of that limit.
        """
        from symrep.study.derive import derived

        for name in values.keys() - self.parameters.keys():
            raise InputError(unknown("parameter", name, self.parameters))
        return derived(self.stated_at(values), format, steps=steps, fragment=fragment)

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

    def generate(
        self,
        /,
        target: str,
        *,
        output: str | os.PathLike[str] | None = None,
        tests: bool = False,
        **values: Any,
    ) -> str:
        """The source of a solver that needs no symrep, for "numba", "mpmath" or "c".

        Args:
            output: a file to write it to as well.
            tests: also write a pytest file beside that, which holds it against stored high-precision values.
            values: numbers, lists or ranges of parameters at which to store those, beside the ones that are chosen.
        """
        from symrep.study.generate import generate

        return generate(self, self.derive, target, output, values, tests=tests)

    def plot(
        self,
        table: DataFrame,
        results: Sequence[str] = (),
        against: str | None = None,
        *,
        bayes: bool = False,
    ) -> Figure:
        """A figure of what `sweep`, `trace`, `simulate` or `validate` returned, with a panel for each result.

        `against` is a result to put on the horizontal axis, in place of the parameter that varies.
        `bayes` adds the least error that any estimator could have.
        """
        from symrep.plots.results import plot

        if not (rows := records.rows({name: table[name].tolist() for name in table})):
            raise InputError("there is nothing to plot: the table has no rows")
        if "trace" in table.attrs:
            from symrep.study.diagram import figure

            if against or bayes:
                raise InputError(
                    "a trace is plotted by itself, against its parameter: use sweep for other figures"
                )
            return figure(
                self, rows, Span(*table.attrs["trace"]), Settings(*table.attrs["settings"]), results
            )
        rows = with_bayes_limit(self, rows) if bayes else rows
        return plot(self, rows, results, found=table.attrs.get("find", ()), against=against)

    def is_convex(self, points: Columns) -> bool:
        return self._is_convex

    # What a campaign needs, from the constructor's arguments unless a subclass says otherwise.

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        return (self._simulator or super().measure)(point, rng)

    def allowance(self, record: Record) -> Mapping[str, float]:
        return self._allowance

    def scales(self, record: Record) -> Mapping[str, float]:
        return self._scales

    @property
    def simulator(self) -> Simulator:
        """What measures one data set, in a form that can be sent to a worker."""
        if self._simulator and type(self).measure is Model.measure:
            return Guarded(self._simulator)  # which spares the workers SymPy
        return self.measure if is_built_in(type(self)) else Guarded(self.measure)

    @property
    def origin(self) -> dict[str, Any]:
        """What identifies the model in saved results."""
        return {"model": str(self.free_energy)} | {f"{name}_table": x for name, x in self.tables.items()}

    def ingredients(self) -> list[Any]:
        """All that a trial can depend on, for a hash that tells whether saved results still hold."""
        of_the_verdict = {"theory", "takes", "parameters", "results", "_is_convex"}
        of_the_verdict |= {"headline", "sizes", "notation", "_allowance", "_scales"}
        state = {name: value for name, value in self.__getstate__().items() if name not in of_the_verdict}
        return [type(self), str(self.free_energy), state]
