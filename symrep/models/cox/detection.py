"""The chance that `fit cox` detects one column's effect, as an observable of the theory's order parameters.

`fit cox` regresses psi = h - r/(zeta g) on the columns, where h is a row's cavity predictor and r its residual. The
coefficients of that regression are the true ones times the gain m/g. So its test of one column is the test of a partial
correlation in a linear model, whose power Fisher's transformation gives.
"""

from dataclasses import dataclass

import sympy as sp

from symrep.models.cox.energy import HazardSystem, S_tilde, f, g, m, v, w, zeta
from symrep.symbolic.functions import UpperTail
from symrep.symbolic.system import System

N, p = sp.symbols("N p", positive=True)
effect = sp.Symbol("effect", real=True)
events, psi_noise, lost_events = sp.symbols("events psi_noise lost_events", positive=True)

_QUANTILE = sp.Float("1.959964")  # of the normal law, for a two-sided test at 5%
# An event with few rows at risk, or with one that outweighs the rest, says less than it would in a large table. With no
# signal the loss is the sum of 1/(rows at risk), a logarithm. These weights were fitted to simulations of `fit cox`.
_LATE_LOSS, _SIGNAL_LOSS = sp.Rational(3, 2), sp.Rational(1, 4)
_LOST_ROWS = sp.Rational(3, 2)  # fitted with them. Fisher's own is 2

_FISHER = sp.sqrt(N - p - _LOST_ROWS) * sp.asinh(m / g * effect / sp.sqrt(psi_noise))
_Z_SCORE = _FISHER * sp.exp(-lost_events / (2 * events))
POWER = UpperTail(_QUANTILE - _Z_SCORE) + UpperTail(_QUANTILE + _Z_SCORE)


def _definitions(signal: sp.Expr, share_of_events: sp.Expr) -> dict[sp.Symbol, sp.Expr]:
    """Of the symbols in POWER. Each may hold those that follow it."""
    return {
        # What the columns leave of psi's variance. The equations of state give the means of r**2, r y0 and r z.
        psi_noise: -f / (zeta * g**2) - v**2 - (w - m / g * signal) ** 2,
        lost_events: _LATE_LOSS * sp.log(N / (N - events + 1)) + _SIGNAL_LOSS * signal**2,
        events: N * share_of_events,
    }


def power_kernel() -> tuple[list[sp.Symbol], dict[str, sp.Expr]]:
    censored, power = sp.Symbol("censored", nonnegative=True), POWER
    for symbol, value in _definitions(S_tilde, 1 - censored).items():
        power = power.xreplace({symbol: value})
    return [N, p, effect, zeta, S_tilde, w, v, m, g, f, censored], {"power": power}


@dataclass(frozen=True)
class _StudySystem(HazardSystem):
    @property
    def description(self) -> str:
        return (
            f"{super().description} A study has `N` rows and `p` columns. Its `power` is that at the penalty from "
            "which `fit cox` de-biases, and `lost_events` is a correction for small tables, fitted to simulations."
        )

    @property
    def definitions(self) -> list[sp.Equality]:
        own = _definitions(self.signal, 1 - self.observables["censored"])
        return [*super().definitions, *(sp.Eq(*pair, evaluate=False) for pair in own.items())]


def with_power(system: System) -> System:
    """The system as `derive` prints it for a study."""
    assert isinstance(system, HazardSystem)
    return _StudySystem(
        system.free_energy,
        system.unknowns,
        {**system.observables, "power": POWER},
        signal=system.signal,
        outcome=system.outcome,
        is_trusted=True,
    )
