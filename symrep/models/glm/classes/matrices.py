"""The free energy for clusters with unequal shares, whose overlaps are full matrices in the basis of the fields.

    alpha sum_k share_k <envelope(m_k + intercept + sqrt(q) z)> + coefficients + tr(m' mh) - tr(q Vh)/2 + tr(qh V)/2

Column k of m is the fit's overlap with centre k. With up to 380 unknowns, it is differentiated by whole matrices.
"""

import functools
from collections.abc import Callable
from typing import Any

import sympy as sp

from symrep.models.glm.classes.energy import S, lam, loss
from symrep.models.glm.classes.setting import Setting
from symrep.symbolic.matrix_unknowns import symmetric, vector
from symrep.symbolic.nodes import Minimum
from symrep.symbolic.vectors import standard_mean


def rows(setting: Setting) -> tuple[list[sp.Symbol], list[sp.Expr]]:
    """A row kernel for one class, from its mean field and its target. `root` is that of q, and `A` the inverse of V.

    It gives the mean envelope and its derivatives in the mean field, in `root` and in the upper triangle of `A`,
    and then the mean loss of a fitted row and of a new one.
    """
    size = setting.basis.shape[1]
    mean, target, z, w = (vector(name, size) for name in ("mean", "target", "z", "w"))
    root, A = sp.Matrix([vector(f"root{i + 1}_", size).T for i in range(size)]), symmetric("A", size)
    h = sp.Matrix(sp.symbols(f"h:{size}", real=True))
    envelope = Minimum(sp.expand(w.dot(A * w)) / 2 + loss(setting, h + w, target), w)
    # The chain rule, through the field.
    slopes = [envelope.diff(x) for x in h]
    upper = [A[i, j] for i in range(size) for j in range(i, size)]
    costs = [
        envelope,
        *slopes,
        *(slope * x for slope in slopes for x in z),
        *(envelope.diff(x) for x in upper),
        loss(setting, h + envelope.minimiser, target),
        loss(setting, h, target),
    ]
    fields = dict(zip(h, mean + root * z, strict=True))
    return [*mean, *target], [standard_mean(x.xreplace(fields), tuple(z), is_mild=True) for x in costs]


class Coefficients:
    """Their side of the free energy. A row of b minimises b.(Vh + lam).b/2 - b.(mh b0 + sqrt(qh) z)."""

    def __init__(self, size: int, classes: int) -> None:
        self.mh, self.m = (sp.MatrixSymbol(name, size, classes) for name in ("mh", "m"))
        self.qh, self.Vh, self.q, self.V = (
            sp.MatrixSymbol(name, size, size) for name in ("qh", "Vh", "q", "V")
        )
        response = (self.Vh + lam * sp.Identity(size)).inv()
        self.traced = -response * (S**2 * self.mh * self.mh.T + self.qh) / 2
        self.free_energy = sp.Trace(self.traced).doit()
        self.coupling = (
            sp.Trace(self.m.T * self.mh) - sp.Trace(self.q * self.Vh) / 2 + sp.Trace(self.qh * self.V) / 2
        )

    def symmetrised(self, expression: sp.MatrixExpr) -> sp.MatrixExpr:
        """Without the transposes of matrices that are symmetric."""
        return expression.doit().xreplace({x.T: x for x in (self.qh, self.Vh, self.V)}).doit()

    @property
    def overlaps(self) -> dict[sp.MatrixSymbol, sp.MatrixExpr]:
        """Each from the stationarity in its conjugate."""
        pairs = {self.m: (self.mh, -1), self.q: (self.Vh, 2), self.V: (self.qh, -2)}
        return {x: self.symmetrised(factor * self.free_energy.diff(by)) for x, (by, factor) in pairs.items()}


@functools.cache
def coefficient_side(size: int, classes: int) -> Callable[..., Any]:
    """m, q, V and the matrix whose trace is the free energy, as a NumPy function of S, lam, mh, qh and Vh."""
    side = Coefficients(size, classes)
    return sp.lambdify([S, lam, side.mh, side.qh, side.Vh], [*side.overlaps.values(), side.traced], "numpy")
