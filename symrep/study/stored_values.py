"""What a solver's shipped tests hold it against: values from the mpmath solver, which the library confirms."""

import contextlib
import functools
import json
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.export.program import accepted_parameters
from symrep.export.screening import Screen
from symrep.export.shipped_tests import FLOAT_DIGITS, MARGIN, Case, Refusal
from symrep.native import cache
from symrep.numeric.state import SMALL
from symrep.parameters import Columns, size
from symrep.study.declaration import Declaration
from symrep.study.examples import Examples, Table, Words, typed
from symrep.study.progress import progress
from symrep.study.solve import Settings
from symrep.tables import records

_MOST_POINTS = 1000
_FEWEST_DIGITS = 13
# More are stored if a point takes less than this effort at the fewest, so that each takes at most a few seconds.
_DIGITS_BY_EFFORT = {30: 4e4, 20: 4e5}
# Such a refusal could turn into an answer on another machine.
_NO_FACT = ("not resolved", "no solution found")


class StoredValues:
    """`precise_solver` is the source of the model's mpmath solver."""

    def __init__(self, model: Declaration, screen: Screen, precise_solver: str) -> None:
        self._model, self._screen, self._source = model, screen, precise_solver
        self._parameters = accepted_parameters(screen, model.parameters)
        self._examples = Examples(self._parameters, self._in_library)
        self._results = [name for name in screen.reported if name not in ("residual", "error")]

    @property
    def least_sizes(self) -> dict[str, float]:
        """What the driver adds to each result's size, to which its error is relative."""
        spec = self._screen.theory.kernel.spec
        signed = [name for name, domain in spec["unknowns"].items() if domain in ("positive", "negative")]
        sizes = dict.fromkeys(signed, 1e-300) | spec.get("least_sizes", {})
        return {name: sizes.get(name, SMALL) for name in self._results}

    def cases_and_refusals(self, given: Words) -> tuple[list[Case], list[Refusal]]:
        """A range and a point, or the user's own in its place. What the user leaves out is as on the range."""
        near = {name: float(np.ravel(self._model.parameters[name].read(x))[0]) for name, x in given.items()}
        try:
            along = self._examples.along_a_range(near)
        except InputError:  # the user's point may be one to refuse
            along = self._examples.along_a_range({})
        first = {name: float(text.partition(":")[0]) for name, text in along.items()}
        rest = typed({name: value for name, value in first.items() if name not in given})
        other = rest | given if given else self._examples.with_every_parameter(first)
        counts = [size(self._model.points(words)) for words in (along, other)]
        if counts[1] > _MOST_POINTS:
            raise InputError(f"tests can store at most {_MOST_POINTS} points, not {counts[1]}")
        with progress(sum(counts), "point") as advance:
            cases = [self._case(along, advance, may_skip=True), self._case(other, advance, may_skip=False)]
        return cases, list(self._refusals(first))

    def _case(self, words: Words, advance: Callable[[int], None], *, may_skip: bool) -> Case:
        """With `may_skip`, a costly model stores only the last point's values, to which the others have led."""
        table, points = self._in_library(words), self._model.points(words)
        statuses, digits = table.pop("status"), max(_DIGITS_BY_EFFORT)
        rows = []
        for index in reversed(range(len(statuses))):
            point, values = {name: repr(float(points[name][index])) for name in words}, dict[str, str]()
            if statuses[index] == "ok" and not (may_skip and digits == _FEWEST_DIGITS):
                rough = {name: float(column[index]) for name, column in table.items()}
                digits, values = self._precisely(point, rough, digits)
                self._confirm(point, values, rough)
            rows.append((statuses[index] == "ok", point | values if len(statuses) > 1 else values))
            advance(1)
        return Case(_command(words), digits, rows[::-1])

    def _precisely(self, point: Words, rough: Mapping[str, float], most: int) -> tuple[int, dict[str, str]]:
        """Up to `most` digits of each result, refined from the library's solution, and how many those are."""
        entry = f"values-{cache.digest(self._source, point, most)}.json"
        if (stored := cache.read(entry)) is None:
            digits, (values, effort) = _FEWEST_DIGITS, self._refined(point, rough, _FEWEST_DIGITS)
            for more, allowed in _DIGITS_BY_EFFORT.items():
                if more <= most and effort < allowed:
                    with contextlib.suppress(UnsolvedError):
                        digits, (values, _) = more, self._refined(point, rough, more)
                        break
            cache.write(entry, stored := json.dumps([digits, values]).encode())
        digits, values = json.loads(stored)
        return digits, values

    def _refined(self, point: Words, rough: Mapping[str, float], digits: int) -> tuple[dict[str, str], int]:
        """Also the effort, which is how many literals were read: unlike a time, it is the same on every run."""
        solver = self._solver
        start = [rough.get(name, math.nan) for name in solver["STARTS"]]
        [row], [status] = solver["solve_at_precision"](digits, solver["points_of"](point), start)
        if status != "ok":
            raise UnsolvedError(
                f"there are no values to store at {' '.join(_command(point))}: in mpmath, {status}"
            )
        values = dict(zip(self._screen.reported, row[len(self._parameters) :], strict=True))
        texts = {name: solver["shown"](values[name], digits) for name in self._results}
        return texts, solver["R"].cache_info().hits

    @functools.cached_property
    def _solver(self) -> dict[str, Any]:
        names: dict[str, Any] = {"__name__": "precise_solver"}
        exec(self._source, names)
        return names

    def _confirm(self, point: Words, values: Mapping[str, str], rough: Mapping[str, float]) -> None:
        for name, least in self.least_sizes.items():
            precise = float(values[name])
            allowed = MARGIN * 10.0**-FLOAT_DIGITS * (abs(precise) + least)
            if abs(rough.get(name, math.nan) - precise) > allowed:
                raise UnsolvedError(
                    f"no tests were written: at {' '.join(_command(point))} the model gives {name} = {rough[name]}, "
                    f"but the exported equations give {values[name]}"
                )

    def _refusals(self, point: Mapping[str, float]) -> Iterator[Refusal]:
        yield Refusal([*_command(typed(point)), "no_such_parameter=1"], 2, "no_such_parameter")
        for p in sorted(self._parameters, key=lambda p: p.name not in point)[:1]:
            outside = next(x for x in (-1.0, p.below, p.at_most + 1, math.inf) if not p.allows(x))
            yield Refusal(_command(typed({**point, p.name: outside})), 2, f"must be {p.domain}")
        screen = self._screen
        causes = [
            x
            for code, x in screen.refusals.items()
            if code not in screen.bad_input and not x.startswith(_NO_FACT)
        ]
        for words, status in self._examples.extremes(point) if causes else ():
            if cause := next(filter(status.startswith, causes), None):
                yield Refusal(_command(words), 1, cause)
                return

    def _in_library(self, words: Words) -> Table:
        """The library's answer by the steps that the solver carries: with no sampling, and no search for stability."""
        model, theory = self._model, self._screen.theory
        points: Columns = model.points(words)
        for message, condition in self._screen.premises.items():
            for point in records.rows(points):
                with contextlib.suppress(NameError):  # a premise about a result is left to the solver
                    if not eval(condition, {"np": np, **vars(math)}, point):
                        raise InputError(message)
        if model.predicts_by_itself and model.results.keys() <= {
            *self._results,
            *self._screen.of_other_solutions,
        }:
            table = model.predict(points, Settings.checked())
        else:
            table = theory.solve(points, model.tables)
        return {name: table[name] for name in (*self._results, "status") if name in table}


def _command(words: Words) -> list[str]:
    return [f"{name}={text}" for name, text in words.items()]
