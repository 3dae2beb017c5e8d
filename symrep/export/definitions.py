"""The top-level definitions that some source reaches, followed through its imports of symrep."""

import ast
import functools
import importlib
import inspect
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class TopLevel:
    """A function, a class or an assignment of constants. `text` has its comments but no decorators."""

    node: ast.stmt
    text: str
    lines: list[str]  # of its module
    module: str | None  # None for generated source

    @property
    def names(self) -> list[str]:
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return [self.node.name]
        return names_in(self.node, ast.Store)

    @property
    def needs(self) -> list[str]:
        own = {
            *names_in(self.node, ast.Store),
            *(a.arg for a in ast.walk(self.node) if isinstance(a, ast.arg)),
        }
        return [name for name in names_in(self.node, ast.Load) if name not in own]

    def value(self, name: str) -> Any:
        return getattr(importlib.import_module(str(self.module)), name)


def names_in(node: ast.AST, use: type = ast.expr_context) -> list[str]:
    found = (part for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, use))
    return list(dict.fromkeys(name.id for name in found))


def comment_above(lines: list[str], node: ast.stmt) -> list[str]:
    first = last = node.lineno - 1
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return [line.strip() for line in lines[first:last]]


class Source:
    """A module's definitions by name, with those that it imports from symrep."""

    def __init__(self, text: str, module: str | None = None) -> None:
        self.text = text
        self.definitions: dict[str, TopLevel] = {}
        self._imports: dict[str, str] = {}
        lines = text.splitlines()
        for node in ast.parse(text).body:
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith("symrep."):
                self._imports |= {alias.name: str(node.module) for alias in node.names}
            elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
                if isinstance(node, ast.FunctionDef):
                    node.decorator_list = []
                own = [*comment_above(lines, node), *lines[node.lineno - 1 : node.end_lineno]]
                definition = TopLevel(node, "\n".join(own), lines, module)
                self.definitions |= dict.fromkeys(definition.names, definition)

    def find(self, name: str) -> TopLevel | None:
        """None for a name from outside symrep."""
        if name in self._imports:
            return library(self._imports[name]).find(name)
        return self.definitions.get(name)

    def reached(self, name: str, provided: Collection[str]) -> list[TopLevel]:
        """What `name` needs, each before its users, and then itself. The `provided` names are left out."""
        found: dict[TopLevel, None] = {}

        def visit(source: Source, name: str) -> None:
            definition = None if name in provided else source.find(name)
            if definition and definition not in found:
                for need in definition.needs:
                    visit(library(definition.module) if definition.module else source, need)
                found[definition] = None

        visit(self, name)
        return list(found)


@functools.cache
def library(module: str) -> Source:
    return Source(inspect.getsource(importlib.import_module(module)), module)


def flattened(definitions: Collection[TopLevel]) -> Iterator[TopLevel]:
    """Each definition once. They will share one namespace, so no two may have the same name."""
    taken: set[str] = set()
    for definition in dict.fromkeys(definitions):
        if clashes := taken.intersection(definition.names):
            raise NotImplementedError(f"the runtime defines {clashes.pop()} in two modules")
        taken.update(definition.names)
        yield definition
