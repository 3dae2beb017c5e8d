"""The response, from a user's table."""

import re
from typing import Any, NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.tables.cells import NEGATIVE, label_key, readings, tidy
from symrep.tables.table import Dataset, listed

_NO_EVENT_WORDS = NEGATIVE | {"control", "ctrl", "healthy", "normal", "benign", "alive", "living", "survived"}
_DENIAL = re.compile(r"(no|not|non)[\W_].*")
_EVENT_WORDS = frozenset(
    {"yes", "y", "true", "t", "event", "case", "positive", "pos", "present", "high", "success"}
    | {"dead", "death", "died", "deceased", "disease", "malignant", "churn", "churned", "default"}
)
_LARGEST = 1e100


class Response(NamedTuple):
    name: str
    rows: np.ndarray  # their numbers in the table, for messages
    numbers: np.ndarray | None  # None for text, and where the user named the event
    is_event: np.ndarray | None  # None unless it has two values
    labels: tuple[str, str] = ("", "")  # of the rows without an event, and of those with one

    @property
    def own_values(self) -> tuple[Any, Any]:
        """The `labels`, as numbers where the response has numbers."""
        if self.numbers is None or self.is_event is None:
            return self.labels
        low, high = (int(x) if x.is_integer() else x for x in np.unique(self.numbers).tolist())
        return low, high

    @property
    def is_count(self) -> bool:
        """Whole numbers that never reach 0 are more often measurements than counts."""
        return self.numbers is not None and bool(
            self.numbers.min() == 0 and (self.numbers == np.floor(self.numbers)).all()
        )


def read_response(table: Dataset, event_value: Any) -> Response:
    """Of two values the event is the greater number, the word that says so, or else the later label."""
    (name,) = table.names
    column, is_text = table.column(name), name in table.labels
    values = np.unique(column)
    if len(values) == 1:
        raise InputError(f"the response never changes: column {name!r} is {table.spell(name, values[0])!r}")
    if len(values) > 2 and event_value is None:
        if is_text and len(values) <= 10:
            raise InputError(
                f"{table.count_values(name)}, but a response is a number or has two values: "
                "--event-value sets one against the rest"
            )
        return Response(name, table.rows, _checked(table.numbers(name), name), None)

    spelt = [table.spell(name, value) for value in values]
    keys = [label_key(text).casefold() for text in spelt]
    if event_value is not None:
        wanted = label_key(tidy(event_value)).casefold()
        number = {"true": 1.0, "false": 0.0}.get(wanted, readings(wanted).get("."))
        is_event = np.array([key == wanted for key in keys]) | ((values == number) & (not is_text))
        if not is_event.any():
            raise InputError(
                f"no row has the event value {event_value!r}: column {name!r} has {listed(spelt)}"
            )
    else:
        is_first = is_text and _eventfulness(keys[0], keys[1]) > _eventfulness(keys[1], keys[0])
        is_event = np.array([is_first, not is_first])
    others = [text for text, is_chosen in zip(spelt, is_event, strict=True) if not is_chosen]
    labels = (others[0] if len(others) == 1 else "any other", spelt[np.argmax(is_event)])
    numbers = None if is_text or event_value is not None else _checked(column, name)
    return Response(name, table.rows, numbers, np.isin(column, values[is_event]), labels)


def _eventfulness(word: str, other: str) -> int:
    is_denial = word in _NO_EVENT_WORDS or _DENIAL.fullmatch(word) or word in (f"non{other}", f"un{other}")
    return -1 if is_denial else int(word in _EVENT_WORDS)


def _checked(numbers: np.ndarray, name: str) -> np.ndarray:
    if not (np.abs(numbers).max() < _LARGEST and np.ptp(numbers) > 1 / _LARGEST):
        raise InputError(f"rescale column {name!r}: the response is not within 1e-100 to 1e100")
    return np.ascontiguousarray(numbers)
