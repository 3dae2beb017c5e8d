"""Hierarchical replica matrices, whose size n and block sizes are symbols."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import sympy as sp

from symrep.errors import InputError

Scalar: TypeAlias = sp.Expr | float


@dataclass(frozen=True)
class ReplicaMatrix:
    """Parisi's n x n matrix. With no `blocks` it has one value on its diagonal and another off it.

    At K steps of symmetry breaking, `blocks` are the sizes x1, ..., xK of nested blocks along the diagonal, from the
    outermost in. `off_diagonal` then lists q0, ..., qK: q0 outside all blocks, and qK within the innermost.

    These matrices share their eigenvectors, so `+`, `-`, `@` and functions act on K + 2 eigenvalues.
    A scalar in a sum stands for that multiple of the identity.
    """

    n: sp.Expr
    diagonal: sp.Expr
    off_diagonal: Any
    blocks: Sequence[sp.Expr] = ()

    def __post_init__(self) -> None:
        _sympify_fields(self, "n", "diagonal")
        if not isinstance(self.blocks, list | tuple):
            raise InputError("blocks must be a list of sizes, such as [x1, x2]")
        is_listed = isinstance(self.off_diagonal, list | tuple)
        given = self.off_diagonal if is_listed else [self.off_diagonal] * (len(self.blocks) + 1)
        if len(given) != len(self.blocks) + 1:
            raise InputError(
                f"{len(self.blocks)} block sizes go with {len(self.blocks) + 1} off-diagonal values"
            )
        levels = tuple(_expression("off_diagonal", entry) for entry in given)
        object.__setattr__(self, "blocks", tuple(_expression("a block size", size) for size in self.blocks))
        object.__setattr__(self, "off_diagonal", levels if self.blocks else levels[0])

    @classmethod
    def from_eigenvalues(
        cls, n: Scalar, *eigenvalues: Scalar, blocks: Sequence[sp.Expr] = ()
    ) -> ReplicaMatrix:
        """They are listed as in `eigenvalues`."""
        if len(eigenvalues) != len(blocks) + 2:
            raise InputError(f"a matrix with {len(blocks)} block sizes has {len(blocks) + 2} eigenvalues")
        gaps = [
            sp.cancel(sp.sympify(outer - inner, strict=True) / size)
            for size, (outer, inner) in zip([n, *blocks], itertools.pairwise(eigenvalues), strict=True)
        ]
        return cls.from_gaps(n, [*gaps, eigenvalues[-1]], blocks)

    @classmethod
    def from_gaps(cls, n: Scalar, gaps: Sequence[Scalar], blocks: Sequence[sp.Expr] = ()) -> ReplicaMatrix:
        """They are listed as in `gaps`."""
        *levels, diagonal = itertools.accumulate(gaps)
        return cls(n, diagonal, levels, blocks)

    @property
    def levels(self) -> tuple[sp.Expr, ...]:
        """The off-diagonal values q0, ..., qK."""
        return self.off_diagonal if self.blocks else (self.off_diagonal,)

    @property
    def gaps(self) -> list[sp.Expr]:
        """q0, q1 - q0, ..., diagonal - qK. The matrix is the sum of these times blocks of ones, of the `sizes`."""
        return [b - a for a, b in itertools.pairwise([0, *self.levels, self.diagonal])]

    @property
    def sizes(self) -> list[sp.Expr]:
        """n, x1, ..., xK, 1."""
        return [self.n, *self.blocks, sp.S.One]

    @property
    def eigenvalues(self) -> list[sp.Expr]:
        """From the `uniform` one to the `transverse` one."""
        parts = [size * gap for size, gap in zip(self.sizes, self.gaps, strict=True)]
        return [sp.Add(*parts[first:]) for first in range(len(parts))]

    @property
    def multiplicities(self) -> list[sp.Expr]:
        """Those of the `eigenvalues`."""
        return [b - a for a, b in itertools.pairwise([0, *(self.n / size for size in self.sizes)])]

    @property
    def uniform(self) -> sp.Expr:
        """The eigenvalue of (1, ..., 1)."""
        return self.eigenvalues[0]

    @property
    def transverse(self) -> sp.Expr:
        """The eigenvalue of the directions that sum to 0 within each innermost block."""
        return self.diagonal - self.levels[-1]

    def apply(self, function: Callable[[sp.Expr], sp.Expr]) -> ReplicaMatrix:
        """The matrix function: `function` of each eigenvalue."""
        return self.from_eigenvalues(self.n, *map(function, self.eigenvalues), blocks=self.blocks)

    def entrywise(self, function: Callable[[sp.Expr], sp.Expr]) -> ReplicaMatrix:
        """`function` of each entry."""
        return ReplicaMatrix(self.n, function(self.diagonal), list(map(function, self.levels)), self.blocks)

    def trace(self, function: Callable[[sp.Expr], sp.Expr] | None = None) -> sp.Expr:
        """The sum of the eigenvalues, or of a function of them."""
        if function is None:
            return self.n * self.diagonal
        return sp.Add(
            *(count * function(x) for count, x in zip(self.multiplicities, self.eigenvalues, strict=True))
        )

    def det(self) -> sp.Expr:
        return sp.Mul(*(x**count for count, x in zip(self.multiplicities, self.eigenvalues, strict=True)))

    def log_det(self) -> sp.Expr:
        return self.trace(sp.log)

    def inverse(self) -> ReplicaMatrix:
        if any(sp.expand(x) == 0 for x in self.eigenvalues):
            raise InputError("this replica matrix is singular, so it has no inverse")
        pairs = itertools.pairwise(self.eigenvalues)
        gaps = [-gap / (outer * inner) for gap, (outer, inner) in zip(self.gaps, pairs, strict=False)]
        return self.from_gaps(self.n, [*gaps, 1 / self.transverse], self.blocks)

    def total(self) -> sp.Expr:
        """The sum of all entries."""
        return self.n * self.uniform

    def dot(self, other: ReplicaMatrix) -> sp.Expr:
        """The sum over both indices of the two matrices' entries multiplied."""
        a, b = self._aligned(other)
        counts = (outer - inner for outer, inner in itertools.pairwise(a.sizes))
        off = sp.Add(*(count * x * y for count, x, y in zip(counts, a.levels, b.levels, strict=True)))
        return a.n * (a.diagonal * b.diagonal + off)

    def explicit(self) -> sp.Matrix:
        """The ordinary matrix, if n and the block sizes are whole numbers, and each divides the one before."""
        if not (self.n.is_Integer and self.n > 0):
            raise InputError(f"only a whole number of replicas can be written out, not {self.n}")
        if not all(b.is_Integer and b > 0 and a % b == 0 for a, b in itertools.pairwise(self.sizes)):
            raise InputError(f"to be written out, each of the sizes {self.sizes} must divide the one before")
        parts = list(zip(self.gaps, self.sizes, strict=True))
        return sp.Matrix(
            self.n, self.n, lambda a, b: sp.Add(*(gap for gap, size in parts if a // size == b // size))
        )

    def __add__(self, other: ReplicaMatrix | Scalar) -> ReplicaMatrix:
        a, b = self._aligned(other if isinstance(other, ReplicaMatrix) else ReplicaMatrix(self.n, other, 0))
        levels = [x + y for x, y in zip(a.levels, b.levels, strict=True)]
        return ReplicaMatrix(a.n, a.diagonal + b.diagonal, levels, a.blocks)

    def __mul__(self, factor: Scalar) -> ReplicaMatrix:
        if isinstance(factor, ReplicaMatrix):
            raise InputError("use @ to multiply two replica matrices")
        return self.entrywise(lambda entry: factor * entry)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: Scalar) -> ReplicaMatrix:
        return self * (1 / _expression("a divisor", divisor))

    def __neg__(self) -> ReplicaMatrix:
        return self * -1

    def __sub__(self, other: ReplicaMatrix | Scalar) -> ReplicaMatrix:
        return self + -other

    def __rsub__(self, other: Scalar) -> ReplicaMatrix:
        return -self + other

    def __matmul__(self, other: ReplicaMatrix) -> ReplicaMatrix:
        a, b = self._aligned(other)
        gaps = [
            a.gaps[level] * b.eigenvalues[level] + a.eigenvalues[level + 1] * b.gaps[level]
            for level in range(len(a.levels))
        ]
        return self.from_gaps(a.n, [*gaps, a.transverse * b.transverse], a.blocks)

    def with_blocks(self, blocks: Sequence[sp.Expr]) -> ReplicaMatrix:
        """The same matrix, written with these blocks. A symmetric one can be written with any."""
        if self.blocks and self.blocks != tuple(blocks):
            raise InputError(f"these matrices have different blocks, {list(self.blocks)} and {list(blocks)}")
        return ReplicaMatrix(self.n, self.diagonal, self.off_diagonal, blocks)

    def _aligned(self, other: ReplicaMatrix) -> tuple[ReplicaMatrix, ReplicaMatrix]:
        if self.n != other.n:
            raise InputError(f"these matrices have different numbers of replicas, {self.n} and {other.n}")
        blocks = self.blocks or other.blocks
        return self.with_blocks(blocks), other.with_blocks(blocks)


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
        object.__setattr__(matrix, name, _expression(name, getattr(matrix, name)))


def _expression(name: str, entry: Any) -> sp.Expr:
    try:
        return sp.sympify(entry, strict=True)  # strict: text is never evaluated
    except sp.SympifyError:
        raise InputError(f"{name} must be a number or a SymPy expression, not {entry!r}") from None
