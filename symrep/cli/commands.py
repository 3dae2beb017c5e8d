"""From the words of a command to the function that carries it out."""

import argparse
import difflib
import importlib
import itertools
import os
import re
import sys
from collections.abc import Iterable
from typing import NoReturn

from symrep import __version__
from symrep.cli import models, verbs
from symrep.errors import InputError
from symrep.parameters import unknown
from symrep.tables import output

_FITS = {
    "cox": "a penalised Cox fit with de-biased coefficients and intervals",
    "ising": "the graph behind a table of binary samples",
}

_OVERVIEW = """\
usage: symrep VERB MODEL [options] name=value ...

Replica theory of high-dimensional estimators: type a loss, get its equations, solution and simulation.

verbs:
{verbs}

models:
  ising      l1-regularised selection of an Ising model's graph
  cox        penalised Cox regression
  glm        penalised M-estimation with any loss
  FILE.py    your own free energy: a file that defines `model`

examples:
  symrep solve ising N=200 M=400 d=3 K0=0.4 lam=0.1
  symrep solve cox zeta=0.5 S=1 --find eta --where slope=1
  symrep validate glm --loss huber alpha=1:8:4:log S=1 sigma=0.5 delta=1 lam=0.1 p=200 --plot huber.png
  symrep derive ising --loss "log(cosh(y - 1))" --format latex

`symrep VERB MODEL --help` lists a model's options, parameters and results; `symrep --version` the version.
Exit status: 0 success; 1 a point unsolved, or a verdict or check failed; 2 bad input."""

_VALUES = """\
A value is a number, a list 0.1,0.3 or a range start:stop:count (start:stop:count:log).
Several lists make a grid."""


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str | None = None, description: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(
            prog, usage, description, formatter_class=formatter, allow_abbrev=False, add_help=False
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")

    def read(self, words: list[str]) -> tuple[argparse.Namespace, list[str]]:
        """The options, and the words that are left, in any order."""
        flags = self._option_string_actions
        joined: list[str] = []
        for word in words:
            # A formula may start with a minus sign, which argparse would take for an option.
            if joined and joined[-1] in flags and flags[joined[-1]].nargs is None and word[:2] != "--":
                joined[-1] += "=" + word
            else:
                joined.append(word)
        for flag in (word.partition("=")[0] for word in joined if word.startswith("--")):
            if flag not in flags:
                close = difflib.get_close_matches(flag, flags, n=1, cutoff=0.7)
                self.error(f"unknown option {flag}" + (f": did you mean {close[0]}?" if close else ""))
        assigned = [word for word in joined if re.match(r"\w+=", word) and not os.path.isfile(word)]
        arguments, rest = self.parse_known_args([word for word in joined if word not in assigned])
        return arguments, assigned + rest


def run(words: list[str]) -> int:
    if words == ["--version"]:
        print(f"symrep {__version__}")
        return 0
    wants_help = bool({"-h", "--help"} & set(words)) or words[:1] == ["help"]
    words = [word for word in words[words[:1] == ["help"] :] if word not in ("-h", "--help")]
    if not words:
        summaries = {name: verb.summary for name, verb in verbs.VERBS.items()}
        summaries |= {f"fit {name}": summary for name, summary in _FITS.items()}
        print(_OVERVIEW.format(verbs="\n".join(f"  {name:<11}{text}" for name, text in summaries.items())))
        return 0 if wants_help else 2
    if sys.stderr.isatty() and not wants_help:
        from symrep.cli import compiling

        compiling.announce()
    if words[0] == "fit":
        return _fit(words[1:], wants_help)
    if words[0] not in verbs.VERBS:
        raise InputError(unknown("verb", words[0], [*verbs.VERBS, "fit"]))
    return _ask(words[0], words[1:], wants_help)


def _ask(name: str, words: list[str], wants_help: bool) -> int:
    verb = verbs.VERBS[name]
    leading = [word for word in words[:1] if not word.startswith("-") and "=" not in word]
    chosen = next(itertools.chain(leading, filter(models.names_a_model, words)), "")
    parser = _Parser(f"symrep {name} {chosen}".strip(), f"symrep {name} {chosen or 'MODEL'} {verb.usage}")
    verb.add_arguments(parser)
    if not chosen and not wants_help:
        parser.error(f"{name} needs a model: {', '.join(models.BUILT_IN)}, or a Python file")
    if chosen and not models.names_a_model(chosen):
        raise InputError(
            f"{unknown('model', chosen, models.BUILT_IN)}, or a Python file that defines `model`"
        )
    words = list(words)
    if chosen:
        words.remove(chosen)
        family = models.load(chosen)
        models.add_options(parser, family)
    arguments, rest = parser.read(words)
    if wants_help:
        about = f"MODEL is {', '.join(models.BUILT_IN)} or a Python file. Name one to see its options.\n"
        about = models.describe(models.build(family, arguments)) if chosen else about
        examples = [line for line in verb.examples if chosen in line.split()] or verb.examples
        parser.description = f"{verb.summary[0].upper()}{verb.summary[1:]}."
        parser.epilog = "\n".join(
            [about, _VALUES, "", "examples:", *(f"  symrep {name} {e}" for e in examples)]
        )
        parser.print_help()
        return 0
    values = verbs.assignments(rest)
    _check_files(arguments, [chosen, *family.files])
    return verb.run(models.build(family, arguments), arguments, values)


def _fit(words: list[str], wants_help: bool) -> int:
    if not words and wants_help:
        print("usage: symrep fit {cox,ising} TABLE [options] [name=value ...]\n")
        print("\n".join(f"  fit {name:<7}{summary}" for name, summary in _FITS.items()))
        print("\n`symrep fit cox --help` and `symrep fit ising --help` list the options.")
        return 0
    if not words or words[0] not in _FITS:
        raise InputError(f"fit is followed by {' or '.join(_FITS)}, and then a table")
    command = importlib.import_module(f"symrep.cli.fit_{words[0]}")
    parser = _Parser(f"symrep fit {words[0]}")
    command.add_arguments(parser)
    verbs.add_outputs(parser, "write the result to this file, in the format of its extension")
    if wants_help:
        parser.print_help()
        return 0
    arguments, rest = parser.read(words[1:])
    _check_files(arguments)
    return int(command.run(arguments, verbs.assignments(rest)))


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
