"""A model: one free energy, and the questions that can be asked of it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Columns, Option, Parameter, Record, grid, refuse_collisions, size
from symrep.verbs import records
from symrep.verbs.solve import Settings, predictions

if TYPE_CHECKING:
    import sympy as sp
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from symrep.formula import Formula
    from symrep.theory import Theory
    from symrep.verbs.derive import Step

Simulator = Callable[[Record, np.random.Generator], Mapping[str, float]]

# The verbs' own keywords and columns, which no parameter or result can share.
_RESERVED = frozenset(
    {"start", "draws", "seed", "trials", "jobs", "scheduler", "output", "where", "minimize", "maximize"}
    | {"free_energy", "status", "residual", "error", "agrees", "model", "version"}
)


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

    def __init__(
        self,
        free_energy: sp.Expr | Theory,
        unknowns: Mapping[sp.Symbol, Any] | None = None,
        observables: Mapping[str, sp.Expr] | None = None,
        simulator: Simulator | None = None,
        *,
        parameters: Iterable[Parameter] = (),
        allowance: Mapping[str, float] | None = None,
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
            from symrep.verbs.define import define

            self.theory, implied, reported = define(free_energy, unknowns, observables or {}, easy or {})
            parameters = [*implied, *parameters]
            self.results = dict.fromkeys(reported, "") | self.results
        self.formulas = dict(formulas or {})
        self.tables = dict(tables or {})
        self.options = None if options is None else dict(options)
        self.parameters = self._all_parameters(list(parameters), set(reserved))
        self._simulator = simulator
        self._allowance = dict(allowance or {})

    def _all_parameters(self, stated: list[Parameter], reserved: set[str]) -> dict[str, Parameter]:
        derived = {name + suffix for name in self.results for suffix in ("_se", "_sim", "_theory_se")}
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
        return self.theory.system.equations

    def points(self, values: Mapping[str, Any], simulating: bool = False) -> Columns:
        """The grid of a user's values, checked."""
        points = grid(self.parameters, values, simulating)
        self.check_points(points)
        return points

    def solve(
        self,
        /,
        *,
        start: Mapping[str, float] | None = None,
        draws: int | None = None,
        seed: int = 0,
        **values: Any,
    ) -> Record:
        """The theory at one point. Raises UnsolvedError if it has no answer."""
        points = self.points(values)
        if size(points) > 1:
            raise InputError("solve takes one value for each parameter; use sweep for lists")
        [record] = records.rows(predictions(self, points, Settings.checked(start, draws, seed)))
        if record["status"] != "ok":
            raise UnsolvedError(record["status"])
        return record

    def sweep(
        self,
        /,
        *,
        start: Mapping[str, float] | None = None,
        draws: int | None = None,
        seed: int = 0,
        **values: Any,
    ) -> DataFrame:
        """The theory on a grid, a row for each point. An unsolved row holds its cause in `status`."""
        return records.frame(predictions(self, self.points(values), Settings.checked(start, draws, seed)))

    # Hooks. `points` holds a float array for each parameter; `point` holds one value, an int if it is whole.

    def check_points(self, points: Columns) -> None:
        """Raise InputError for combinations that mean nothing. Each parameter is already within its range."""

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        """A float array for each result and for free_energy, residual and error, and a list under "status".

        NaN marks what is unsolved or undefined. A sampled result adds `NAME_theory_se`, and must depend on
        `settings.seed` and its own point alone. Names that are not in `results` are not reported.
        """
        return self.theory.solve(points, tables=self.tables, start=settings.start)

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        """The results on one data set drawn from `rng` alone, NaN where undefined.

        Raises UnsolvedError if this data set has no estimate, and InputError if the point cannot be simulated.
        """
        if self._simulator is None:
            raise InputError("this model has no simulator: pass simulator=function(point, rng) to Model")
        return self._simulator(point, rng)

    def memory(self, point: Record) -> float:
        """About how many bytes `measure` needs. Called before a campaign starts, so it may raise InputError."""
        return 0.0

    def allowance(self, record: Record) -> Mapping[str, float]:
        """The finite-size bias to tolerate in each result, given a point and its theory (None where undefined).

        A result left out gets none, and one given `math.inf` is shown but not judged.
        """
        return self._allowance

    def steps(self) -> Sequence[Step]:
        """The derivation that leads to the free energy."""
        return ()

    def portrait(self, point: Record) -> Figure | None:
        """The figure for a single solved point, if the model has one."""
        return None

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.options is None:
            return super().__reduce_ex__(protocol)
        return functools.partial(type(self), **self.options), ()
