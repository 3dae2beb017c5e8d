"""What the terminal shows of a trace: each branch in stretches, and the events."""

import itertools
import math
import sys

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.study.model import Model
from symrep.tables import output, records

_MOST_NOTES = 10
_SHOWN = 4  # results beside an event, unless the user chooses


def summary(model: Model, rows: list[Record], along: str, shown: list[str]) -> str:
    """With several traces, only their events are listed."""
    others = [name for name in model.parameters if name in rows[0] and name != along]
    varied = [name for name in others if len({row[name] for row in rows}) > 1]
    heading = " ".join(f"{name}={output.shown(rows[0][name])}" for name in others if name not in varied)
    rows = [row for row in rows if row["branch"] is not None]
    known = [name for name in model.results if rows and name in rows[0]]
    for name in (name for name in shown if known and name not in rows[0]):
        raise InputError(f"{name} is not a result of one solution, so a trace does not have it: use solve")
    names = shown or ([name for name in model.plotted or model.headline if name in known] or known)[:_SHOWN]
    events: dict[tuple[object, ...], Record] = {}
    for row in sorted(
        (row for row in rows if row["event"]), key=lambda row: [row[x] for x in (*varied, along)]
    ):
        line = {name: row[name] for name in varied} | {"event": row["event"], along: f"{row[along]:.10g}"}
        line |= {"branch": ""} | {name: row[name] for name in names}
        # Branches that meet at an onset each have a record of it.
        line = events.setdefault(tuple(map(output.shown, line.values())), line)
        line["branch"] = ", ".join(
            dict.fromkeys(filter(None, [*line["branch"].split(", "), str(row["branch"])]))
        )
    parts = [heading, "" if varied or not rows else output.as_table(_stretches(rows, along, names))]
    parts.append(output.as_table(list(events.values())) if events else "No events were found." * bool(rows))
    return "\n\n".join(filter(None, parts)) + "\n"


def _stretches(rows: list[Record], along: str, names: list[str]) -> list[Record]:
    lines = []
    for number, group in itertools.groupby(rows, key=lambda row: row["branch"]):
        own = list(group)
        steps = [(a, b) for a, b in itertools.pairwise(own) if not math.isclose(a[along], b[along])]
        for (kind, _), stretch in itertools.groupby(
            steps or [(own[0], own[0])], key=lambda x: (records.standing(*x), x[1][along] >= x[0][along])
        ):
            ends = [row for step in stretch for row in step]
            line = {"branch": number, "is": kind}
            lines.append(
                line
                | {
                    name: " to ".join(map(_short, (ends[0][name], ends[-1][name])))
                    for name in (along, *names)
                }
            )
    return lines


def _short(value: float | None) -> str:
    return "-" if value is None else f"{value:.4g}"


def print_notes(model: Model, rows: list[Record], along: str) -> None:
    """Where a branch could not be followed, and what could not be resolved."""
    varied = [name for name in model.parameters if name != along and len({row.get(name) for row in rows}) > 1]
    notes = []
    for row in rows:
        place = "".join(f"at {name}={output.shown(row[name])}, " for name in varied)
        if row["end"]:
            notes.append(f"{place}branch {row['branch']} ends at {along}={row[along]:.6g}: {row['end']}")
        if row["status"] != "ok":
            notes.append(
                place + ("" if row[along] is None else f"at {along}={row[along]:.6g}: ") + row["status"]
            )
    for note in notes[:_MOST_NOTES]:
        print(f"symrep: {note}", file=sys.stderr)
    if len(notes) > _MOST_NOTES:
        print(f"symrep: {len(notes) - _MOST_NOTES} more such notes; --json gives each", file=sys.stderr)
