"""The terms of a Hamiltonian, as they were typed. Each serves the theory and the simulator alike."""

from __future__ import annotations

import functools
import pkgutil
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from symrep.compiler.formula import as_text
from symrep.compiler.kernels import RowKernel
from symrep.errors import InputError
from symrep.numeric.rows import Rows, apply
from symrep.study.options import Option

if TYPE_CHECKING:
    import sympy as sp

_FORMULAS = "symrep.models.spins.formulas"
_FAR = np.array([1e2, 1e3, 1e4, 1e6])  # fields at which the growth of a pattern's energy is judged


class Term:
    """A formula in one variable. Calling it gives a SymPy expression. One that was left out is 0."""

    def __init__(self, role: str, variable: str, text: str = "0") -> None:
        self.role, self.variable, self.text = role, variable, text

    def __repr__(self) -> str:
        return repr(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.role, self.variable, self.text)

    def __bool__(self) -> bool:
        return self.text != "0"

    def __call__(self, x: sp.Expr) -> sp.Expr:
        return pkgutil.resolve_name(f"{_FORMULAS}:at")(self.role, self.variable, self.text, x)

    @functools.cached_property
    def rows(self) -> RowKernel:
        return RowKernel.of(f"{_FORMULAS}:values", self.role, self.variable, self.text)

    @property
    def facts(self) -> Mapping[str, Any]:
        """See `formulas.values`."""
        return (
            self.rows.kernel.spec
            if self
            else {"parameters": {}, "degree": 0, "is_hard": False, "jumps": False}
        )

    def bind(self, point: Mapping[str, float]) -> Rows:
        return self.rows.bind(point)

    def evaluate(self, point: Mapping[str, float], x: Any) -> np.ndarray:
        return apply(self.bind(point), x)[0] if self else np.zeros(np.shape(x))


class TermOption(Option):
    def __init__(self, help: str, variable: str) -> None:
        super().__init__(help)
        self._variable = variable

    def value(self, given: Any) -> Term:
        term = Term(self.name, self._variable, "0" if given is None else as_text(given))
        assert term.facts  # which refuses a formula that cannot be read
        return term

    def recorded(self, given: Any, value: Term) -> str | None:
        return value.text if value else None


class Hamiltonian(NamedTuple):
    is_spherical: bool
    couplings: Term
    patterns: Term
    signal: Term
    site: Term

    @property
    def terms(self) -> list[Term]:
        return [term for term in (self.couplings, self.patterns, self.signal, self.site) if term]

    def variances(self, point: Mapping[str, float]) -> np.ndarray:
        """Those of the couplings among 0, 1, 2, ... spins: the Taylor coefficients of their covariance."""
        return apply(self.couplings.bind(point), 0.0)[1:] if self.couplings else np.zeros(1)

    def check(self, point: Mapping[str, float]) -> None:
        """Refuse values of the formulas' parameters at which the model does not exist."""
        at = "".join(f", at {name}={value:g}" for name, value in point.items()).replace(", at", " at", 1)
        if len(faulty := np.flatnonzero(~(self.variances(point) >= 0) | np.isinf(self.variances(point)))):
            raise InputError(
                f"the couplings {self.couplings.text} are no covariance{at}: they must be a sum of whole powers "
                f"of q with weights of at least 0, and that of q**{faulty[0]} is not"
            )
        spins = np.array([-1.0, 1.0])
        for term, x in (
            (self.couplings, spins[1:]),
            (self.signal, np.linspace(-1, 1, 41)[1:-1]),
            (self.site, spins),
        ):
            if len(faulty := np.flatnonzero(~np.isfinite(term.evaluate(point, x)))):
                raise InputError(
                    f"the {term.role} {term.text} has no value at {term.variable}={x[faulty[0]]:g}{at}"
                )
        if self.patterns:
            self._check_patterns(point, at)

    def _check_patterns(self, point: Mapping[str, float], at: str) -> None:
        fields, text = np.linspace(-8, 8, 161), self.patterns.text
        energies = self.patterns.evaluate(point, fields)
        if len(faulty := np.flatnonzero(np.isnan(energies) | (energies == -np.inf))):
            raise InputError(
                f"the patterns' energy {text} has no finite value at u={fields[faulty[0]]:g}{at}"
            )
        for side in (-_FAR, _FAR):
            # The Gaussian law of a field holds a parabola in check, and nothing steeper.
            falls = -self.patterns.evaluate(point, side) / side**2
            if (falls == np.inf).any() or ((falls[1:] > 1.1 * falls[:-1]).all() and falls[0] > 0):
                raise InputError(
                    f"the patterns' energy {text} falls faster than -u**2{at}, so their weight has no finite average"
                )
