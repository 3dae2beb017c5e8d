"""What a command declares, and the arguments that several commands share."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from symrep.errors import InputError

Values = dict[str, Any]

TABLE = ("TABLE", "a CSV, TSV, Excel or Stata file, with a row for each sample")


class Command(NamedTuple):
    """A verb, which is run as `run(model, arguments, values)`, or a fit, as `run(arguments, values)`."""

    summary: str
    usage: str  # what follows the verb and its model, or the fit's name
    add_arguments: Callable[[ArgumentParser], None]  # options only
    run: Callable[..., int]  # gives the exit status
    examples: tuple[str, ...]
    description: str = ""  # for --help, if there is more to say than the summary
    file: tuple[str, str] | None = None  # the name and meaning of a file that it needs, as `arguments.file`


def assignments(words: Iterable[str]) -> Values:
    values: Values = {}
    for word in words:
        name, sign, value = word.partition("=")
        if not (name and sign):
            raise InputError(f"expected name=value, with no spaces, not {word!r}")
        if name in values:
            raise InputError(
                f"{name} is given twice; for several values, write {name}={values[name]},{value}"
            )
        values[name] = value
    return values


def add_outputs(parser: ArgumentParser, saving: str) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--output", metavar="FILE", help=saving)
    parser.add_argument("--plot", metavar="FILE", help="draw a figure: .png, .pdf or .svg")


def add_table_arguments(parser: ArgumentParser) -> None:
    chosen = "the columns to fit (default: all but identifiers and dates)"
    parser.add_argument("--columns", metavar="A,B", action="append", help=chosen)
    parser.add_argument("--exclude", metavar="A,B", action="append", default=[], help="columns to leave out")
    parser.add_argument("--drop-missing", action="store_true", help="leave out rows that have an empty cell")
    gaps = 'the words that mark a gap, in place of NA, NaN and the like; "" for empty cells alone'
    parser.add_argument("--missing", metavar="WORDS", action="append", help=gaps)
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
