"""Nodes as the columns of a table of results, and such a table's solutions as places."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.numeric.nodes import INFINITE
from symrep.study.branches.follower import Follower, Nodes

# On an edge, what is below these stands for 0, since the kernel is run a hair inside it. A computed unknown may be a
# difference, and so has the second.
_NOTHING, _ROUNDING = 1e-40, 1e-14


def columns_of(follower: Follower, nodes: Nodes) -> dict[str, np.ndarray]:
    """As `Theory.solve` gives them, but for the status."""
    theory, values = follower.theory, nodes["values"][:, 1:].copy()
    is_on_edge = (np.isnan(nodes["place"]) & (follower.signs != 0)).any(axis=1)
    if is_on_edge.any():
        unknowns = len(theory.kernel.spec["unknowns"])
        sizes, least = abs(values), np.where(np.arange(values.shape[1]) < unknowns, _ROUNDING, _NOTHING)
        least[: len(theory.iterated)] = _NOTHING
        values[is_on_edge[:, None] & (sizes < least)] = 0.0
        values[is_on_edge[:, None] & (sizes > INFINITE)] = np.nan
    # With an infinite conjugate among the iterated unknowns, it is not known whether the free energy is finite.
    values[np.isinf(nodes["energy"]) | np.isnan(values[:, : len(theory.iterated)]).any(axis=1), -1] = np.nan
    columns = dict(zip(theory.values, values.T.copy(), strict=True))
    return columns | {"residual": nodes["residual"].copy(), "error": nodes["error"].copy()}


def places_of(follower: Follower, table: Mapping[str, Any], rows: Any = slice(None)) -> np.ndarray:
    """`table` has a column for each iterated unknown, and for the follower's parameter if it has one."""
    unknowns = [table[name][rows] for name in follower.names[1:]]
    parameter = table[follower.span.name][rows] if follower.span.name else np.zeros(len(unknowns[0]))
    return follower.places(np.column_stack([parameter, *unknowns]))
