"""The rows' part in the theory under a covariance matrix, whose coefficients are sampled in `regression/sampled/`."""

from collections.abc import Mapping
from typing import Any

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.models.glm.limits import Limits
from symrep.models.glm.observed import Observed
from symrep.models.regression.sampled.rows import RowEquations
from symrep.models.regression.teacher import Teacher
from symrep.parameters import Columns
from symrep.tables import records
from symrep.theory import Theory


def rows(loss: Formula, teacher: Teacher, observed: tuple[Observed, ...]) -> RowEquations:
    of_rows = tuple(own for own in observed if own.is_of_rows)
    theory = Theory.of("symrep.models.glm.energy:sampled_system", loss, teacher, of_rows)
    return RowEquations(theory, ("mh", "Vh", "qh"), 1, _results, needs_response_ratio=True)


def _results(points: Columns, solved: Mapping[str, Any], sampled: Columns) -> Columns:
    observed = {
        name.removeprefix("observed "): x for name, x in sampled.items() if name.startswith("observed ")
    }
    return {
        **sampled,
        **solved,
        **observed,
        "stability": solved["stability"] * sampled["response ratio"] / solved["Vh"],
        "free_energy": solved["free_energy"] + sampled["mean penalty"],
    }


def check_convex_loss(loss: Formula, limits: Limits, points: Columns) -> None:
    """The penalty is known to be convex."""
    if not all(map(limits.is_convex, records.rows(dict(points)))):
        raise InputError(
            f"a covariance is covered only for a convex loss, and {loss.text} is not convex here"
        )
