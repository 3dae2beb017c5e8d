"""Replica-symmetric matrices, whose size n is a symbol."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import sympy as sp

from symrep.errors import InputError

Scalar: TypeAlias = sp.Expr | float


@dataclass(frozen=True)
class ReplicaMatrix:
    """The n x n matrix with one value on its diagonal and another off it.

    These matrices share their eigenvectors, so `+`, `-`, `@` and functions act on two eigenvalues.
    A scalar in a sum stands for that multiple of the identity.
    """

    n: sp.Expr
    diagonal: sp.Expr
    off_diagonal: sp.Expr

    def __post_init__(self) -> None:
        _sympify_fields(self, "n", "diagonal", "off_diagonal")

    @classmethod
    def from_eigenvalues(cls, n: Scalar, uniform: Scalar, transverse: Scalar) -> ReplicaMatrix:
        off_diagonal = sp.cancel(sp.sympify(uniform - transverse, strict=True) / n)
        return cls(n, transverse + off_diagonal, off_diagonal)

    @property
    def uniform(self) -> sp.Expr:
        """The eigenvalue of (1, ..., 1)."""
        return self.transverse + self.n * self.off_diagonal

    @property
    def transverse(self) -> sp.Expr:
        """The eigenvalue of the n - 1 directions across (1, ..., 1)."""
        return self.diagonal - self.off_diagonal

    def apply(self, function: Callable[[sp.Expr], sp.Expr]) -> ReplicaMatrix:
        """The matrix function: `function` of each eigenvalue."""
        return self.from_eigenvalues(self.n, function(self.uniform), function(self.transverse))

    def trace(self, function: Callable[[sp.Expr], sp.Expr] | None = None) -> sp.Expr:
        """The sum of the eigenvalues, or of a function of them."""
        if function is None:
            return self.n * self.diagonal
        return function(self.uniform) + (self.n - 1) * function(self.transverse)

    def det(self) -> sp.Expr:
        return self.uniform * self.transverse ** (self.n - 1)

    def log_det(self) -> sp.Expr:
        return self.trace(sp.log)

    def inverse(self) -> ReplicaMatrix:
        if sp.expand(self.uniform * self.transverse) == 0:
            raise InputError("this replica matrix is singular, so it has no inverse")
        off_diagonal = -self.off_diagonal / (self.uniform * self.transverse)
        return ReplicaMatrix(self.n, 1 / self.transverse + off_diagonal, off_diagonal)

    def total(self) -> sp.Expr:
        """The sum of all entries."""
        return self.n * self.uniform

    def dot(self, other: ReplicaMatrix) -> sp.Expr:
        """The sum over both indices of the two matrices' entries multiplied."""
        n = self._shared_size(other)
        return n * (self.diagonal * other.diagonal + (n - 1) * self.off_diagonal * other.off_diagonal)

    def explicit(self) -> sp.Matrix:
        """The ordinary matrix, if n is a whole number."""
        if not (self.n.is_Integer and self.n > 0):
            raise InputError(f"only a whole number of replicas can be written out, not {self.n}")
        return sp.eye(self.n) * self.transverse + sp.ones(self.n) * self.off_diagonal

    def __add__(self, other: ReplicaMatrix | Scalar) -> ReplicaMatrix:
        if not isinstance(other, ReplicaMatrix):
            other = ReplicaMatrix(self.n, other, 0)
        n = self._shared_size(other)
        return ReplicaMatrix(n, self.diagonal + other.diagonal, self.off_diagonal + other.off_diagonal)

    def __mul__(self, factor: Scalar) -> ReplicaMatrix:
        if isinstance(factor, ReplicaMatrix):
            raise InputError("use @ to multiply two replica matrices")
        return ReplicaMatrix(self.n, factor * self.diagonal, factor * self.off_diagonal)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> ReplicaMatrix:
        return self * -1

    def __sub__(self, other: ReplicaMatrix | Scalar) -> ReplicaMatrix:
        return self + -other

    def __rsub__(self, other: Scalar) -> ReplicaMatrix:
        return -self + other

    def __matmul__(self, other: ReplicaMatrix) -> ReplicaMatrix:
        n = self._shared_size(other)
        off_diagonal = self.off_diagonal * other.uniform + self.transverse * other.off_diagonal
        return ReplicaMatrix(n, self.transverse * other.transverse + off_diagonal, off_diagonal)

    def _shared_size(self, other: ReplicaMatrix) -> sp.Expr:
        if self.n != other.n:
            raise InputError(f"these matrices have different numbers of replicas, {self.n} and {other.n}")
        return self.n


@dataclass(frozen=True)
class BorderedMatrix:
    """A replica matrix with a row and column in front for replica 0, the truth that made the data."""

    corner: sp.Expr
    edge: sp.Expr
    block: ReplicaMatrix

    def __post_init__(self) -> None:
        _sympify_fields(self, "corner", "edge")

    def conditional(self) -> ReplicaMatrix:
        """The corner's Schur complement: for a covariance, that of the replicas given replica 0."""
        explained = self.edge**2 / self.corner
        return self.block - ReplicaMatrix(self.block.n, explained, explained)

    def trace(self) -> sp.Expr:
        return self.corner + self.block.trace()

    def det(self) -> sp.Expr:
        return self.corner * self.conditional().det()

    def log_det(self) -> sp.Expr:
        return sp.log(self.corner) + self.conditional().log_det()

    def inverse(self) -> BorderedMatrix:
        minor = self.corner * self.block.uniform - self.block.n * self.edge**2
        return BorderedMatrix(self.block.uniform / minor, -self.edge / minor, self.conditional().inverse())

    def dot(self, other: BorderedMatrix) -> sp.Expr:
        """The sum over both indices of the two matrices' entries multiplied."""
        edges = 2 * self.block.n * self.edge * other.edge
        return self.corner * other.corner + edges + self.block.dot(other.block)

    def explicit(self) -> sp.Matrix:
        """The ordinary matrix, if n is a whole number."""
        block = self.block.explicit()
        edge = sp.ones(block.rows, 1) * self.edge
        return sp.Matrix([[sp.Matrix([self.corner]), edge.T], [edge, block]])


def _sympify_fields(matrix: object, *names: str) -> None:
    for name in names:
        entry = getattr(matrix, name)
        try:
            object.__setattr__(
                matrix, name, sp.sympify(entry, strict=True)
            )  # strict: text is never evaluated
        except sp.SympifyError:
            raise InputError(f"{name} must be a number or a SymPy expression, not {entry!r}") from None
