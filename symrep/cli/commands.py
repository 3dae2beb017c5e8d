"""From the words of a command to the function that carries it out.

The words are read in stages: the verb, then the model, which may be a user's file, and last all the options,
since some are the model's. A new verb is an entry in `verbs.VERBS`, and a new fit one in `FITS`.
"""

import argparse
import difflib
import itertools
import os
import re
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from symrep.cli import fit_cox, fit_glm, fit_ising
from symrep.cli.declaring import Command, Values, assignments
from symrep.cli.verbs import VERBS
from symrep.errors import InputError
from symrep.models import BUILT_IN
from symrep.parameters import unknown
from symrep.tables import output
from symrep.version import __version__

FITS = {"cox": fit_cox.FIT, "glm": fit_glm.FIT, "ising": fit_ising.FIT}

_OVERVIEW = """\
Replica theory of high-dimensional estimators: type a loss, get its equations, solution and simulation.

verbs:
{verbs}

models:
{models}
  FILE.py        your own free energy: a file that defines `model`

examples:
  symrep solve ising N=200 M=400 d=3 K0=0.4 lam=0.1
  symrep solve cox zeta=0.5 S=1 --find eta --where slope=1
  symrep validate glm --loss huber alpha=1:8:4:log S=1 sigma=0.5 delta=1 lam=0.1 p=200 --plot huber.png
  symrep derive ising --loss "log(cosh(y - 1))" --format latex

`symrep VERB MODEL --help` lists a model's options, parameters and results; `symrep --version` the version.
Exit status: 0 success; 1 a point unsolved, or a verdict or check failed; 2 bad input."""

_VALUES = """\
A value is a number, a list 0.1,0.3 or a range start:stop:count (start:stop:count:log).
Several lists make a grid.
"""


