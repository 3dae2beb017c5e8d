"""A model's `Screen` as part of a program: its arguments, the lines that fill them, and all further kernels."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from symrep.compiler.joined import JoinedKernel
from symrep.compiler.kernels import Kernel, Tables
from symrep.export.definitions import Source, TopLevel
from symrep.export.screening import Probe, Screen, Vector
from symrep.numeric.rows import Rows

_FROM_ATTEMPT = ("code", "s", "points", "tolerance", "answers", "results")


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
        self._functions = [
            function for function in (screen.prepare, *screen.steps, screen.complete) if function
        ]
        self._sources: dict[str, str] = {}  # each kernel's text -> the name of its function
        kernel = screen.theory.kernel
        parts = kernel.parts if isinstance(kernel, JoinedKernel) else ()
        self.part_numbers = [self._number(part, f"part{index}") for index, part in enumerate(parts)]
        names = [name for x in self._functions for name in _takes(x) if name not in _FROM_ATTEMPT]
        self.arguments = [
            self._argument(name, screen.arguments[name], tables) for name in dict.fromkeys(names)
        ]

    def _number(self, kernel: Kernel, name: str) -> int:
        """What stands for a kernel's address in `run_rows`."""
        self._sources.setdefault(kernel.source, f"{name}_kernel")
        return list(self._sources).index(kernel.source)

    def _argument(self, name: str, given: Probe | Vector, tables: Tables) -> Argument:
        if isinstance(given, list):
            return Argument(name, given)
        kernel = given.kernel.kernel
        spec, parameters = kernel.spec, list(kernel.spec["parameters"])
        settings = kernel.settings([0.0] * len(parameters), tables, given.level)
        rows = Rows(self._number(kernel, name), settings, kernel.work(), spec["inputs"], spec["outputs"])
        return Argument(
            name, [*parameters, *settings[len(parameters) :].tolist()], rows, tuple(spec["tables"])
        )

    @property
    def imports(self) -> list[str]:
        return [f"from {step.__module__} import {step.__name__}" for step in self._functions]

    def bindings(self, places: Mapping[str, str]) -> Iterator[str]:
        """Statements that put the point into the arguments. `places` has each parameter's value."""
        for name, entries, rows, _ in self.arguments:
            for index, entry in enumerate(entries):
                if isinstance(entry, str):
                    yield f"{name}{'.settings' if rows else ''}[{index}] = {places[entry]}"

    def kernels(self, provided: Collection[str]) -> list[TopLevel]:
        """The parts and probes, and a `run_rows` that picks one by its number, since a file has no addresses."""
        if not self._sources:
            return []
        found, lines = (
            [],
            ["from symrep.numeric.rows import Rows", "def run_rows(rows: Rows, count: int) -> None:"],
        )
        for number, (text, name) in enumerate(self._sources.items()):
            found += Source(text.replace("\ndef kernel(", f"\ndef {name}(")).reached(name, provided)
            lines += [f"    if rows.address == {number}:", f"        {name}(rows.settings, rows.work, count)"]
        return found + Source("\n".join(lines)).reached("run_rows", provided)


def called(function: Callable[..., object]) -> str:
    """A call of one of a screen's functions, whose arguments go by name."""
    return f"{function.__name__}({', '.join(_takes(function))})"


def _takes(function: Callable[..., object]) -> list[str]:
    return list(inspect.signature(function).parameters)
