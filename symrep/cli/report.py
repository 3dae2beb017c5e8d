"""What the terminal shows of a verb's results."""

import collections
import contextlib
import math
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from symrep.errors import InputError
from symrep.parameters import LIMIT, Record
from symrep.study.best_possible import with_bayes_limit
from symrep.study.model import Model
from symrep.study.solve import Settings, predictions
from symrep.tables import output, records

_MOST_CAUSES = 10


def chosen(model: Model, text: str | None) -> list[str]:
    """The results that --show names."""
    return model.result_names(name.strip() for name in text.split(",")) if text else []


def check_figure(model: Model, arguments: Namespace, found: Sequence[str] = ()) -> None:
    """Before the work that is to be plotted."""
    if arguments.against is not None and not arguments.plot:
        raise InputError("--against chooses a figure's horizontal axis: add --plot FILE")
    if arguments.bayes and not arguments.plot:
        raise InputError(
            "--bayes adds a line to a figure: add --plot FILE, or use `symrep solve bayes` for its numbers"
        )
    if arguments.bayes:
        model.bayes_limit()
    if arguments.against is not None and arguments.against not in found:
        model.result_names([arguments.against])


def results(
    model: Model,
    rows: list[Record],
    origin: Record,
    arguments: Namespace,
    shown: list[str],
    settings: Settings | None = None,
    found: Sequence[str] = (),
) -> int:
    """Print, plot, and give the exit status.

    `origin` says how the rows were made. `settings` are the theory's, and are given only for a validation.
    `found` are the parameters of --find.
    """
    parameters = [name for name in model.parameters if name in rows[0]]
    varied = [name for name in parameters if name in found or len({row[name] for row in rows}) > 1]
    if arguments.json:
        print(output.as_json([row | origin for row in rows]), end="")
    else:
        fixed = [f"{name}={output.shown(rows[0][name])}" for name in parameters if name not in varied]
        heading = [f"{name}={origin[name]}" for name in ("trials", "resolution", "seed") if name in origin]
        if top := list(filter(None, [" ".join(fixed + heading), *model.remarks(rows[0])])):
            print(*top, sep="\n", end="\n\n")
        if settings:
            tables = [lines(model, rows, varied, shown) for lines in (_comparisons, _by_size)]
            print(*filter(None, (output.as_table([*lines]) for lines in tables)), _verdict(rows), sep="\n\n")
        elif text := _listing(model, rows, varied, shown):
            print(text)
    _print_causes(rows, varied)
    failed = any(row["status"] != "ok" or not row.get("agrees", True) for row in rows)
    if arguments.plot:
        try:
            _draw(model, rows, shown, settings, found, arguments)
        except InputError as cause:
            if not failed:
                raise
            print(f"symrep: no figure: {cause}", file=sys.stderr)
    return int(failed)


def mismatches(model: Model, rows: list[Record]) -> str:
    """The report of `check`."""
    varied = [name for name in model.parameters if len({row.get(name) for row in rows}) > 1]
    cells = [
        {name: row[name] for name in (*varied, "line")}
        | {
            "holds": "yes" if row["holds"] else "NO",
            "left": row["left"],
            "right": row["right"],
            "mismatch": None if row["mismatch"] is None else f"{row['mismatch']:.1e}",
            "equation": row["equation"] + ("" if row["status"] == "ok" else f"   ({row['status']})"),
        }
        for row in rows
    ]
    failed = sum(not row["holds"] for row in rows)
    verdict = f"{failed} of {len(rows)} checks FAIL." if failed else "Every equation holds."
    return f"{output.as_table(cells, width=sys.maxsize)}\n\n{verdict}\n"