class _Parser(argparse.ArgumentParser):
    """Raises InputError where argparse would exit. It takes no option by an abbreviation."""

    def __init__(self, **settings: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=formatter, allow_abbrev=False, add_help=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def run(words: list[str]) -> int:
    # Help is not left to argparse, which would print it before the model's options are known.
    wants_help = bool({"-h", "--help"} & set(words)) or words[:1] == ["help"]
    words = [word for word in words[words[:1] == ["help"] :] if word not in ("-h", "--help")]
    route, rest = _routed(_with_negative_values_joined(words))
    if route.version:
        print(f"symrep {__version__}")
        return 0
    if sys.stderr.isatty() and not wants_help:
        from symrep.cli import compiling

        compiling.announce()
    if route.verb in VERBS:
        return _run_verb(VERBS[route.verb], route.parser, rest, wants_help=wants_help)
    if route.verb == "fit" and route.fit:
        return _run_fit(FITS[route.fit], route.parser, rest, wants_help=wants_help)
    if words and not wants_help:
        raise _no_such_command(words[0])
    route.parser.print_help()
    return 0 if wants_help else 2


def _with_negative_values_joined(words: list[str]) -> list[str]:
    """`--loss -y*u` as `--loss=-y*u`, since argparse would take the formula for an option."""
    joined: list[str] = []
    for word in words:
        if joined and _is_flag(joined[-1]) and re.match("-[^-]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _is_flag(word: str) -> bool:
    """True of an option whose value, if it takes one, is the next word."""
    return word.startswith("--") and "=" not in word


def _routed(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Which `verb` and `fit` the words name, with its `parser`, still empty; and the other words."""
    fit_summaries = {f"fit {name}": fit.summary for name, fit in FITS.items()}
    overview = _OVERVIEW.format(
        verbs=_listed({name: verb.summary for name, verb in VERBS.items()} | fit_summaries),
        models=_listed({name: summary for name, (_, summary) in BUILT_IN.items()}),
    )
    usage = "symrep VERB MODEL [options] name=value ..."
    top = _Parser(prog="symrep", usage=usage, description=overview, exit_on_error=False)
    top.add_argument("--version", action="store_true", help=argparse.SUPPRESS)
    verbs = top.add_subparsers(dest="verb", prog="symrep", help=argparse.SUPPRESS)
    fit = verbs.add_parser(
        "fit",
        usage="symrep fit KIND TABLE [options] [name=value ...]",
        description=f"{_listed(fit_summaries)}\n\n`symrep fit KIND --help` lists the options.",
        exit_on_error=False,
    )
    fits = fit.add_subparsers(dest="fit", prog="symrep fit", help=argparse.SUPPRESS)
    for parser in (top, fit, *map(verbs.add_parser, VERBS), *map(fits.add_parser, FITS)):
        parser.set_defaults(parser=parser)
    try:
        return top.parse_known_args(words)
    except argparse.ArgumentError:
        raise _no_such_command(words[0]) from None


def _listed(summaries: dict[str, str]) -> str:
    return "\n".join(f"  {name:<15}{summary}" for name, summary in summaries.items())


def _no_such_command(word: str) -> InputError:
    if word == "fit":
        *others, last = FITS
        return InputError(f"fit is followed by {', '.join(others)} or {last}, and then a table")
    return InputError(unknown("verb", word, [*VERBS, "fit"]))


def _run_verb(verb: Command, parser: _Parser, words: list[str], *, wants_help: bool) -> int:
    from symrep.cli import models  # which imports numba

    _declare(verb, parser)
    arguments, others = parser.parse_known_args(words)
    name, start = _model_among(others), parser.prog
    parser.prog, parser.usage = f"{start} {name}".strip(), f"{start} {name or 'MODEL'} {verb.usage}"
    examples = [f"{start} {line}" for line in verb.examples]
    if not name:
        choices = f"{', '.join(BUILT_IN)}, or a Python file"
        if not wants_help:
            parser.error(f"this verb needs a model: {choices}")
        return _help(parser, [f"MODEL is {choices}. Name one to see its options.\n", _VALUES], examples)

    _check_files(arguments, [name])
    family = models.load(name)
    models.add_options(parser, family)
    arguments, others = _parsed(parser, words)
    if name not in others:
        parser.error(f"{name} was taken for the value of the option before it, which needs one")
    others.remove(name)
    if wants_help:
        with models.blaming(name):
            about = models.describe(models.build(family, arguments))
        return _help(
            parser, [about, _VALUES], [line for line in examples if name in line.split()] or examples
        )
    values = _values(verb, parser, arguments, others)
    _check_files(arguments, family.files)
    with models.blaming(name):
        return verb.run(models.build(family, arguments), arguments, values)


def _run_fit(fit: Command, parser: _Parser, words: list[str], *, wants_help: bool) -> int:
    _declare(fit, parser)
    parser.usage = f"{parser.prog} {fit.usage}"
    if wants_help:
        return _help(parser, [], [f"{parser.prog} {line}" for line in fit.examples])
    arguments, others = _parsed(parser, words)
    values = _values(fit, parser, arguments, others)
    _check_files(arguments)
    return fit.run(arguments, values)


def _declare(command: Command, parser: _Parser) -> None:
    parser.description = command.description or f"{command.summary[0].upper()}{command.summary[1:]}."
    if command.file:
        parser.description += "\n\n{}: {}.".format(*command.file)
    parser.add_argument("--help", action="store_true", help="print this page")
    command.add_arguments(parser)


def _help(parser: _Parser, sections: list[str], examples: list[str]) -> int:
    parser.epilog = "\n".join([*sections, "examples:", *(f"  {line}" for line in examples)])
    parser.print_help()
    return 0


def _model_among(words: list[str]) -> str:
    """The model that the words name, or "". They hold the model's own options, which are not known yet.

    So a word that follows an option may be its value, and is the model only if no other word is.
    """
    from symrep.cli.models import names_a_model

    alone = [word for before, word in itertools.pairwise(["", *words]) if not _is_flag(before)]
    name = next(filter(names_a_model, [*alone, *words]), "")
    if name not in alone and words and not words[0].startswith("-") and "=" not in words[0]:
        raise InputError(f"{unknown('model', words[0], BUILT_IN)}, or a Python file that defines `model`")
    return name


def _parsed(parser: _Parser, words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """The options, and the other words."""
    flags = re.findall(r"--\w[\w-]*", parser.format_help())
    for flag in (word.partition("=")[0] for word in words if word.startswith("--")):
        if flag not in flags:
            close = difflib.get_close_matches(flag, flags, n=1, cutoff=0.7)
            parser.error(f"unknown option {flag}" + (f": did you mean {close[0]}?" if close else ""))
    return parser.parse_known_args(words)


def _values(command: Command, parser: _Parser, arguments: argparse.Namespace, words: list[str]) -> Values:
    """The words as name=value, but for the command's file, which becomes `arguments.file`."""
    if command.file:
        files = [word for word in words if not re.match(r"\w+=", word) or os.path.isfile(word)]
        if not files:
            parser.error("a {} is required: {}".format(*command.file))
        arguments.file = words.pop(words.index(files[0]))
    return assignments(words)


def _check_files(arguments: argparse.Namespace, read: Iterable[str] = ()) -> None:
    """No file that is written may replace one that is read, or another that is written, under any name."""
    given = {name: text for name, text in vars(arguments).items() if isinstance(text, str)}
    written = [given.pop(name) for name in ("output", "predictions", "plot") if name in given]
    taken = {_identity(text) for text in (*read, *given.values()) if written and os.path.isfile(text)}
    for path in written:
        if _identity(path) in taken:
            raise InputError(f"cannot write {path}: this command already uses that file")
        taken.add(_identity(path))
    if getattr(arguments, "plot", None) is not None:
        output.destination(arguments.plot, output.FIGURE_EXTENSIONS)


def _identity(path: str) -> tuple[int | str, ...]:
    """The same through links, mounts and, where case is ignored, spellings. A new file goes by its folder's."""
    try:
        status = os.stat(path)
    except OSError:
        folder, name = os.path.split(os.path.realpath(path))
        return (*_identity(folder), name) if name else (folder,)
    return status.st_dev, status.st_ino
