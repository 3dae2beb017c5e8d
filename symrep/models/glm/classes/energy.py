"""The free energy of argmin sum_i loss(y_i, u_i) + lam |b|^2/2, where b is p x K and u_i = x_i.b/sqrt(p).

If the classes are alike, every row may be taken to be of the first, and each overlap is a multiple of the identity
among the K - 1 contrasts. M, Q and V are those multiples. A fit of the classes' sum has three more.
"""

from typing import NamedTuple

import sympy as sp

from symrep.models.glm.classes.setting import Setting
from symrep.symbolic.derived_laws import Normal
from symrep.symbolic.matrix_unknowns import vector
from symrep.symbolic.nodes import Average, Minimum
from symrep.symbolic.system import System
from symrep.symbolic.vectors import standard_mean

alpha, S, lam = sp.symbols("alpha S lam", positive=True)


def basis(setting: Setting) -> sp.Matrix:
    """`Setting.basis`, exactly."""
    return sp.Matrix.hstack(*(column / column.norm() for column in map(sp.Matrix, setting.directions)))


def loss(setting: Setting, u: sp.Matrix, target: sp.Matrix) -> sp.Expr:
    """Of the field u, for a row whose class's indicator is `target`. Both are in the basis."""
    if setting.loss == "square":
        return sp.Add(*(x**2 / 2 for x in u - target))
    return sp.log(sp.Add(*map(sp.exp, basis(setting) * u))) - target.dot(u)


class Direction(NamedTuple):
    """The overlaps along one direction, with their conjugates."""

    M: sp.Expr
    Q: sp.Symbol
    V: sp.Symbol
    Mh: sp.Expr
    Qh: sp.Symbol
    Vh: sp.Symbol

    @classmethod
    def named(cls, suffix: str, *, has_signal: bool = True) -> "Direction":
        found = cls(*(sp.Symbol(name + suffix, positive=True) for name in cls._fields))
        return found if has_signal else found._replace(M=sp.S.Zero, Mh=sp.S.Zero)

    @property
    def free_energy(self) -> sp.Expr:
        """That of one coefficient, and the terms that couple it to the rows."""
        mean_square_field = (self.Mh * S) ** 2 + self.Qh
        coefficient = -mean_square_field / (2 * (self.Vh + lam))  # the least of (Vh + lam) b^2/2 - field b
        return coefficient + self.M * self.Mh - self.Q * self.Vh / 2 + self.Qh * self.V / 2

    def unknowns(self, classes: int) -> dict[sp.Symbol, sp.Expr | None]:
        starts = [None, None, None, alpha / classes / 2, alpha / classes / 3, alpha / classes]
        return {x: start for x, start in zip(self, starts, strict=True) if x != 0}


def system(setting: Setting, *, is_stated: bool = False) -> System:
    """A row's minimum is over the move from its centre, which keeps small moves exact, unless it `is_stated`."""
    K, target = setting.classes, basis(setting)[0, :].T
    contrast = Direction.named("")
    directions = [contrast] * (K - 1) + [
        Direction.named("_sum", has_signal=setting.is_clustered)
    ] * setting.fits_the_sum
    z = vector("z", len(directions))
    centre = sp.Matrix(
        [
            x.M * t * int(setting.is_clustered) + sp.sqrt(x.Q) * y
            for x, t, y in zip(directions, target, z, strict=True)
        ]
    )

    moved = vector("u", len(directions)) if is_stated else vector("w", len(directions))
    move, field = (moved - centre, moved) if is_stated else (moved, centre + moved)
    springs = [x**2 / (2 * along.V) for along, x in zip(directions, move, strict=True)]
    if setting.loss == "square":  # which falls apart into its directions
        parts = zip(springs, field - target, moved, strict=True)
        minima = [Minimum(spring + gap**2 / 2, x) for spring, gap, x in parts]
        envelope, solution = sp.Add(*minima), sp.Matrix([x.minimiser for x in minima])
    else:
        envelope = Minimum(sp.Add(*springs) + loss(setting, field, target), moved)
        solution = envelope.minimiser

    def over_rows(cost: sp.Expr) -> sp.Expr:
        if not setting.is_clustered:
            return _over_labelled_rows(setting, contrast, cost, z)
        return Average(cost, z) if setting.loss == "square" else standard_mean(cost, tuple(z), is_mild=True)

    m, q = (sp.Add(*(getattr(x, name) for x in directions)) / K for name in "MQ")
    observables = {
        "m": m,
        "q": q,
        "mse": q - 2 * m + S**2,
        "train_loss": over_rows(loss(setting, solution if is_stated else centre + solution, target)),
        "test_loss": over_rows(loss(setting, centre, target)),
    }
    if setting.is_clustered:  # the other K - 1 fields must all lie below the first
        below = Normal(0, 1).cdf(z[0] + contrast.M / sp.sqrt(contrast.Q))
        observables["test_error"] = 1 - Average(below ** (K - 1), z[0])
    return System(
        alpha * over_rows(envelope) + sp.Add(*(x.free_energy for x in directions)),
        {x: start for along in directions for x, start in along.unknowns(K).items()},
        observables,
        easy={"alpha": 1, "S": 1, "lam": 1},
        is_trusted=True,
    )


def _over_labelled_rows(setting: Setting, contrast: Direction, cost: sp.Expr, z: sp.Matrix) -> sp.Expr:
    """Each row counts by the teacher's chance of the first class. xi is the part of the true field that z misses."""
    K, (M, Q, *_) = setting.classes, contrast
    xi = vector("xi", K - 1)
    true_field = basis(setting)[:, : K - 1] * (M / sp.sqrt(Q) * z[: K - 1, :] + sp.sqrt(S**2 - M**2 / Q) * xi)
    chance = 1 / sp.Add(*(sp.exp(sp.expand_mul(h - true_field[0], deep=False)) for h in true_field))
    own, of_the_sum = cost.as_independent(*z[K - 1 :], as_Add=True) if setting.fits_the_sum else (cost, 0)
    return standard_mean(K * chance * own, (*z[: K - 1], *xi), is_mild=True) + Average(of_the_sum, z[-1])
