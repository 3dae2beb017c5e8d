"""SymPy's expressions in whole matrices, as nodes that can be written."""

import sympy as sp

from symrep.presentation.writing.nodes import Call, Chain, Inverted, Transposed


def writable(node: sp.Basic) -> sp.Expr:
    match node:
        case sp.MatrixSymbol():
            return sp.Symbol(node.name)
        case sp.Identity():
            return sp.Symbol("I")
        case sp.MatMul():
            scalar, factors = node.as_coeff_matrices()
            return writable(scalar) * (
                Chain(*map(writable, factors)) if factors[1:] else writable(factors[0])
            )
        case sp.Add():
            return sp.Add(*map(writable, node.args))
        case sp.Transpose():
            return Transposed(writable(node.arg))
        case sp.Inverse():
            return Inverted(writable(node.arg))
        case sp.Trace():
            return Call(sp.Symbol("tr"), 0, writable(node.arg))
    return node.func(*map(writable, node.args)) if node.args else node
