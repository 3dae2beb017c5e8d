"""A model's `Screen` as part of a program: its arguments, the lines that fill them, and its kernels."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.kernels import Tables
from symrep.export.definitions import Source, TopLevel
from symrep.export.screening import Probe, Screen, Vector
from symrep.numeric.rows import Rows

_FROM_ATTEMPT = ("code", "s", "points", "tolerance", "answers")


class Argument(NamedTuple):
    """A vector or a bound kernel. The entries that are the names of parameters are filled in at each point."""

    name: str
    entries: Vector  # of the vector, or of the kernel's settings
    rows: Rows | None = None  # its address is the kernel's number in `run_rows`
    tables: tuple[str, ...] = ()

    @property
    def constants(self) -> np.ndarray:
        return np.array([0.0 if isinstance(entry, str) else entry for entry in self.entries])


class ScreenCode:
    def __init__(self, screen: Screen, tables: Tables) -> None:
        self._steps = {step: list(inspect.signature(step).parameters) for step in screen.steps}
        self._sources: dict[str, str] = {}  # each kernel's text -> the name of its function
        names = [name for needed in self._steps.values() for name in needed if name not in _FROM_ATTEMPT]
        self.arguments = [
            self._argument(name, screen.arguments[name], tables) for name in dict.fromkeys(names)
        ]

    def _argument(self, name: str, given: Probe | Vector, tables: Tables) -> Argument:
        if isinstance(given, list):
            return Argument(name, given)
        kernel = given.kernel.kernel
        spec, parameters = kernel.spec, list(kernel.spec["parameters"])
        self._sources.setdefault(kernel.source, f"{name}_kernel")
        settings = kernel.settings([0.0] * len(parameters), tables, given.level)
        number = list(self._sources).index(kernel.source)
        rows = Rows(number, settings, kernel.work(), spec["inputs"], spec["outputs"])
        return Argument(
            name, [*parameters, *settings[len(parameters) :].tolist()], rows, tuple(spec["tables"])
        )

    @property
    def imports(self) -> list[str]:
        return [f"from {step.__module__} import {step.__name__}" for step in self._steps]

    def lines(self, places: Mapping[str, str]) -> Iterator[str]:
        """Statements that run the checks, and leave 0 or a refusal in `code`. `places` has each parameter's value."""
        for name, entries, rows, _ in self.arguments:
            for index, entry in enumerate(entries):
                if isinstance(entry, str):
                    yield f"{name}{'.settings' if rows else ''}[{index}] = {places[entry]}"
        for step, names in self._steps.items():
            yield f"code = {step.__name__}({', '.join(names)})"

    def kernels(self, provided: Collection[str]) -> list[TopLevel]:
        """The probes' kernels, and a `run_rows` that picks one by its number, since a file has no addresses."""
        found, lines = (
            [],
            ["from symrep.numeric.rows import Rows", "def run_rows(rows: Rows, count: int) -> None:"],
        )
        for number, (text, name) in enumerate(self._sources.items()):
            found += Source(text.replace("\ndef kernel(", f"\ndef {name}(")).reached(name, provided)
            lines += [f"    if rows.address == {number}:", f"        {name}(rows.settings, rows.work, count)"]
        return found + Source("\n".join(lines)).reached("run_rows", provided)
