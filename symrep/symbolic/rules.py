"""What a node or a law can be asked, where the answer is worked out in a file above it.

SymPy calls a node's own methods, for `diff`, `doit` and `evalf`. Those call the functions here, and the file named
in each docstring registers the rule for each class. The package's `__init__` loads all of those files.
"""

from functools import singledispatch
from typing import Any

import sympy as sp


@singledispatch
def derivative(node: sp.Expr, symbol: sp.Symbol) -> sp.Expr:
    """The derivative of an average (`averages.py`), a minimum or a root (`solutions.py`), or a log-integral."""
    raise NotImplementedError


@singledispatch
def attained(minimum: sp.Expr) -> sp.Expr:
    """A minimum's value, written in its minimiser (`solutions.py`)."""
    raise NotImplementedError


@singledispatch
def closed_form(average: sp.Expr) -> sp.Expr:
    """An average done by algebra, if it can be (`closed.py`)."""
    raise NotImplementedError


@singledispatch
def mpmath_function(node: sp.Expr, symbols: list[sp.Symbol]) -> Any:
    """A function that evaluates the node, given the values of its symbols (`exact.py`)."""
    raise NotImplementedError


@singledispatch
def average(law: sp.Basic, body: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """The node for a mean over the law (`nodes.py`)."""
    raise NotImplementedError


@singledispatch
def over_several(node: sp.Expr, body: Any, variables: Any, *others: Any) -> Any:
    """An average (`vectors.py`), a minimum or a root (`joint.py`) over several variables. `node` says which."""
    raise NotImplementedError


@singledispatch
def sampler(law: sp.Basic) -> dict[str, Any]:
    """The `SPEC` of a generated module that draws from the law (`sampling.py`)."""
    raise NotImplementedError
