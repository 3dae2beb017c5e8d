"""The theory of classes in whole matrices, as `derive` prints it."""

import sympy as sp

from symrep.models.glm.classes.energy import S, alpha
from symrep.models.glm.classes.matrices import Coefficients
from symrep.models.glm.classes.setting import Setting
from symrep.presentation.writing.matrices import writable
from symrep.presentation.writing.nodes import Call, Defined, Equal, Mean, Section, Solved

_CONTRASTS = "The fitted fields sum to 0 over the classes, so all vectors are taken within that space. "
_CLUSTERS = (
    "Column k of m is the fit's overlap with centre k. Angle brackets are means over a standard Gaussian vector z, "
    "and over the indicator y of a class, which is drawn by the shares."
)
_TEACHER = (
    "Angle brackets are means over standard Gaussian vectors xi and z, and over the indicator y of a class, "
    "which is drawn by the softmax of the true field, S times xi."
)
_EQUAL = (
    "If no class is special, then among the contrasts m, q and V are the numbers M, Q and V times the identity, and "
    "likewise their conjugates. Each trace is then a sum of equal terms, and every row may be of the first class."
)
_SIZE = 2  # of the matrices, on which nothing that is printed depends
h, w, y, z, xi, c, g, fitted_move = (
    sp.MatrixSymbol(name, _SIZE, 1) for name in ("h", "w", "y", "z", "xi", "c", "g", "w_hat")
)
R = sp.MatrixSymbol("R", _SIZE, _SIZE)


class InMatrices:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._side = setting, Coefficients(_SIZE, _SIZE)
        mean = self._side.m * (y if setting.is_clustered else xi / S)
        self._field = sp.MatAdd(mean, R * z, *[c] * setting.has_intercept)

    @property
    def steps(self) -> list[Section]:
        """What leads to the free energy of equal classes."""
        return [self.free_energy._replace(title="Any classes"), Section("Equal classes", [_EQUAL], [])]

    @property
    def free_energy(self) -> Section:
        side, setting = self._side, self._setting
        energy = alpha * Mean(self._over_moves("Minimum")) + writable(side.free_energy + side.coupling)
        unexplained = side.q if setting.is_clustered else side.q - side.m * side.m.T / S**2
        intercepts = ", and in the intercepts c" * setting.has_intercept
        note = f"It is stationary in the matrices m, q, V, mh, qh and Vh{intercepts}. "
        note += _CONTRASTS * (not setting.fits_the_sum) + (_CLUSTERS if setting.is_clustered else _TEACHER)
        definitions = [self._loss, Defined(*map(writable, (h, self._field)))]
        definitions.append(Defined(*map(writable, (R * R.T, unexplained))))
        return Section("Free energy", [note], [Equal(sp.Symbol("free_energy"), energy)], definitions)

    @property
    def equations(self) -> Section:
        """For clusters. By the envelope theorem, the minimum's derivatives are its body's at the minimiser."""
        side, to_first_order = self._side, sp.Trace(g.T * self._field)
        by_step = side.symmetrised(sp.Trace(self._spring(fitted_move)).doit().diff(side.V))
        rows = [
            (side.mh, -alpha, to_first_order.diff(side.m)),
            (side.qh, -2 * alpha, by_step),
            (side.Vh * R, alpha, to_first_order.diff(R)),
            *[(sp.S.Zero, 1, to_first_order.diff(c))] * self._setting.has_intercept,
        ]
        lines = [Equal(*map(writable, pair)) for pair in side.overlaps.items()]
        for left, factor, slope in rows:
            number, body = writable(slope.doit()).as_coeff_Mul()
            lines.append(Equal(writable(left), factor * number * Mean(body)))
        definitions = [
            Defined(writable(g), writable(-side.V.inv() * fitted_move)),
            Defined(writable(fitted_move), self._over_moves("Argmin")),
        ]
        return Section("Equations of state", [], lines, definitions)

    def _spring(self, move: sp.MatrixExpr) -> sp.MatrixExpr:
        return move.T * self._side.V.inv() * move / 2

    def _over_moves(self, kind: str) -> Solved:
        body = writable(self._spring(w)) + Call(sp.Symbol("l"), 0, writable(h + w), writable(y))
        return Solved(sp.Symbol(kind), body, writable(w), -sp.oo, sp.oo)

    @property
    def _loss(self) -> Defined:
        u, k, u_k, y_k = sp.symbols("u k u_k y_k")
        classes = (k, 1, self._setting.classes)
        softmax = sp.log(sp.Sum(sp.exp(u_k), classes)) - sp.Sum(y_k * u_k, classes)
        formula = softmax if self._setting.loss == "softmax" else sp.Sum((u_k - y_k) ** 2 / 2, classes)
        return Defined(Call(sp.Symbol("l"), 0, u, writable(y)), formula)
