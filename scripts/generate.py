#!/usr/bin/env python3
"""Write the kernels and LaTeX of the built-in models to generated/. With --check, fail if they are not current."""

import argparse
import difflib
import importlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from symrep.compiler.kernels import Kernel
from symrep.compiler.shipped import FOLDER, INDEX, PACKAGE, source_digest
from symrep.models import BUILT_IN
from symrep.presentation.derivation import Derivation
from symrep.presentation.writing.latex import fragment
from symrep.theory import Theory


def listed() -> Iterator[tuple[str, Kernel, Any]]:
    """Each kernel once, with its path under the first model that ships it, and what it is a kernel of."""
    keys = set()
    for model in BUILT_IN:
        shipped = getattr(importlib.import_module(f"symrep.models.{model}.model"), "shipped", dict)
        for name, item in shipped().items():
            for part, kernel in item.kernels.items():
                if kernel.key not in keys:
                    keys.add(kernel.key)
                    yield f"{model}/{name}{'_' * bool(part)}{part}.py", kernel, item


def sources() -> dict[str, str | None]:
    """The hash of each file in which a model states something in SymPy."""
    paths = (
        path
        for path in PACKAGE.glob("models/**/*.py")
        if "\nimport sympy" in path.read_text(encoding="utf-8")
    )
    names = (path.relative_to(PACKAGE).as_posix() for path in paths)
    return {name: source_digest(name) for name in names}


def expected() -> dict[str, str]:
    files, kernels = {}, {}
    for path, kernel, item in listed():
        kernels[path], origin = kernel.key, f"Written by scripts/generate.py from {kernel.key}"
        files[path] = f"# {origin}\n{kernel.write()}"
        if isinstance(item, Theory):
            derivation = Derivation(item.system, formulas={}, ranges={}, notation={})
            equations = fragment(derivation.equations(), derivation.notation)
            files[path.removesuffix(".py") + ".tex"] = f"% {origin}\n{equations}"
    index = {"kernels": kernels, "sources": sources()}
    return files | {INDEX: json.dumps(index, indent=1, sort_keys=True) + "\n"}


def present() -> dict[str, str]:
    paths = (path for path in FOLDER.rglob("*.*") if path.suffix != ".pyc" and path.name != "__init__.py")
    return {path.relative_to(FOLDER).as_posix(): path.read_text() for path in paths}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    wanted, found = expected(), present()
    stale = sorted(name for name in wanted.keys() | found.keys() if wanted.get(name) != found.get(name))
    for name in stale:
        if arguments.check:
            old, new = (files.get(name, "").splitlines() for files in (found, wanted))
            difference = difflib.unified_diff(old, new, f"generated/{name}", "derived now", lineterm="")
            print(*list(difference)[:30], sep="\n")
        elif name in wanted:
            Path(FOLDER, name).parent.mkdir(parents=True, exist_ok=True)
            Path(FOLDER, name).write_text(wanted[name])
        else:
            Path(FOLDER, name).unlink()
    if arguments.check and stale:
        print(f"{len(stale)} file(s) in generated/ are stale: run scripts/generate.py")
        return 1
    print(f"generated/ is current: {len(wanted)} files, {len(stale)} changed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
