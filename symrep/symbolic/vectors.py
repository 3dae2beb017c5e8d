"""Averages over a Gaussian vector, as nested averages over its coordinates."""

import itertools
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.numeric.layout import MOST_QUADRATURE_DIMENSIONS
from symrep.symbolic import rules
from symrep.symbolic.exponents import is_exponential
from symrep.symbolic.functions import Where, branched
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.laws import Coordinate, Gaussian
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Average, Solution, substitute, variables_of
from symrep.symbolic.reduction import MAX_DEGREE
from symrep.symbolic.stable import rescaled, stabilised

MOST_DIMENSIONS = 40
STANDARDISED = "standardised"  # marks a variable whose scale is the root of a covariance's pivot


class MultivariateNormal:
    """The law of a Gaussian vector, for an `Average` over several variables. One `mean` serves them all."""

    def __init__(self, mean: Any, covariance: Any) -> None:
        try:
            self.covariance = sp.ImmutableMatrix(covariance)
            self.mean = sp.ImmutableMatrix(
                list(mean) if hasattr(mean, "__len__") else [mean] * self.covariance.rows
            )
        except (TypeError, ValueError):
            raise InputError("a MultivariateNormal takes a vector of means and a covariance matrix") from None
        if not self.covariance.is_symmetric() or len(self.mean) != self.covariance.rows:
            raise InputError("a MultivariateNormal needs a symmetric covariance, with a row for each mean")

    @property
    def factor(self) -> sp.Matrix:
        """Cholesky's. SymPy's own would simplify each entry, which takes minutes."""
        factor = sp.zeros(size := self.covariance.rows)
        for j, i in itertools.combinations_with_replacement(range(size), 2):
            rest = self.covariance[i, j] - sp.Add(*(factor[i, k] * factor[j, k] for k in range(j)))
            if i == j and rest.is_negative:
                raise InputError("the covariance of a MultivariateNormal must be positive semi-definite")
            factor[i, j] = sp.sqrt(rest) if i == j else rest and rest / factor[j, j]
        return factor


@rules.over_several.register
def _average(node: Average, body: Any, given: Any, law: MultivariateNormal | None = None) -> sp.Expr:
    variables, body = variables_of(Average, given), sp.sympify(body, strict=True)
    body = body[0] if isinstance(body, sp.MatrixBase) and len(body) == 1 else body
    if isinstance(body, sp.MatrixBase):
        return body.applyfunc(lambda entry: _average(node, entry, variables, law))
    if law is not None:
        if not isinstance(law, MultivariateNormal) or len(law.mean) != len(variables):
            raise InputError(f"the law of {len(variables)} variables is a MultivariateNormal of that size")
        if shared := (law.mean.free_symbols | law.covariance.free_symbols) & {*variables}:
            raise InputError(f"{min(map(str, shared))} is averaged over, so its law cannot hold it")
        standard = tuple(sp.Symbol(x.name, real=True, **{STANDARDISED: True}) for x in variables)
        fields = law.mean + law.factor * sp.Matrix(standard)
        body, variables = substitute(body, dict(zip(variables, fields, strict=True))), standard
    terms = sp.sift(
        sp.Add.make_args(body), lambda term: tuple(x for x in variables if x in term.free_symbols)
    )
    return sp.Add(*(standard_mean(sp.Add(*alike), used) for used, alike in terms.items()))


def standard_mean(body: sp.Expr, variables: tuple[sp.Symbol, ...], *, is_mild: bool | None = None) -> sp.Expr:
    """Over independent standard normal variables. One rule serves them all if the body `is_mild`: smooth, and with
    its mass near the centre. Otherwise each has an average of its own, which finds corners and closed forms."""
    if len(variables) > MOST_DIMENSIONS:
        raise InputError(f"an Average may be over at most {MOST_DIMENSIONS} variables")
    is_sampled = len(variables) > MOST_QUADRATURE_DIMENSIONS
    if is_mild is None:
        plain = rescaled(stabilised(branched(inlined(body))))
        if all(polynomial_degree(plain, x) <= MAX_DEGREE for x in variables):
            is_mild = is_sampled = False
        else:
            has_corners = plain.has(Where) or any(
                x.args[2:] != (-sp.oo, sp.oo) for x in plain.atoms(Solution)
            )
            is_mild = not (has_corners or is_exponential(plain))
    is_joint = is_sampled or (is_mild and len(variables) > 1)
    for index in reversed(range(len(variables))):
        law = Coordinate(len(variables), *variables[:index]) if is_joint else Gaussian()
        body = Average(body, variables[index], law)
    return body
