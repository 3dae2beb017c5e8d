"""The rows' part in the theory under a covariance matrix, whose coefficients are sampled in `regression/sampled/`."""

from collections.abc import Mapping
from typing import Any

from symrep.compiler.formula import Formula
from symrep.models.cox.functional import Functional
from symrep.models.regression.sampled.rows import RowEquations
from symrep.parameters import Columns


def rows(outcome: Any, is_straight: bool) -> RowEquations:
    """One kernel serves every penalty and prior."""
    return RowEquations(
        Functional(Formula(0, "b"), None, outcome, is_straight), ("m", "g", "f"), -1, _results
    )


def _results(points: Columns, solved: Mapping[str, Any], sampled: Columns) -> Columns:
    """The free energy counts from the true coefficients' penalty."""
    penalty = points["zeta"] * (sampled["mean penalty"] - sampled["true penalty"])
    return {**sampled, **solved, "free_energy": solved["free_energy"] + penalty}
