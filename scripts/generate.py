#!/usr/bin/env python3
"""Write the kernels and LaTeX of the built-in models to generated/. With --check, fail if they are not current."""

import argparse
import difflib
import importlib
import sys
from pathlib import Path

from symrep.symbolic.printing import latex_equations
from symrep.theory import Theory

FOLDER = Path(__file__).resolve().parent.parent / "generated"
MODELS = ("ising", "cox", "glm")


def expected(models: list[str]) -> dict[str, str]:
    files = {}
    for model in models:
        for item in importlib.import_module(f"symrep.models.{model}.model").shipped():
            for kernel in item.kernels:
                files[kernel.file_name] = (
                    f"# Written by scripts/generate.py for {kernel.key!r}\n{kernel.write()}"
                )
            if isinstance(item, Theory):
                header = f"% Written by scripts/generate.py for {item.key!r}\n"
                files[item.kernel.file_name.replace(".py", ".tex")] = (
                    header + latex_equations(item.system) + "\n"
                )
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("models", nargs="*", help="only these models; then no file is removed")
    arguments = parser.parse_args()
    wanted = expected(arguments.models or list(MODELS))
    present = {path.name: path.read_text() for path in FOLDER.glob("*.*") if path.name != "__init__.py"}
    names = wanted.keys() if arguments.models else wanted.keys() | present.keys()
    stale = sorted(name for name in names if wanted.get(name) != present.get(name))
    for name in stale:
        if arguments.check:
            old, new = (files.get(name, "").splitlines() for files in (present, wanted))
            print(
                *list(difflib.unified_diff(old, new, f"generated/{name}", "derived now", lineterm=""))[:30],
                sep="\n",
            )
        elif name in wanted:
            (FOLDER / name).write_text(wanted[name])
        else:
            (FOLDER / name).unlink()
    if arguments.check and stale:
        print(f"{len(stale)} file(s) in generated/ are stale: run scripts/generate.py")
        return 1
    print(f"generated/ is current: {len(wanted)} files, {len(stale)} changed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
