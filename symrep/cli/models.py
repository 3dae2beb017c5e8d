"""What MODEL on the command line stands for."""

import argparse
import contextlib
import inspect
import runpy
import sys
import textwrap
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import symrep
from symrep.errors import InputError, SymrepError
from symrep.parameters import Parameter
from symrep.study.model import Model

BUILT_IN = {"ising": "Ising", "cox": "Cox", "glm": "GLM"}


def names_a_model(word: str) -> bool:
    return word in BUILT_IN or (word.endswith(".py") and not word.startswith("-"))


def add_options(parser: argparse.ArgumentParser, name: str) -> None:
    if name in BUILT_IN:
        group = parser.add_argument_group(f"options of {name}")
        for option in _class(name).command_options:
            kind: dict[str, Any] = {"action": "store_true"} if option.switch else {"choices": option.choices}
            flag = "--" + option.name.replace("_", "-")
            group.add_argument(flag, default=None, help=option.help.replace("%", "%%"), **kind)


def load(name: str, arguments: argparse.Namespace) -> tuple[Model, Iterable[str]]:
    """The model, and the user's modules and data files that its own file has read."""
    if name in BUILT_IN:
        given = {option.name: getattr(arguments, option.name) for option in _class(name).command_options}
        return _class(name)(**{option: value for option, value in given.items() if value is not None}), ()
    from symrep.study.identity import inputs

    is_writing = getattr(arguments, "output", None) or getattr(arguments, "plot", None)
    with inputs.watching(name if is_writing else None) as read:
        model = _from_file(Path(name))
    return model, read


def describe(model: Model) -> str:
    """For --help: the model, and its parameters and results under the options given."""
    parameters = {name: _explained(parameter) for name, parameter in model.parameters.items()}
    lines = [] if type(model) is Model else [(inspect.getdoc(model) or "").split("\n\n")[0], ""]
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


def _class(name: str) -> Any:
    return getattr(symrep, BUILT_IN[name])


def _from_file(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    whole = path.resolve()
    sys.path.insert(0, str(whole.parent))  # as `python FILE` would, for its own imports
    try:
        # Standard output is for results alone.
        with contextlib.redirect_stdout(sys.stderr):
            model = runpy.run_path(str(whole)).get("model")
    except Exception as error:
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == str(whole)
        ]
        cause = error if isinstance(error, SymrepError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}{f', line {lines[-1]}' if lines else ''}: {cause}") from None
    if not isinstance(model, Model):
        raise InputError(f"{path} must define `model`, a symrep.Model")
    return model