def _listing(model: Model, rows: list[Record], varied: list[str], shown: list[str]) -> str:
    """A line for each point, or for each result if there is only one point."""
    errors = {name + suffix for name in rows[0] for suffix in ("_se", "_theory_se", "_trials")}
    names = [name for name in rows[0] if name not in {*model.parameters, *errors, "status"}]
    names = [name for name in shown or names if any(row.get(name) is not None for row in rows)]
    cells = [
        {name: row[name] for name in varied} | {name: _cell(row, name) for name in names} for row in rows
    ]
    if len(rows) > 1:
        return output.as_table(cells)
    lines = _with_matrices(model, {name: output.shown(x) for name, x in cells[0].items() if x is not None})
    first, second = (max((len(line[part]) for line in lines), default=0) for part in (0, 1))
    return "\n".join(
        f"{name:<{first}}  {x:<{second}}  {model.results.get(name, '')}".rstrip() for name, x in lines
    )


def _with_matrices(model: Model, cells: dict[str, str]) -> list[tuple[str, str]]:
    """The lines of a single point. The rows of each matrix come first, in place of its entries."""
    lines, shown = [], set[str]()
    for name, entries in model.matrices.items():
        if (own := {entry for row in entries for entry in row}) <= cells.keys():
            width, shown = max(len(cells[entry]) for entry in own), shown | own
            rows = ["  ".join(cells[entry].rjust(width) for entry in row) for row in entries]
            lines += [(name * (k == 0), f"[{row}]") for k, row in enumerate(rows)]
    return lines + [line for line in cells.items() if line[0] not in shown]


def _cell(row: Record, name: str, suffix: str = "") -> float | str | None:
    """A value, with its standard error if it has one. A row with a residual holds a theory's values."""
    value = row.get(name + suffix)
    error = row.get(name + "_se") if suffix or "residual" not in row else row.get(name + "_theory_se")
    if value is None or error is None:
        return f"{value:.1e}" if value and name in ("residual", "error") else value
    return with_error(value, error)


def with_error(value: float, error: float) -> str:
    if math.isnan(error):
        return f"{value:.4g}"
    if not (1e-4 <= abs(value) < 1e6 and 1e-7 <= error < 1e3):
        return f"{value:.4g} +- {error:.2g}"
    decimals = max(0, 1 - math.floor(math.log10(error)))
    return f"{value:.{decimals}f} +- {error:.{decimals}f}"


def _comparisons(model: Model, rows: list[Record], varied: list[str], shown: list[str]) -> Iterator[Record]:
    """A line for each point and result. One that fails or is too coarse appears even if it is not `shown`."""
    from symrep.study.campaigns.verdict import too_coarse

    for row in rows:
        coarse = too_coarse(model, row) if row["advice"] else {}
        for name in [name.removesuffix("_sim") for name in row if name.endswith("_sim")]:
            if name in shown or name in coarse or records.misses(row, name) or (not shown and name in row):
                tolerance = row.get(name + "_tolerance")
                passes = "too coarse" if name in coarse else None if tolerance is None else "yes"
                yield {other: row[other] for other in varied} | {
                    "result": name,
                    "theory": _cell(row, name) if row.get(name + "_theory_se") else _rounded(row.get(name)),
                    "simulation": _cell(row, name, "_sim"),
                    "tolerance": tolerance and float(f"{tolerance:.2g}"),
                    "agrees": "NO" if records.misses(row, name) else passes,
                }


def _by_size(model: Model, rows: list[Record], varied: list[str], shown: list[str]) -> Iterator[Record]:
    """With a resolution, a line for each size: its trials, and each result's mean and its bias against the limit."""
    from symrep.study.campaigns.resolution.ladder import label
    from symrep.study.campaigns.resolution.rung import from_fields, result_names
    from symrep.study.campaigns.store import cells

    for row in [row for row in rows if row.get("trials_by_size")]:
        rungs = from_fields(cells(row))
        for rung in rungs:
            line = {name: row[name] for name in varied} | {"size": label(rung.sizes) or "as given"}
            line["trials"] = rung.trials
            for name in shown or model.headline or result_names(rungs):
                if (mean := rung.mean(name)).trials > 1:
                    line[name] = _cell({name: mean.value, name + "_se": mean.error}, name)
                if row.get(name + "_size_bias") is not None:
                    line[f"{name} bias"] = f"{mean.value - row[name + '_sim']:+.2g}"
            yield line


