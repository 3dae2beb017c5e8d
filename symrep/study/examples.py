"""Points at which to test an exported solver, chosen from what any model says of its parameters."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.parameters import Parameter

Words = dict[str, str]  # each parameter's value, list or range, as it is typed
Table = dict[str, Any]

_MOST_DRAWS, _MOST_SOLVES = 600, 60
_CHOICES = 5  # the solved points among which the most telling is taken


class Examples:
    """`solve` gives the library's results and `status`, and raises InputError for a point that it does not take."""

    def __init__(self, parameters: Sequence[Parameter], solve: Callable[[Words], Table]) -> None:
        self._parameters, self._solve = parameters, solve
        self._required = [p for p in parameters if p.default is None and not p.optional]
        self._rng = np.random.default_rng(0)

    def along_a_range(self, near: Mapping[str, float]) -> Words:
        """Three solved points. They leave out what may be left out, unless `near` has it."""
        needed = [p for p in self._parameters if p in self._required or p.name in near]
        varied = needed or self._parameters[:1]
        return self._best(self._stretched(point, varied) for point in self._draws(varied, near))

    def with_every_parameter(self, near: Mapping[str, float]) -> Words:
        """A solved point away from the defaults, at which a term in any parameter would show."""
        varied = [p for p in self._parameters if not (p.whole and p.default is not None)]
        return self._best(map(typed, itertools.islice(self._draws(varied, near), 1, None)))

    def extremes(self, point: Mapping[str, float]) -> Iterator[tuple[Words, str]]:
        """Points with one parameter at its least and another far away, each with its status."""
        for least, other in itertools.permutations([p for p in self._parameters if p.name in point], 2):
            if least.whole or other.whole or not least.allows(least.at_least):
                continue
            for factor in (10, 0.1):
                words = typed({**point, least.name: least.at_least, other.name: factor * point[other.name]})
                with contextlib.suppress(InputError):
                    yield words, self._solve(words)["status"][0]

    def _draws(self, varied: Sequence[Parameter], near: Mapping[str, float]) -> Iterator[dict[str, float]]:
        """The typical point, and then others ever further from it."""
        centres = {p.name: near.get(p.name, _typical(p, place)) for place, p in enumerate(varied)}
        yield centres
        for draw in range(_MOST_DRAWS):
            yield {p.name: self._drawn(p, centres[p.name], min(0.4 + 0.1 * draw, 5.0)) for p in varied}

    def _drawn(self, parameter: Parameter, centre: float, spread: float) -> float:
        for shift in self._rng.uniform(-spread, spread, 20).tolist():
            value = centre * math.exp(shift) if centre else shift
            value = round(value) if parameter.whole else float(f"{value:.3g}")
            if parameter.allows(value):
                return value
        return centre

    def _stretched(self, point: dict[str, float], varied: Sequence[Parameter]) -> Words:
        """The point, with a range in its first parameter that is not whole, if there is one."""
        words = typed(point)
        for parameter in sorted(varied, key=lambda parameter: parameter.whole)[:1]:
            start = point[parameter.name]
            steps = (
                [2.0] if parameter.whole else [float(f"{abs(start) or 1:.2g}") / 10**k for k in range(1, 12)]
            )
            stops = (float(f"{start + sign * step:.15g}") for step in steps for sign in (1, -1))
            words[parameter.name] += f":{next(filter(parameter.allows, stops), start):.15g}:3"
        return words

    def _best(self, candidates: Iterator[Words]) -> Words:
        """Of the first that are solved, the one with the fewest results that are 0 or undefined."""
        solved: list[tuple[int, Words]] = []
        for words, table in itertools.islice(self._taken(candidates), _MOST_SOLVES):
            if set(table.pop("status")) == {"ok"}:
                blanks = sum(np.count_nonzero(~(np.abs(column) > 1e-12)) for column in table.values())
                solved.append((int(blanks), words))
                if blanks == 0 or len(solved) == _CHOICES:
                    break
        if not solved:
            raise InputError("no point was found at which to test the solver: give one, as name=value")
        return min(solved, key=lambda entry: entry[0])[1]

    def _taken(self, candidates: Iterator[Words]) -> Iterator[tuple[Words, Table]]:
        for words in candidates:
            with contextlib.suppress(InputError):
                yield words, self._solve(words)


def typed(point: Mapping[str, float]) -> Words:
    return {name: f"{value:.15g}" for name, value in point.items()}


def _typical(parameter: Parameter, place: int) -> float:
    """Where nothing is stated, values differ with their place and are not 1, which would hide a wrong power."""
    low, high = max(parameter.above, parameter.at_least), min(parameter.below, parameter.at_most)
    size = 3 + place if parameter.whole else round(0.7 + 0.11 * place, 2)
    inside = [size, low + size, high - size, low + 0.4 * (high - low), low, high]
    options = [parameter.typical, parameter.default, *(np.floor(x) if parameter.whole else x for x in inside)]
    return float(next((x for x in options if x is not None and parameter.allows(x)), math.nan))
