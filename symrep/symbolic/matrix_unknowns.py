"""Vectors and matrices of symbols. The engine sees only their entries, and a report puts those together again."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symrep.errors import InputError


def vector(name: str, size: int) -> sp.ImmutableMatrix:
    """A column of real symbols: u1, u2, ..."""
    return sp.ImmutableMatrix([sp.Symbol(f"{name}{i + 1}", real=True) for i in range(size)])


def symmetric(name: str, size: int, *, is_definite: bool = False) -> sp.ImmutableMatrix:
    """A symmetric matrix of real symbols: Q11, Q12, Q22, ..."""

    def entry(i: int, j: int) -> sp.Symbol:
        sign = {"positive": True} if is_definite and i == j else {"real": True}
        return sp.Symbol(f"{name}{min(i, j) + 1}{'_' * (size > 9)}{max(i, j) + 1}", **sign)

    return sp.ImmutableMatrix(size, size, entry)


def positive_definite(name: str, size: int) -> sp.ImmutableMatrix:
    """A `symmetric` matrix that, as an unknown, is kept positive definite."""
    return symmetric(name, size, is_definite=True)


def taken_apart(unknowns: Mapping[Any, Any]) -> tuple[dict[Any, Any], dict[str, sp.ImmutableMatrix]]:
    """Each entry with its starting value, and each matrix by the name that its entries share."""
    entries, matrices = {}, {}
    for x, start in unknowns.items():
        if not isinstance(x, sp.MatrixBase):
            entries[x] = start
            continue
        name, *others = {str(entry).rstrip("0123456789_") for entry in x}
        if others or name in matrices or not all(entry.is_Symbol for entry in x):
            raise InputError(f"a matrix of unknowns holds symbols with a stem of their own, not {x.tolist()}")
        matrices[name] = x
        entries |= dict.fromkeys(x) if start is None else dict(zip(x, _starts(name, x, start), strict=True))
    return entries, matrices


def by_entries(observables: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, sp.ImmutableMatrix]]:
    """The observables with each matrix taken apart, and for each such matrix the symbols that name its entries."""
    entries, matrices = {}, {}
    for name, x in observables.items():
        if not isinstance(x, sp.MatrixBase):
            entries[name] = x
            continue
        joint = "_" * (max(x.shape) > 9)
        names = [
            f"{name}{i + 1}" + f"{joint}{j + 1}" * (x.cols > 1) for i in range(x.rows) for j in range(x.cols)
        ]
        entries |= dict(zip(names, x, strict=True))
        matrices[name] = sp.ImmutableMatrix(*x.shape, list(map(sp.Symbol, names)))
    return entries, matrices


def _starts(name: str, matrix: sp.ImmutableMatrix, given: Any) -> sp.Matrix:
    if not hasattr(given, "__len__"):
        given = given * (sp.eye if matrix.is_square else sp.ones)(*matrix.shape)
    starts = sp.Matrix(given)
    if starts.shape != matrix.shape or (matrix == matrix.T and starts != starts.T):
        raise InputError(f"the starting value of {name} must have its shape and its symmetry")
    if is_definite(matrix) and not starts.free_symbols and not starts.is_positive_definite:
        raise InputError(f"the starting value of {name} must be positive definite")
    return starts


def is_definite(matrix: sp.ImmutableMatrix) -> bool:
    """Whether it is declared so, by being symmetric with a positive diagonal."""
    return matrix == matrix.T and all(x.is_positive for x in matrix.diagonal())


def pivots(matrix: sp.ImmutableMatrix) -> list[sp.Expr]:
    """Those of Gauss's elimination, which are all positive in a positive definite matrix."""
    if matrix.rows == 1:
        return [matrix[0, 0]]
    return [matrix[0, 0], *pivots(matrix[1:, 1:] - matrix[1:, 0] * matrix[0, 1:] / matrix[0, 0])]
