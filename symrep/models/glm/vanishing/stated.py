"""What `derive` prints at lam=0+: the theory of the fit that minimises every row's loss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.models.glm.stated import StatedModel, WithMoments
from symrep.models.glm.steps import steps
from symrep.models.glm.vanishing.limit import VanishingPenalty
from symrep.models.glm.vanishing.regimes import Constraint, Parts
from symrep.models.regression.minimisers import OTHER_MARGIN
from symrep.models.regression.projections import in_sympy
from symrep.parameters import LIMIT
from symrep.presentation.derivation import Step
from symrep.study.declaration import Declaration
from symrep.symbolic.nodes import substitute
from symrep.symbolic.system import System
from symrep.tables import records

_LIMIT = (
    "It holds at lam=0+ while every row's loss can be minimised at once; with more rows the limit is the theory at "
    "`lam` = 0, or exact recovery. The unknowns are rescaled, so that `lam` may now have any positive value. "
)
_MARGIN = "The coefficients diverge, and these equations are of their direction, scaled to a margin of 1. "
_RESCALING = (
    "Put `V/lam` for `V`, `lam*mh` for `mh`, `lam*Vh` for `Vh` and `lam**2*qh` for `qh`. Take away the least loss, "
    "divide by `lam`, and let it vanish. The loss then confines each fitted field to its minimisers, and its envelope "
    "is the squared distance from them over `2*V`."
)


@dataclass(frozen=True)
class _Limit(WithMoments):
    has_margin: bool = False

    @property
    def description(self) -> str:
        return _LIMIT + _MARGIN * self.has_margin


def stated_limit(model: Declaration, limit: VanishingPenalty, values: Mapping[str, Any]) -> Declaration:
    """The formulas' shapes are judged at the given values, and at typical ones for the other parameters."""
    typical = {
        name: x.default or x.typical or 0.5 for name, x in model.parameters.items() if not x.simulation
    }
    [point, *_] = records.rows(model.points({**typical, **values, "lam": LIMIT}))
    regimes = limit.regimes(point)
    if regimes.constraint is None:
        raise InputError(
            regimes.objection
            or "the limit here is the fit at lam=0, which has the usual equations: leave lam out"
        )
    return _StatedLimit(model, limit.parts, regimes.constraint)


class _StatedLimit(Declaration):
    def __init__(self, model: Declaration, parts: Parts, constraint: Constraint) -> None:
        self._parts, self._constraint = parts, constraint
        self.parameters, self.results, self.notation = model.parameters, model.results, model.notation
        self.formulas = model.formulas | {"penalty": constraint.penalty}

    @property
    def stated_system(self) -> System:
        loss, penalty, values, diverging = self._constraint
        system = StatedModel(*self._parts._replace(loss=in_sympy(loss), penalty=penalty)).system
        margin = {
            sp.Symbol(OTHER_MARGIN, positive=True): sp.Rational(f"{dict(values).get(OTHER_MARGIN, 1):.12g}")
        }
        left_out = (*diverging, *["train_loss"] * loss.has_margin)
        return _Limit(
            substitute(system.free_energy, margin),
            system.unknowns,
            {name: substitute(x, margin) for name, x in system.observables.items() if name not in left_out},
            is_trusted=True,
            activation=self._parts.population.activation,
            has_margin=loss.has_margin,
        )

    def steps(self) -> Sequence[Step]:
        usual = steps(StatedModel(*self._parts._replace(penalty=self._constraint.penalty)))
        return [
            *usual,
            Step(
                "A vanishing penalty",
                _RESCALING,
                [sp.Eq(sp.Symbol("free_energy"), self.stated_system.free_energy, evaluate=False)],
            ),
        ]
