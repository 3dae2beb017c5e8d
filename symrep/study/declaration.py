"""All that a model states about itself. Only its theory is required."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from symrep.errors import InputError
from symrep.parameters import Columns, Parameter, Record, grid, refuse_collisions, unknown
from symrep.study.scrambles import over_scrambles
from symrep.study.solutions import Phase, stable_solutions
from symrep.study.solve import RESERVED, SUFFIXES, Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symrep.compiler.formula import Formula
    from symrep.compiler.kernels import Tables
    from symrep.export.screening import Screen
    from symrep.presentation.derivation import Step
    from symrep.presentation.writing.nodes import Section
    from symrep.study.distributions.quantity import Quantity
    from symrep.study.outline import Outline
    from symrep.symbolic.system import System
    from symrep.theory import Theory


class Declaration:
    """What a subclass may state. An attribute that depends on the options is a `functools.cached_property`.

    In a method, `points` holds an array for each parameter, and `point` one number: an int if it is whole.
    """

    name = "model"
    theory: Theory
    options: dict[str, Any]  # as saved results record them
    formulas: dict[str, Formula]  # those among the options
    parameters: dict[str, Parameter]  # all of them, stated or not
    results: dict[str, str]  # each with its meaning
    matrices: Mapping[str, list[list[str]]]  # each unknown that is one, with the names of its entries

    # The theory.

    # Ranges, defaults and meanings. The other symbols of the system, and of its formulas, are parameters too.
    takes: Sequence[Parameter] = ()
    # The results to report, in order, with their meanings. By default, all unknowns and observables.
    reports: Mapping[str, str] = MappingProxyType({})
    # The points of each `Table` law.
    tables: Tables = MappingProxyType({})
    # Further names that a formula may not use.
    reserved: Collection[str] = ()

    def check_points(self, points: Columns) -> None:
        """Raise InputError for combinations that mean nothing. Each parameter is already within its range."""

    def expand(self, points: Columns) -> Columns:
        """The points to report on. An optional parameter that was left out may be given all its values."""
        return points

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        """A float array for each result and for free_energy, residual and error, and a list of "status".

        NaN marks what is unsolved or undefined. A sampled result adds `NAME_theory_se`, and must depend on
        `settings.seed` and its own point alone. A model that overrides this, and states what it `reports`,
        must state all that it `takes` too.
        """
        if self.theory.kernel.is_sampled:
            return over_scrambles(
                lambda sample: self.theory.solve(points, {**self.tables, **sample}, settings.start), settings
            )
        if self.is_convex(points):
            table = self.theory.solve(points, tables=self.tables, start=settings.start)
            return table | {"stable": [status == "ok" or None for status in table["status"]]}
        return stable_solutions(self.theory, self.tables, points, settings.start)

    def is_convex(self, points: Columns) -> bool:
        """Whether each of these points is known to have one solution at most, which spares the search for others."""
        return False

    def branching(self, points: Columns) -> Theory | None:
        """The theory whose solutions at these points are the model's, for `trace` to follow.

        With None, as by default in a model that has its own `predict`, it samples what that gives instead.
        """
        return None if self.predicts_by_itself or self.theory.kernel.is_sampled else self.theory

    def phase(self, record: Record) -> Phase | None:
        """Where `trace` samples the dominant solution, it locates each change in this. With None it seeks none."""
        return None

    def rough_solutions(self, points: Columns) -> Columns | None:
        """All of that theory's solutions at these points, roughly: columns of its parameters and iterated unknowns.

        With None, they are searched for.
        """
        return None

    def objections(self, table: Mapping[str, np.ndarray]) -> list[str]:
        """For each solution of that theory, why it is outside the model, or "". `table` has parameters and results."""
        return [""] * len(table["error"])

    def nearness(self, point: Record, result: str, target: float) -> float | None:
        """If `result` may rest at `target` on a plateau whose edge is known: a smooth ratio that is 1 on that edge.

        `find` then solves for the ratio, since the equations themselves grow singular beside such an edge.
        """
        return None

    # The results whose target is a least value. For a whole number, `find` stays on the side that reaches it.
    floors: Collection[str] = ()

    def check_search(self, sought: Sequence[str], result: str, given: Collection[str]) -> None:
        """Raise InputError if `find` cannot follow this result along these parameters, with the others `given`."""

    def for_search(self, result: str) -> Self:
        """The model that `find` solves while it follows this result. A sampled theory may skimp on the others."""
        return self

    # The simulation, and the verdict on it.

    # The results that `validate` must resolve before it passes the theory. By default, all that it compares.
    headline: Sequence[str] = ()
    # What `validate` raises, or advises raising, to lower the bias. By default, the simulator's own whole numbers.
    sizes: Sequence[str] = ()

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        """The results on one data set drawn from `rng` alone, NaN where undefined, and any `Control`.

        Raises UnsolvedError if this data set has no estimate, and InputError if the point is at fault.
        """
        raise InputError(
            "this model has no simulator: pass simulator=function(point, rng) to Model, or give a Family `measure`"
        )

    def memory(self, point: Record) -> float:
        """About how many bytes `measure` needs. Asked before any trial runs; may raise InputError."""
        return 0.0

    def counts(self, point: Record) -> Sequence[float]:
        """What `measure` rounds to whole numbers, such as alpha p rows. `validate` prefers sizes where it is whole."""
        return ()

    def allowance(self, record: Record) -> Mapping[str, float]:
        """The finite-size bias to tolerate in each result, given a point and its solved theory.

        A result left out gets none, and one given `math.inf` is shown but not compared.
        """
        return {}

    def scales(self, record: Record) -> Mapping[str, float]:
        """The least scale of each headline result that can vanish, given a point and its solved theory."""
        return {}

    def may_be_binary(self, result: str) -> bool:
        """False for a mean over many events, whose trials are all 0 or all 1 only if it is very near that."""
        return True

    def outcomes(self, record: Record) -> Mapping[str, float]:
        """For each result that is a share of yes-or-no outcomes, about how many of them one trial holds."""
        return {}

    # The laws that `distributions` gives.

    def quantities(self, record: Record) -> Mapping[str, Quantity]:
        """The values that have a law, such as a fitted coefficient, given a point and its solved theory."""
        raise InputError(
            "this model has no distributions: glm and cox have, and a Family that states `quantities`"
        )

    def measure_quantities(self, point: Record, rng: np.random.Generator) -> Mapping[str, Any]:
        """An array of each quantity's values in one data set, drawn from `rng` alone."""
        raise InputError("this model cannot simulate its quantities: give it `measure_quantities`")

    # What is printed, drawn and exported.

    # The results that a figure shows unless it is told which. By default, the headline.
    plotted: Sequence[str] = ()

    # Name -> the LaTeX that `derive` sets it in, where its spelling does not suggest that.
    notation: Mapping[Any, str] = MappingProxyType({})
    is_stated_in_matrices = False

    @property
    def printed_system(self) -> System:
        """The system that users read, if the one that is solved holds guards against underflow."""
        return self.theory.system

    @property
    def stated_system(self) -> System:
        """The system that `derive` starts from, if the printed one takes shortcuts for the formulas at hand."""
        return self.printed_system

    def stated_at(self, values: Mapping[str, Any]) -> Declaration:
        """What `derive` prints. The values stay symbols, unless they ask for a limit that has equations of its own."""
        return self

    def as_stated(self, record: Record) -> Record:
        """A solved point's values in the equations of `stated_at`, which may have rescaled them."""
        return record

    def steps(self) -> Sequence[Step]:
        """The derivation that leads to the free energy."""
        return ()

    def matrix_sections(self, *, steps: bool) -> Sequence[Section]:
        """What `derive` prints in whole matrices: before all else, or alone if the model `is_stated_in_matrices`."""
        return ()

    def remarks(self, record: Record) -> Sequence[str]:
        """Sentences for the printed report of this point, on what its results take for granted."""
        return ()

    def check_exportable(self, values: Mapping[str, Any]) -> None:
        """Raise InputError for values that ask for more than an exported solver solves."""

    def portrait(self, point: Record) -> Figure | None:
        """The figure for a single solved point, if the model has one."""
        return None

    def bayes_limit(self) -> Declaration:
        """The model of the best estimate from the same data, which a figure may draw beneath this one."""
        raise InputError(f"{self.name} has no Bayes limit to draw: glm has one")

    def screen(self) -> Screen:
        """The theory that an exported solver solves, and the checks by which it refuses what the model does."""
        from symrep.export.screening import Screen  # which imports numba

        return Screen(self.theory)

    # What follows from all that.

    @property
    def predicts_by_itself(self) -> bool:
        return type(self).predict is not Declaration.predict

    def points(self, values: Mapping[str, Any], simulating: bool = False) -> Columns:
        """The grid of a user's values, checked."""
        self.refuse_results(values)
        points = grid(self.parameters, values, simulating)
        self.check_points(points)
        return self.expand(points)

    def refuse_results(self, given: Collection[str]) -> None:
        """Among the names that were given values."""
        for name in (name for name in given if name in self.results):
            meaning = f" ({self.results[name]})" * bool(self.results[name])
            raise InputError(
                f"{name} is a result here{meaning}, not a parameter: leave it out, "
                f"or aim at it with --find PARAMETER --where {name}=VALUE"
            )

    def result_names(self, given: Any) -> list[str]:
        """The names, checked to be results of this model."""
        names, known = [str(name) for name in given], [*self.results, "free_energy"]
        for name in names:
            if name not in known:
                raise InputError(unknown("result", name, known))
        return names

    def _gather_names(self, outline: Outline | None) -> None:
        """Set `results` and `parameters`. Without an outline of the system, what is stated is all there is."""
        self.results = dict(self.reports or dict.fromkeys(outline.results if outline else (), ""))
        self.matrices = outline.matrices if outline else {}
        if not all(isinstance(parameter, Parameter) for parameter in self.takes):
            raise InputError("each stated parameter must be a symrep.Parameter")
        own = {parameter.name: parameter for parameter in self.takes if not parameter.in_formula}
        described = {parameter.name: parameter for parameter in self.takes if parameter.in_formula}
        taken = {*RESERVED, *(name + suffix for name in self.results for suffix in SUFFIXES)}
        refuse_collisions(own, self.results, "a parameter")

        # A formula's parameter must not be captured by an average, nor pass for something else.
        not_for_formulas = {*taken, *own, *self.results, *self.options, *self.reserved}
        not_for_formulas |= {*outline.variables} if outline else set()
        of_formulas = {}
        for role, formula in self.formulas.items():
            refuse_collisions(formula.parameters, not_for_formulas, f"the {role}")
            for name in formula.parameters:
                of_formulas[name] = described.get(name) or Parameter(name, f"a parameter of the {role}")

        self.parameters = own | of_formulas
        if outline:
            for name in self.results.keys() - {*outline.results}:
                raise InputError(unknown("result", name, outline.results))
            self.parameters = {
                name: outline.parameter(self.parameters.get(name) or Parameter(name))
                for name in outline.bounds
            } | {name: given for name, given in self.parameters.items() if name not in outline.bounds}
        refuse_collisions([*self.parameters, *self.results], taken, "the model")
        refuse_collisions(self.options, {*self.parameters, *taken}, "an option")
        if isinstance(self.headline, str):
            self.headline = [self.headline]
        self.result_names(self.headline)
        if isinstance(self.sizes, str):
            self.sizes = [self.sizes]
        whole = [name for name, parameter in self.parameters.items() if parameter.whole]
        for name in {*self.sizes} - {*whole}:
            raise InputError(unknown("whole-number parameter", name, whole))

    def __getstate__(self) -> dict[str, Any]:
        """Cached properties hold compiled code, and are made again where they are needed."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), functools.cached_property)
        }
