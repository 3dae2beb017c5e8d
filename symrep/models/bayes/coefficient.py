"""One true coefficient, seen in Gaussian noise as r = b0 + z/sqrt(qh): its posterior, and means over r."""

import itertools
from collections.abc import Callable

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.derived_laws import MOST_LISTED, Mixture, Normal, Transformed, components
from symrep.symbolic.functions import Whole
from symrep.symbolic.laws import Binomial, Density, Finite, Law, Poisson
from symrep.symbolic.nodes import Average, Binder, LogIntegral, substitute
from symrep.symbolic.system import prepared

b, b0, r, z = sp.symbols("b b0 r z", real=True)
qh = sp.Symbol("qh", positive=True)

Quantity = Callable[
    [sp.Expr, sp.Expr], sp.Expr
]  # of log Z and its slope, where Z is the chance of what is seen

_NEGLIGIBLE = 1e-16  # the chance of a count that is left out
_REACH = 14  # standard deviations, beyond which a normal draw has no weight
_MOST_WRITTEN_OUT = 3  # atoms that each have an average of their own, which is quicker than a loop over them


class Coefficient:
    def __init__(self, prior: Law) -> None:
        self._parts = [
            (chance * share, own) for chance, law in components(prior) for share, own in _tractable(law)
        ]
        chances, laws = zip(*self._parts, strict=True)
        self.posterior = _posterior(Mixture(laws, chances))

    def mean(self, quantity: Quantity) -> sp.Expr:
        """Z is the mean over b of exp(qh r b - qh b**2/2), so its slope in the field qh r is the posterior mean."""
        return self._over_signals(quantity(self.posterior + qh * r**2 / 2, self.posterior.mean))

    @property
    def error(self) -> sp.Expr:
        return self._over_signals(self.posterior.variance)

    @property
    def information(self) -> sp.Expr:
        """That of r about b0."""
        return -self._over_signals(self.posterior) - sp.S.Half

    def _over_signals(self, body: sp.Expr) -> sp.Expr:
        body = prepared(body)

        def given(law: Law) -> sp.Expr:
            if isinstance(law, Normal):
                return Average(substitute(body, {r: law.centre + sp.sqrt(law.scale**2 + 1 / qh) * z}), z)
            log_evidence = prepared(_posterior(law))
            if isinstance(law, Transformed) and log_evidence.has(Average):  # which may fail far out in a tail
                if not isinstance(law.value, Normal):
                    raise InputError(
                        "bayes does not cover this prior as a formula in draws: give its Density"
                    )
                return Average(Average(substitute(body, {r: b0 + z / sp.sqrt(qh)}), z), b0, law)
            reach = _REACH / sp.sqrt(qh)
            ends = (law.lower - reach, law.upper + reach) if isinstance(law, Density) else ()
            return Average(body, r, Density(sp.exp(log_evidence), r, *ends))  # Z is r's own density

        atoms, others = sp.sift(self._parts, lambda part: part[1] == Normal(part[1].mean, 0), binary=True)
        if len(atoms) <= _MOST_WRITTEN_OUT:
            return sp.Add(*(chance * given(law) for chance, law in self._parts))
        chances, points = zip(*((chance, law.mean) for chance, law in atoms), strict=True)
        # The noise may be far below the rounding of b0, so it is added after b0 is taken from each atom.
        beside = {r - point: Whole(b0 - point) + z / sp.sqrt(qh) for point in points}
        at_an_atom = Average(substitute(body.xreplace(beside), {r: b0 + z / sp.sqrt(qh)}), z)
        over_atoms = sp.Add(*chances) * Average(at_an_atom, b0, Finite(points, chances))
        return over_atoms + sp.Add(*(chance * given(law) for chance, law in others))


def _posterior(prior: Law) -> LogIntegral:
    return LogIntegral(-qh * (r - b) ** 2 / 2, b, prior)


def _tractable(law: Law) -> list[tuple[sp.Expr, Law]]:
    """As far as they have any weight, counts become atoms, and a curve in a normal draw becomes a density."""
    if isinstance(law, Transformed) and isinstance(law.law, Normal) and isinstance(law.value, sp.Expr):
        value, x, (centre, scale) = law.value, law.variable, law.law.args
        if value.diff(x).is_positive and not (pdf := law.pdf(b)).has(Binder):
            ends = (value.subs(x, centre + side * _REACH * scale) for side in (-1, 1))
            return [(sp.S.One, Density(pdf, b, *ends))]
    if isinstance(law, Poisson) and law.mean.is_number:
        chances = [law.mean**k * sp.exp(-law.mean) / sp.factorial(k) for k in range(MOST_LISTED + 8)]
        if law.mean < MOST_LISTED and chances[-1] < _NEGLIGIBLE:
            kept = itertools.takewhile(lambda chance: chance > _NEGLIGIBLE, chances)
            return [(chance, Normal(k, 0)) for k, chance in enumerate(kept)]
    if law.has(Poisson, Binomial):
        raise InputError(
            f"bayes covers a prior on counts only if it has few of them: Binomial with n up to {MOST_LISTED}, or "
            "Poisson with a number up to 4 for its mean"
        )
    return [(sp.S.One, law)]
