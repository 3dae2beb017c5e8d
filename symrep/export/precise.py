"""The runtime's source, edited to run at any precision on the numbers and arrays of `mpmath.template`."""

import ast
import math
import re
from collections.abc import Iterator

from symrep.export.definitions import TopLevel, names_in

# The runtime's literals up to this size are thresholds of rounding or underflow. Larger ones steer the iteration.
_THRESHOLD = 1e-9
# Constants that grow with `scale`, the working precision over that of a float, or with the digits asked for.
_GROWTH = {
    "NEAREST": "*= scale",
    "REACH": "*= sqrt(scale)",
    "FARTHEST_KINK": "*= sqrt(scale)",
    "DEPTH": "+= log(scale)",
    "EXTRA_PRECISION": "+= extra_digits * log(10)",
}


def precise_constants(definition: TopLevel) -> str:
    growth = {name: _GROWTH.get(definition.former_names.get(name, name)) for name in definition.names}
    return "\n".join([precise(definition), *(f"{name} {how}" for name, how in growth.items() if how)])


def precise(definition: TopLevel) -> str:
    """Real literals are read at the working precision, and functions are the template's."""
    lines = [line.encode() for line in definition.text.split("\n")]
    edits = sorted(_edits(definition), key=lambda edit: edit[:3], reverse=True)
    for row, start, end, new in edits:
        lines[row - 1] = lines[row - 1][:start] + new.encode() + lines[row - 1][end:]
    text = b"\n".join(lines).decode().replace("np.ndarray", "list")
    text = re.sub(r"\[np\.uint64\(([^][]*)\)\]", r"[\1]", text)
    if shadowed := set(re.findall(r"\b(?:math|np)\.(\w+)", text)) & set(names_in(definition.node, ast.Store)):
        raise NotImplementedError(
            f"{definition.names[0]} has a variable named like the function {shadowed.pop()}"
        )
    return re.sub(r"\b(?:math|np)\.", "", text)


_Edit = tuple[int, int, int, str]  # a line, the columns to replace, and their new text


def _edits(definition: TopLevel) -> Iterator[_Edit]:
    for node in ast.walk(definition.node):
        match node:
            case ast.Constant(value=float() as number):
                literal = str(ast.get_source_segment(definition.text, node)).removesuffix(".0")
                is_threshold = definition.source.module and 0 < number <= _THRESHOLD
                yield _replaced(
                    node, f"small({round(-math.log10(number))})" if is_threshold else f'R("{literal}")'
                )
            case ast.Call(func=ast.Name(id="float") as function):
                yield _replaced(function, "Real")
            # A quotient of two whole numbers would be a float.
            case ast.BinOp(op=ast.Div(), left=left, right=right) if not (_is_real(left) or _is_real(right)):
                yield from _wrapped(right, "Real")
            case ast.AugAssign(op=ast.Div(), value=divisor) if not _is_real(divisor):
                yield from _wrapped(divisor, "Real")
            case ast.Subscript(value=array, slice=ast.Slice()):
                yield from _wrapped(array, "Views")


def _is_real(node: ast.expr) -> bool:
    """True if a real literal is a term or a factor of it."""
    if isinstance(node, ast.BinOp):
        return _is_real(node.left) or _is_real(node.right)
    return (
        _is_real(node.operand)
        if isinstance(node, ast.UnaryOp)
        else isinstance(getattr(node, "value", 0), float)
    )


def _replaced(node: ast.expr, text: str) -> _Edit:
    return node.lineno, node.col_offset, node.end_col_offset or 0, text


def _wrapped(node: ast.expr, function: str) -> Iterator[_Edit]:
    yield node.lineno, node.col_offset, node.col_offset, f"{function}("
    yield node.end_lineno or 0, node.end_col_offset or 0, node.end_col_offset or 0, ")"
