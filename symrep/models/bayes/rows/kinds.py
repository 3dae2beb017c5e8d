"""Which kind of row a teacher gives."""

from symrep.compiler.typed_law import TypedLaw
from symrep.models.bayes.rows import likelihoods
from symrep.models.bayes.rows.continuous import ContinuousRow
from symrep.models.bayes.rows.counts import CountRow
from symrep.models.bayes.rows.listed import ListedRow, SignRow
from symrep.models.bayes.rows.row import Row
from symrep.models.regression.rows import h, without_field_noise
from symrep.symbolic.functions import (
    Where,
)
from symrep.symbolic.laws import Law


def responses(teacher: TypedLaw) -> Law:
    """The law of what the posterior is given: y, or what tells as much."""
    return teacher.law if _listed(teacher.law) else likelihoods.relabelled(teacher.law, h)


def _listed(law: Law) -> ListedRow | None:
    given_field, field_noise = without_field_noise(law)
    if not (chances := likelihoods.listed_chances(given_field, h)):
        return None
    is_sign = chances == {1: Where(h, 1, 0), -1: Where(h, 0, 1)}
    return (SignRow if is_sign else ListedRow)(law, chances, field_noise)


def row_of(teacher: TypedLaw) -> Row:
    law = responses(teacher)
    if listed := _listed(law):
        return listed
    return CountRow(law, *without_field_noise(law)) if likelihoods.is_count(law) else ContinuousRow(law)
