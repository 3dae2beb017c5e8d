"""Nodes as the columns of a table of results, and such a table's solutions as places."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.study.branches.follower import Follower, Nodes

_ROUNDING = 1e-14  # of a computed unknown, which may be a difference


def columns_of(follower: Follower, nodes: Nodes) -> dict[str, np.ndarray]:
    """As `Theory.solve` gives them, but for the status."""
    theory, values = follower.theory, nodes["values"][:, 1:].copy()
    is_on_edge = (np.isnan(nodes["place"]) & (follower.signs != 0)).any(axis=1)
    if is_on_edge.any():
        # The kernel is run a hair inside the edge, so what is tiny there stands for 0, and what is huge for infinity.
        sizes, least = abs(values), np.full(values.shape[1], 1 / follower.infinite)
        least[len(theory.iterated) : len(theory.kernel.spec["unknowns"])] += _ROUNDING
        values[is_on_edge[:, None] & (sizes < least)] = 0.0
        values[is_on_edge[:, None] & (sizes > follower.infinite)] = np.nan
    # With an infinite conjugate among the iterated unknowns, it is not known whether the free energy is finite.
    values[np.isinf(nodes["energy"]) | np.isnan(values[:, : len(theory.iterated)]).any(axis=1), -1] = np.nan
    columns = dict(zip(theory.values, values.T.copy(), strict=True))
    return columns | {"residual": nodes["residual"].copy(), "error": nodes["error"].copy()}


def places_of(follower: Follower, table: Mapping[str, Any], rows: Any = slice(None)) -> np.ndarray:
    """`table` has a column for each iterated unknown, and for the follower's parameter if it has one."""
    unknowns = [table[name][rows] for name in follower.names[1:]]
    parameter = table[follower.span.name][rows] if follower.span.name else np.zeros(len(unknowns[0]))
    return follower.places(follower.stretched(np.column_stack([parameter, *unknowns])))
