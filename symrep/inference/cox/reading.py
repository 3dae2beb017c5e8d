"""The times and the events, from a user's table."""

import re
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.tables.cells import NEGATIVE, label_key, readings, tidy
from symrep.tables.table import Dataset, listed

ROUNDING = 1e-8  # times that differ by a smaller share of themselves are one time
_SINGLE_ROUNDING = 1e-5  # the error of a difference of two ages in single precision, over the last time

_EVENT_WORDS = frozenset(
    {"1", "yes", "y", "true", "t", "event", "observed", "uncensored"}
    | {"dead", "death", "died", "deceased", "1:deceased", "expired"}
    | {"fail", "failed", "failure", "churn", "churned"}
    | {"relapse", "relapsed", "recurrence", "progressed", "progression"}
)
_SURVIVOR_WORDS = {"alive", "living", "0:living", "survived"}
CENSORED_WORDS = NEGATIVE | _SURVIVOR_WORDS | {"0", "censored", "censor", "no event"}
# Under such a name, 1 may mean an event or its absence.
_NAMES_OF_NO_EVENT = re.compile(r"(is[\W_]?)?(censor(ed|ing)?|cnsr|alive|survived)", re.IGNORECASE)


def read_times(table: Dataset, entry: Dataset | None = None) -> tuple[np.ndarray, list[str]]:
    """The times, with those that differ only by rounding made equal, and a note if any were.

    With `entry` the origin is arbitrary, so times may be negative, and the entries are returned after them.
    """
    (name,) = table.names
    times = table.numbers(name)
    if entry is not None:
        times = np.append(times, entry.numbers(*entry.names))
    if times.min() <= 0:
        times = np.where(np.abs(times) < 1e-12 * times.max(), 0.0, times)
    if times.min() < 0 and entry is None:
        row = np.argmax(times < 0)
        raise InputError(f"row {table.rows[row]}, column {name!r}: the time {times[row]:g} is negative")
    distinct = np.unique(times)
    if not (is_same := _is_rounding(distinct)).any():
        return times, []
    tied = distinct[np.append(True, ~is_same)]
    note = f"Times that differ only by rounding are tied: {len(distinct)} values became {len(tied)}."
    return tied[np.searchsorted(tied, times, "right") - 1], [note]


def _is_rounding(distinct: np.ndarray) -> np.ndarray:
    """For each step between sorted times, whether arithmetic made it, as in 61.4 - 60 against 31.4 - 30."""
    steps = np.diff(distinct)
    if (distinct == np.floor(distinct)).all():
        return np.zeros(len(steps), bool)
    # A step as small as single precision's errors may be a true one. It counts as rounding only if there are
    # several, and they are far smaller than every other step.
    sizes = np.abs(distinct[1:])
    is_small = (steps < _SINGLE_ROUNDING * sizes.max(initial=0)) & (steps < 0.01 * sizes)
    if 3 <= is_small.sum() < len(steps) and 50 * steps[is_small].max() < steps[~is_small].min():
        return is_small
    return steps < ROUNDING * sizes


def read_events(table: Dataset, event_value: Any) -> tuple[np.ndarray, str]:
    """Which rows are events, and the coding in words."""
    (name,) = table.names
    values, codes, counts = np.unique(table.column(name), return_inverse=True, return_counts=True)
    spelt = [table.spell(name, value) for value in values]
    keys = [label_key(text).casefold() for text in spelt]
    if event_value is not None:
        wanted = label_key(tidy(event_value)).casefold()
        number = {"true": 1.0, "false": 0.0}.get(wanted, readings(wanted).get("."))
        is_event = np.array([key == wanted for key in keys]) | (
            (values == number) & (name not in table.labels)
        )
        if not is_event.any():
            raise InputError(
                f"no row has the event value {event_value!r}: column {name!r} has {listed(spelt)}"
            )
    elif keys in (["1", "2"], ["-1", "1"]) and not _NAMES_OF_NO_EVENT.fullmatch(name):
        is_event = np.array([False, True])
    else:
        is_event = np.array([key in _EVENT_WORDS for key in keys])
        is_censored = np.array([key in CENSORED_WORDS for key in keys])
        is_yes_or_no = all(len(key) <= 3 or key in ("true", "false") for key in keys)
        if not (is_event | is_censored).all() or (is_yes_or_no and _NAMES_OF_NO_EVENT.fullmatch(name)):
            found = table.count_values(name) if len(keys) > 2 else f"column {name!r} has {listed(spelt)}"
            raise InputError(f"{found}: say which value is the event with --event-value")
        if not is_event.any():
            raise InputError(f"there are no events: column {name!r} is {listed(spelt)} in every row")

    def tally(chosen: np.ndarray, what: str) -> str:
        which = ", ".join(text for text, is_chosen in zip(spelt, chosen, strict=True) if is_chosen)
        return f"{counts[chosen].sum()} {what} ({name} = {which})" if which else f"none {what}"

    return is_event[codes], f"{tally(is_event, 'events')}, {tally(~is_event, 'censored')}"
