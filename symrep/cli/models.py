"""What MODEL on the command line stands for."""

import argparse
import contextlib
import inspect
import pkgutil
import runpy
import sys
import textwrap
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from symrep.errors import InputError, SymrepError
from symrep.models import BUILT_IN
from symrep.parameters import Parameter
from symrep.study.family import Family
from symrep.study.model import Model
from symrep.study.options import Option

# Keeps a model's options apart from the verb's own, among the parsed arguments.
_PREFIX = "model option "


class Loaded(NamedTuple):
    word: str
    model: type[Family] | Model
    files: Iterable[str] = ()  # the user's modules and data files that the model's own file has read

    @property
    def options(self) -> dict[str, Option]:
        return getattr(self.model, "declared_options", {})


def names_a_model(word: str) -> bool:
    return word in BUILT_IN or (word.endswith(".py") and not word.startswith("-"))


def load(word: str) -> Loaded:
    if word in BUILT_IN:
        return Loaded(word, pkgutil.resolve_name(f"symrep.models.{word}.model:{BUILT_IN[word][0]}"))
    from symrep.study.identity import inputs

    with inputs.watching(word) as read:
        model = _from_file(Path(word))
    return Loaded(word, model, read)


def add_options(parser: argparse.ArgumentParser, loaded: Loaded) -> None:
    group = parser.add_argument_group(f"options of {loaded.word}")
    for name, option in loaded.options.items():
        kind: dict[str, Any] = (
            {"choices": list(map(str, option.choices))} if option.choices else {"metavar": name.upper()}
        )
        if option.is_switch:
            kind = {"action": "store_true"}
        elif option.repeats:
            kind["action"] = "append"
        flag, help = "--" + name.replace("_", "-"), _help(option).replace("%", "%%")
        try:
            group.add_argument(flag, dest=_PREFIX + name, default=None, help=help, **kind)
        except argparse.ArgumentError:
            raise InputError(
                f"{loaded.word} has an option {flag}, and so has this command: rename it"
            ) from None


def _help(option: Option) -> str:
    """With the named formulas and the default, unless its own words give them."""
    notes = [f"{', '.join(names)}, or a formula"] if (names := getattr(option, "names", ())) else []
    notes += [f"default: {option.default}"] * (option.default is not None and not option.is_switch)
    return option.help if "default" in option.help or not notes else f"{option.help} ({'; '.join(notes)})"


def build(loaded: Loaded, arguments: argparse.Namespace) -> Model:
    given = {name: x for name in loaded.options if (x := getattr(arguments, _PREFIX + name)) is not None}
    if isinstance(loaded.model, type):
        model = loaded.model(**given)
        if not hasattr(model, "parameters"):
            raise InputError(f"{loaded.model.__name__}.__init__ must call super().__init__()")
        return model
    return loaded.model.with_options(**given) if given and isinstance(loaded.model, Family) else loaded.model


def describe(model: Model) -> str:
    """For --help: the model, and its parameters and results under the options given."""
    parameters = {name: _explained(parameter) for name, parameter in model.parameters.items()}
    lines = [] if type(model) is Model else [inspect.cleandoc(type(model).__doc__ or "").split("\n\n")[0], ""]
    for title, meanings in (("parameters, as name=value", parameters), ("results", model.results)):
        width = max(map(len, meanings), default=0) + 4
        lines.append(f"{title}:")
        for name, meaning in meanings.items():
            lines += textwrap.wrap(f"  {name}".ljust(width) + meaning, 100, subsequent_indent=" " * width)
        lines.append("")
    return "\n".join(lines)


def _explained(parameter: Parameter) -> str:
    notes = [] if parameter.labels else [parameter.domain]
    notes += [f"default {parameter.default:g}"] if parameter.default is not None else []
    notes += ["optional"] * parameter.optional + ["only to simulate"] * parameter.simulation
    return f"{parameter.meaning} ({'; '.join(notes)})".strip()


@contextlib.contextmanager
def blaming(word: str) -> Iterator[None]:
    """An error that comes from the code in a user's file is reported as bad input, with its line."""
    try:
        yield
    except (SymrepError, MemoryError, BrokenPipeError):
        raise
    except Exception as error:
        if not _lines_in(Path(word), error):
            raise
        raise _fault(Path(word), error) from None


def _from_file(path: Path) -> type[Family] | Model:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    sys.path.insert(0, str(path.resolve().parent))  # as `python FILE` would, for its own imports
    try:
        # Standard output is for results alone.
        with contextlib.redirect_stdout(sys.stderr):
            model = runpy.run_path(str(path.resolve())).get("model")
    except Exception as error:
        raise _fault(path, error) from None
    if not (isinstance(model, Model) or (isinstance(model, type) and issubclass(model, Family))):
        raise InputError(f"{path} must define `model`, a symrep.Model or a subclass of symrep.Family")
    return model


def _fault(path: Path, error: Exception) -> InputError:
    lines = _lines_in(path, error)
    cause = error if isinstance(error, SymrepError) else f"{type(error).__name__}: {error}"
    return InputError(f"{path}{f', line {lines[-1]}' if lines else ''}: {cause}")


def _lines_in(path: Path, error: Exception) -> list[int | None]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame.lineno for frame in frames if frame.filename == str(path.resolve())]
