"""What a model takes, and how a user's values become a checked grid of points."""

import difflib
import math
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symrep.errors import InputError

Column = NDArray[np.float64]
Columns = dict[str, Column]  # name -> one value for each point
Record = dict[str, Any]  # one point: name -> number, text or None

MOST_POINTS = 1_000_000
_BYTES_PER_POINT = 6000  # some 25 numbers, as columns, as records and as text
_LARGEST_WHOLE = 2.0**63 - 1024
# The limit at 0 from above, as users write it and as a column of points marks it. Nothing is computed at that number.
LIMIT, FROM_ABOVE = "0+", sys.float_info.min
INFINITY = "inf"  # as records hold an infinite parameter, since JSON has no such number


@dataclass(frozen=True)
class Parameter:
    """A number that a model takes. `above` and `below` are strict bounds, `at_least` and `at_most` not."""

    name: str
    meaning: str = ""
    above: float = -math.inf
    at_least: float = -math.inf
    below: float = math.inf
    at_most: float = math.inf
    whole: bool = False
    default: float | None = None  # filled in when no value is given
    optional: bool = False  # may be left out, and is then absent from the points
    simulation: bool = False  # needed only to simulate
    in_formula: bool = False  # exists only if one of the model's formulas uses the name
    typical: float | None = None  # where a search for this parameter starts
    labels: tuple[str, ...] = ()  # what users read and write for the values 0, 1, 2, ...
    takes_limit: bool = False  # may be `LIMIT`, which the model must then tell by `FROM_ABOVE`
    stand_in: str | None = None  # another parameter: if that is given, this one may be left out
    takes_infinity: bool = False

    def allows(self, value: float) -> bool:
        if value == math.inf:
            return self.takes_infinity
        return self.above < value < self.below and self.at_least <= value <= self.at_most

    @property
    def domain(self) -> str:
        """The allowed values in words, such as "a whole number >= 2"."""
        bounds = {">": self.above, ">=": self.at_least, "<": self.below, "<=": self.at_most}
        bounds = {sign: x for sign, x in bounds.items() if len(sign) == 1 or self.above < x < self.below}
        limits = " and ".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if math.isfinite(bound))
        return (
            f"{'a whole number' if self.whole else 'a finite number'} {limits}".strip()
            + ", or inf" * self.takes_infinity
        )

    def read(self, given: Any) -> float | Column:
        """A number, a sequence, or text (`0.1`, `0.1,0.3`, `start:stop:count[:log]`), checked."""
        if self.labels:
            return self._indices(given.split(",") if isinstance(given, str) else np.ravel(given).tolist())
        if isinstance(given, float | int) and not isinstance(given, bool):
            return self._checked(given)
        values = self._parse(given) if isinstance(given, str) else self._convert(given)
        if values.size == 0:
            raise InputError(f"{self.name} has no values")
        self._checked(values.min())
        self._checked(values.max())
        if not self.whole:
            return values
        self._checked(values[np.argmax(np.abs(values - np.rint(values)))])
        return np.rint(values)

    def _indices(self, labels: Iterable[Any]) -> Column:
        indices = {label: index for index, label in enumerate(self.labels)}
        try:
            return np.array([indices[str(label)] for label in labels], dtype=float)
        except KeyError as missing:
            raise InputError(f"there is no {self.name} {missing}") from None

    def _checked(self, value: float) -> float:
        if self.allows(value) and math.inf > abs(value) > (
            _LARGEST_WHOLE if self.whole else sys.float_info.max
        ):
            raise InputError(f"{self.name} is too large{': the limit is 9e18' if self.whole else ''}")
        # Slack lets np.logspace(1, 3, 3) pass for whole numbers.
        if not self.allows(value) or (self.whole and abs(value - round(value)) > 1e-13 * abs(value)):
            raise InputError(f"{self.name} must be {self.domain}, not {value}")
        return float(round(value) if self.whole else value)

    def _convert(self, given: Any) -> Column:
        if isinstance(given, range):
            _refuse_if_large(max(0, (given.stop - given.start) // given.step))
        try:
            if np.iscomplexobj(given) or isinstance(given, bool):
                raise TypeError
            values = np.array(self._with_limits(given), dtype=float, ndmin=1)
        except InputError:
            raise
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{self.name} must be a number or a list of numbers, not {given!r}") from None
        if values.ndim > 1:
            raise InputError(f"{self.name} must be a number or a flat list, not of shape {values.shape}")
        return values

    def _parse(self, text: str) -> Column:
        pieces = [
            self._range(part) if ":" in part else [self._number(part, text)] for part in text.split(",")
        ]
        return np.concatenate(pieces)

    def _with_limits(self, given: Any) -> Any:
        if np.ndim(given) != 1 or np.asarray(given).dtype.kind not in "OU":
            return given
        return [self._limit() if isinstance(x, str) and x == LIMIT else x for x in given]

    def _limit(self) -> float:
        if not self.takes_limit:
            raise InputError(
                f"{self.name} cannot be {LIMIT}: only glm's lam is taken to that limit, so give a number"
            )
        return FROM_ABOVE

    def _number(self, part: str, text: str) -> float:
        if part.strip() == LIMIT:
            return self._limit()
        try:
            return float(part)
        except ValueError:
            raise InputError(
                f"{self.name}={text}: expected a number, a list 0.1,0.3 or a range start:stop:count[:log]"
            ) from None

    def _range(self, text: str) -> Column:
        parts = text.split(":")
        if len(parts) < 3 or parts[3:] not in ([], ["log"]):
            raise InputError(f"{self.name}={text}: a range is start:stop:count or start:stop:count:log")
        start, stop, count = (self._number(part, text) for part in parts[:3])
        if FROM_ABOVE in (start, stop):
            raise InputError(
                f"{self.name}={text}: {LIMIT} cannot end a range, but a list may hold both: {LIMIT},0.1:1:10"
            )
        if self.takes_infinity and math.inf in (start, stop):
            raise InputError(
                f"{self.name}={text}: inf cannot end a range, but a list may hold both: 1:10:10,inf"
            )
        start, stop = self._checked(start), self._checked(stop)
        if not (count.is_integer() and (count >= 2 or (count == 1 and start == stop))):
            raise InputError(f"{self.name}={text}: the count of a range must be a whole number >= 2")
        _refuse_if_large(count)
        if parts[3:] and np.sign(start) * np.sign(stop) <= 0:
            raise InputError(f"{self.name}={text}: a log range cannot reach or cross 0")
        values = (np.geomspace if parts[3:] else np.linspace)(start, stop, int(count))
        if self.whole:
            return np.array(list(dict.fromkeys(np.rint(values).tolist())))
        # 0.1:0.5:5 should hold the 0.3 that one would type, not 0.30000000000000004.
        typed = np.array([float(f"{value:.15g}") for value in values[1:-1].tolist()])
        values[1:-1] = np.where(np.abs(typed) < 1e-15 * min(abs(start), abs(stop)), 0, typed)
        return values


def grid(parameters: Mapping[str, Parameter], values: Mapping[str, Any], simulating: bool = False) -> Columns:
    """Every combination of the values, in the model's order of names. The last list varies fastest."""
    read: dict[str, Any] = {}
    for name, given in values.items():
        if name not in parameters:
            raise InputError(unknown("parameter", name, parameters))
        if given is not None:
            read[name] = parameters[name].read(given)
    names, missing = [], []
    for name, parameter in parameters.items():
        if name in read or parameter.default is not None:
            read.setdefault(name, parameter.default)
            names.append(name)
        elif parameter.optional or parameter.stand_in in read:
            continue
        elif simulating or not parameter.simulation:
            missing.append(f"{name} ({parameter.meaning})" if parameter.meaning else name)
    if missing:
        raise InputError(f"missing parameter{'s' * (len(missing) > 1)}: {', '.join(missing)}")

    lists = {name: value for name, value in read.items() if isinstance(value, np.ndarray)}
    shape = [len(value) for value in lists.values()]
    _refuse_if_large(math.prod(shape))
    block = np.empty((len(names), math.prod(shape)))
    block.T[:] = [0.0 if name in lists else read[name] for name in names]
    points = dict(zip(names, block, strict=True))
    for axis, (name, value) in enumerate(lists.items()):
        points[name].reshape(math.prod(shape[:axis]), shape[axis], -1)[:] = value[:, None]
    return points


def holds_limit(given: Any) -> bool:
    """Whether a user's value, list or text does."""
    return LIMIT in (
        str(x).strip() for x in (given.split(",") if isinstance(given, str) else np.ravel(given))
    )


def as_number(value: Any) -> Any:
    """A record's value, with the limit as the number that it is taken at."""
    return 0.0 if value == LIMIT else math.inf if value == INFINITY else value


def size(points: Columns) -> int:
    return len(next(iter(points.values()))) if points else 1


def whole_number(name: str, value: Any, at_least: int) -> int:
    """A verb's own count, such as `trials` or `seed`, checked."""
    if isinstance(value, int | np.integer) and not isinstance(value, bool) and value >= at_least:
        return int(value)
    return int(one_number(Parameter(name, at_least=at_least, whole=True), value))


def one_number(parameter: Parameter, value: Any) -> float:
    read = np.ravel(parameter.read(value))
    if len(read) != 1:
        raise InputError(f"{parameter.name} must be one number, not a list")
    return float(read[0])


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    """The message for a name that is not among the `known` ones."""
    return f"unknown {kind} {name}{did_you_mean(name, known)}; the {kind}s here are: {', '.join(known) or 'none'}"


def did_you_mean(name: str, known: Collection[str]) -> str:
    same_letters = [other for other in known if other.lower() == name.lower()]
    close = same_letters or difflib.get_close_matches(name, known, n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def distinct_points(points: Columns, names: Sequence[str]) -> list[dict[str, float]]:
    """Each combination of these parameters that the points have. For no names, that is one empty point."""
    rows = zip(*(points[name].tolist() for name in names), strict=True) if names else [()]
    return [dict(zip(names, row, strict=True)) for row in dict.fromkeys(rows)]


def signed(name: str, meaning: str, sign: str) -> Parameter:
    """A parameter that is "positive", "nonnegative", "negative" or just "real"."""
    ranges: dict[str, Any] = {
        "positive": {"above": 0},
        "nonnegative": {"at_least": 0},
        "negative": {"below": 0},
    }
    return Parameter(name, meaning, **ranges.get(sign, {}))


def refuse_collisions(names: Iterable[str], taken: Collection[str], owner: str) -> None:
    for name in names:
        if name in taken:
            raise InputError(f"{owner} uses the name {name}, which already has a meaning here: rename it")


def _refuse_if_large(count: float) -> None:
    if count > MOST_POINTS:
        raise InputError(
            f"a grid of {count:.3g} points would need about {count * _BYTES_PER_POINT / 1e9:.3g} GB "
            f"of memory; the limit is {MOST_POINTS:,} points"
        )
