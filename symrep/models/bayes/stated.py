"""The free energy of `energy.py` as it is printed, with its laws by name, and the calculation that leads to it."""

from dataclasses import dataclass

import sympy as sp

from symrep.compiler.typed_law import TypedLaw
from symrep.models.bayes.coefficient import Quantity, b, b0, qh
from symrep.models.bayes.energy import alpha, for_these_laws, q
from symrep.models.bayes.rows.kinds import row_of
from symrep.models.bayes.rows.listed import ListedRow
from symrep.models.bayes.rows.row import omega, t, v
from symrep.models.regression.rows import h, xi, y, z
from symrep.presentation.algebra.nests import Stated
from symrep.presentation.derivation import Step, named
from symrep.symbolic.closed import closed_form
from symrep.symbolic.derived_laws import Normal, components
from symrep.symbolic.functions import Where, smaller
from symrep.symbolic.law_surveys import root_mean_square
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, substitute
from symrep.symbolic.replica import ReplicaMatrix
from symrep.symbolic.replica_limits import replica_limit
from symrep.symbolic.system import Condition, System


class StatedModel:
    """xi is the standardised part of a row's true field that the posterior knows, and t the rest."""

    def __init__(self, teacher: TypedLaw, prior: TypedLaw) -> None:
        self._teacher, self._prior, self._row = teacher, Stated(prior.law), row_of(teacher)
        self._is_typed = not prior.is_short_form
        self.power = root_mean_square(prior.law) ** 2
        self._there = {omega: sp.sqrt(q) * xi, v: self.power - q}

    def over_signals(self, quantity: Quantity) -> sp.Expr:
        weight = sp.exp((qh * b0 + sp.sqrt(qh) * z) * b - qh * b**2 / 2)
        evidence, moment = (Average(x * weight, b, self._prior) for x in (1, b))
        return Average(Average(quantity(sp.log(evidence), moment / evidence), z), b0, self._prior)

    def _evidence(self, factor: sp.Expr = sp.S.One) -> sp.Expr:
        return Average(factor * substitute(self._row.likelihood, {h: omega + sp.sqrt(v) * z}), z)

    def over_rows(self, quantity: Quantity) -> sp.Expr:
        row = self._row
        if isinstance(row, ListedRow):
            terms = (
                Z * quantity(sp.log(Z), differentiate(Z, omega) / Z) for Z in map(closed_form, row.evidences)
            )
            return Average(substitute(sp.Add(*terms), self._there), xi)
        parts = [law for _, law in components(row.law)]
        if all(
            isinstance(law, Normal) and law.centre.diff(h).is_nonzero for law in parts
        ):  # which may have no noise
            body = quantity(row.log_evidence, row.slope)
        else:
            body = quantity(sp.log(self._evidence()), self._evidence(z) / (sp.sqrt(v) * self._evidence()))
        given = Average(body, y, Stated(substitute(row.law, {h: omega + sp.sqrt(v) * t})))
        return Average(substitute(Average(given, t), self._there), xi)

    @property
    def system(self) -> System:
        free_energy, values = for_these_laws(self.over_signals, self.over_rows)
        observables = {"S": sp.sqrt(self.power)} if self._is_typed else {}
        observables["mse"] = self.power - q
        if isinstance(self._row, ListedRow) and self._teacher.is_binary:
            minus, plus = (substitute(Z, self._there) for Z in self._row.evidences)
            lead = self._row.lead
            wrong = (
                smaller(minus, plus) if lead is None else Where(substitute(lead, self._there), minus, plus)
            )
            observables["test_error"] = Average(wrong, xi)
        conditions = tuple(Condition(x, values[x], True) for x in (q, qh))
        return _Matched(free_energy, {q: 1, qh: 1}, observables, is_trusted=True, rearranged=conditions)

    @property
    def steps(self) -> list[Step]:
        n, p = sp.symbols("n p", positive=True)
        C, Ctilde, Psi, trace, log_Zb, log_Zy = sp.symbols("C Ctilde Psi T Psi_b Psi_y")

        def replicated(log_evidence: sp.Expr, _: sp.Expr) -> sp.Expr:
            return sp.exp(log_evidence) ** n

        action = trace / 2 + log_Zb + alpha * log_Zy
        pieces = {
            trace: ReplicaMatrix(n + 1, 0, -qh).dot(ReplicaMatrix(n + 1, self.power, q)),
            log_Zb: sp.log(self.over_signals(replicated)),
            log_Zy: sp.log(self.over_rows(replicated)),
        }
        slopes = {name: _slope_at_none(piece, n) for name, piece in pieces.items()}
        return [
            Step(
                "The replicated partition function",
                "`Z` is the chance of the responses, given the rows: the mean of the likelihood over the prior of `p` "
                "coefficients. The mean of `log(Z)` over the data is the limit of `log(Z_n)/n` as `n` -> 0, where "
                "`Z_n` is the mean of `Z**n`. The truth has the law of a replica, and counts as one more. Fixing the "
                "matrix `C` of their overlaps with a conjugate `Ctilde` leaves the trace `T` of their product, `Psi_b` "
                "from one coefficient and `Psi_y` from one row. Taken as given: steepest descent before `n` -> 0.",
                [named("Z_n", sp.Integral(sp.exp(p * Psi), C, Ctilde)), sp.Eq(Psi, action)],
            ),
            Step(
                "Replica-symmetric matrices",
                "Any two of them have the overlap `q`, whose conjugate is `-qh`. With the true laws, that symmetry is "
                "not broken. A Gaussian then decouples the replicas: `z` for a coefficient, and `xi` for a row.",
                [sp.Eq(name, piece, evaluate=False) for name, piece in pieces.items()],
            ),
            Step(
                "The limit n -> 0",
                "`-Psi/n` tends to the free energy. The limit is taken under the averages.",
                [named("free_energy", -action.xreplace(slopes))],
            ),
        ]


def _slope_at_none(piece: sp.Expr, n: sp.Symbol) -> sp.Expr:
    """The limit of piece/n. The mean in a logarithm is 1 at n = 0, although its terms may not show it."""
    if isinstance(piece, sp.log):
        piece = piece.args[0] - substitute(piece.args[0], {n: sp.S.Zero})
    return replica_limit(piece, n)


@dataclass(frozen=True)
class _Matched(System):
    @property
    def description(self) -> str:
        return (
            "What is seen has the law that the posterior assumes, which makes each equation a mean square. The "
            "solution of least free energy gives `mse`, and the stable one of least `q` is where message passing "
            "stops. `information` is the free energy less `alpha` times the entropy of `y` given the true field."
        )
