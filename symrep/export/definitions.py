"""The top-level definitions that some source reaches, followed through its imports of symrep."""

import ast
import dataclasses
import functools
import importlib
import inspect
import re
from collections.abc import Collection, Mapping
from typing import Any


@dataclasses.dataclass(frozen=True, eq=False)
class TopLevel:
    """A function, a class or an assignment of constants. `text` has its comments but no decorators."""

    text: str
    source: "Source"
    allocates: bool = False  # as its decorator says
    former_names: Mapping[str, str] = dataclasses.field(default_factory=dict)

    @functools.cached_property
    def node(self) -> ast.stmt:
        return ast.parse(self.text).body[0]

    @functools.cached_property
    def names(self) -> list[str]:
        return _defined_by(self.node)

    @functools.cached_property
    def needs(self) -> list[str]:
        own = {
            *names_in(self.node, ast.Store),
            *(a.arg for a in ast.walk(self.node) if isinstance(a, ast.arg)),
        }
        return [name for name in names_in(self.node, ast.Load) if name not in own]

    def value(self, name: str) -> Any:
        return getattr(importlib.import_module(str(self.source.module)), self.former_names.get(name, name))

    def renamed(self, names: Mapping[str, str]) -> "TopLevel":
        if not names:
            return self
        text = re.sub(r"(?<![\w.])\w+", lambda word: names.get(word[0], word[0]), self.text)
        return TopLevel(text, self.source, self.allocates, {new: old for old, new in names.items()})


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.Assign):
        return [name for target in node.targets for name in names_in(target)]
    return [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []


@functools.lru_cache(maxsize=20_000)  # a translation asks about each statement many times
def names_in(node: ast.AST, use: type = ast.expr_context) -> tuple[str, ...]:
    found = (part for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, use))
    return tuple(dict.fromkeys(name.id for name in found))


def comment_above(lines: list[str], node: ast.stmt) -> list[str]:
    first = last = node.lineno - 1
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return [line.strip() for line in lines[first:last]]


class Source:
    """A module's definitions by name, with those that it imports from symrep. Generated source has no `module`."""

    def __init__(self, text: str, module: str | None = None) -> None:
        self.text, self.module = text, module
        self.definitions: dict[str, TopLevel] = {}
        self._imports: dict[str, str] = {}
        lines = text.splitlines()
        for node in ast.parse(text).body:
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith("symrep."):
                self._imports |= {alias.name: str(node.module) for alias in node.names}
            elif names := _defined_by(node):
                own = [*comment_above(lines, node), *lines[node.lineno - 1 : node.end_lineno]]
                decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
                definition = TopLevel("\n".join(own), self, any("allocates=True" in x for x in decorators))
                self.definitions |= dict.fromkeys(names, definition)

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
                    visit(definition.source, need)
                found[definition] = None

        visit(self, name)
        return list(found)


@functools.cache
def library(module: str) -> Source:
    return Source(inspect.getsource(importlib.import_module(module)), module)


def flattened(definitions: Collection[TopLevel], reserved: Collection[str]) -> list[TopLevel]:
    """Each definition once, in one namespace. A name that is taken or `reserved` gets its module's as a prefix."""
    taken, new_names = set(reserved), dict[tuple[TopLevel | None, str], str]()
    for definition in dict.fromkeys(definitions):
        module = str(definition.source.module).rpartition(".")[2]
        for name in definition.names:
            new = name
            while new in taken:
                new = new_names[definition, name] = f"{module.upper() if name.isupper() else module}_{new}"
            taken.add(new)

    def changes(user: TopLevel) -> dict[str, str]:
        meanings = ((user.source.find(name), name) for name in (*user.names, *user.needs))
        return {meaning[1]: new_names[meaning] for meaning in meanings if meaning in new_names}

    return [definition.renamed(changes(definition)) for definition in dict.fromkeys(definitions)]
