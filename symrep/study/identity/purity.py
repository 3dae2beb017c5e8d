"""Whether a user's code only does mathematics, so that what it returns cannot change while the code does not.

This errs towards no, which costs only the time to run the code again.
"""

from collections.abc import Collection

from symrep.study.identity import sources

MATHEMATICS = ("mpmath", "numpy", "scipy", "sympy")
_PURE_MODULES = {
    *MATHEMATICS,
    *("symrep", "cmath", "decimal", "fractions", "math", "numbers", "operator", "_operator"),
    *(
        "__future__",
        "abc",
        "collections",
        "dataclasses",
        "enum",
        "functools",
        "itertools",
        "re",
        "string",
        "typing",
    ),
    # These appear when objects are taken apart, and the last two are names of the user's own file.
    *("builtins", "cloudpickle", "copyreg", "types", "_functools", "__main__", "<run_path>"),
}
# The ways in which even those modules reach files, random numbers, or values that the code does not name.
_IMPURE_NAMES = {
    *("open", "input", "load", "loadmat", "loadtxt", "genfromtxt", "fromfile", "memmap"),
    *("random", "rvs", "default_rng"),
    *("globals", "vars", "getattr", "eval", "exec", "__import__", "__dict__"),
}


def is_pure(modules: Collection[str], names: Collection[str], own: Collection[str]) -> bool:
    """From the modules and the names that its functions use, and the user's `own` modules among all that it reaches."""
    modules, names = set(modules), set(names)
    for name in own:
        if (code := sources.compiled(name)) is None:
            return False
        modules.update(sources.imports(code, name.partition(".")[0]))
        names.update(step.argval for step in sources.instructions(code) if isinstance(step.argval, str))
    packages, own_packages = ({str(name).partition(".")[0] for name in group} for group in (modules, own))
    return packages <= _PURE_MODULES | own_packages and names.isdisjoint(_IMPURE_NAMES)