def _rounded(value: float | None) -> str | None:
    return None if value is None else f"{value:.4g}"


def _verdict(rows: list[Record]) -> str:
    from symrep.study.campaigns.verdict import missed

    def outcome(row: Record) -> str:
        if row["status"] != "ok":
            return "could not be compared"
        return "DISAGREE" if missed(row) else "could not be judged"

    outcomes = collections.Counter(outcome(row) for row in rows if not row["agrees"])
    if not outcomes:
        return "Theory and simulation agree" + (f" at all {len(rows)} points." if len(rows) > 1 else ".")
    counts = (f"{words} at {count} of {len(rows)} points" for words, count in sorted(outcomes.items()))
    return f"Theory and simulation {' and '.join(counts)}."


def _print_causes(rows: list[Record], varied: list[str]) -> None:
    """Each cause of failure once, with the first point at which it arose."""
    rows_by_cause = collections.defaultdict(list)
    for row in rows:
        if cause := row.get("advice") if row["status"] == "ok" else row["status"]:
            rows_by_cause[cause].append(row)
    for cause, [first, *others] in list(rows_by_cause.items())[:_MOST_CAUSES]:
        point = " ".join(f"{name}={output.shown(first[name])}" for name in varied if first[name] is not None)
        place = f"at {point}{f' and {len(others)} more' if others else ''}: " if point else ""
        print(f"symrep: {place}{cause}", file=sys.stderr)
    if len(rows_by_cause) > _MOST_CAUSES:
        print(f"symrep: {len(rows_by_cause) - _MOST_CAUSES} more causes; --json gives each", file=sys.stderr)


def _draw(
    model: Model,
    rows: list[Record],
    shown: list[str],
    settings: Settings | None,
    found: Sequence[str],
    arguments: Namespace,
) -> None:
    from symrep.plots import figures
    from symrep.plots import results as plots

    figure = None
    if (
        len(rows) == 1
        and not (shown or settings or arguments.against or arguments.bayes)
        and "residual" in rows[0]
        and rows[0]["status"] == "ok"
    ):
        figure = model.portrait({name: rows[0][name] for name in model.parameters if name in rows[0]})
    curve = _theory_curve(model, rows, settings) if settings else []
    if arguments.bayes:
        rows, curve = with_bayes_limit(model, rows), with_bayes_limit(model, curve)
        if causes := [x for row in curve or rows if (x := row.get("status_bayes", "ok")) != "ok"]:
            print(
                f"symrep: the Bayes limit is left out at {len(causes)} points: {causes[0]}", file=sys.stderr
            )
    figures.save(
        figure or plots.plot(model, rows, shown, curve, found, arguments.against), Path(arguments.plot)
    )


def _theory_curve(model: Model, rows: list[Record], settings: Settings) -> list[Record]:
    """The theory between the simulated points, unless the model has no meaning there."""
    from symrep.plots.panels import is_logarithmic
    from symrep.plots.results import layout

    across, others, fixed = layout(model, rows)
    values = {name: list(dict.fromkeys(row[name] for row in rows)) for name in [*fixed, *others, across]}
    count = 20 if any(name.endswith("_theory_se") for name in rows[0]) else 60
    if not model.parameters[across].labels and 1 < len(values[across]) < count:
        given = np.array([x for x in values[across] if x != LIMIT], dtype=float)
        span = f"{given.min()}:{given.max()}:{count}" + ":log" * is_logarithmic(given)
        with contextlib.suppress(InputError):
            return records.rows(predictions(model, model.points(values | {across: span}), settings))
    return []
