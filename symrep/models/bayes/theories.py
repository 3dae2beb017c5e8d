"""The kernels of one teacher and one prior, and which of them serves some points."""

import functools
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.compiler.typed_law import TypedLaw
from symrep.models.bayes import solving
from symrep.parameters import Columns
from symrep.theory import Theory

_GAUSSIAN = TypedLaw("Normal(0, S)", "prior", signs={"S": "positive"})  # the usual prior, with no zeros


class Theories:
    def __init__(self, teacher: TypedLaw, prior: TypedLaw) -> None:
        self._teacher, self._prior = teacher, prior
        self._theory = functools.cache(functools.partial(Theory.of, "symrep.models.bayes.energy:system"))
        self._typed = functools.cache(_specialised)
        self.general = self._theory(teacher, prior, False, False)
        # At the 0 of one of these, a curved teacher may be noiseless, and so be another kind of law.
        is_curved = not (teacher.is_additive or teacher.is_binary or teacher.is_count)
        self._may_vanish = [x.name for x in teacher.parameters if is_curved and x.at_least == 0]
        # Once one of these is known to be positive, steps such as -t and t are in a known order.
        self._unsigned = [x.name for x in teacher.parameters if x.allows(-1.0) and not teacher.is_additive]

    def kinds(self, points: Columns) -> list[np.ndarray]:
        """Points that are alike in these columns have the same teacher."""
        return [points[name] > 0 for name in (*self._may_vanish, *self._unsigned)]

    def teacher_at(self, points: Mapping[str, Any]) -> TypedLaw:
        zeros = tuple(name for name in self._may_vanish if not np.any(points[name]))
        positive = tuple(name for name in self._unsigned if np.all(points[name] > 0))
        return self._typed(self._teacher.text, zeros, positive) if zeros or positive else self._teacher

    def at(self, points: Columns, *, follows_edges: bool = False, is_steep: bool = False) -> Theory:
        is_dense = self._prior.is_short_form and (points["sparsity"] == 1).all()
        return self._theory(
            self.teacher_at(points), _GAUSSIAN if is_dense else self._prior, follows_edges, is_steep
        )

    def solve(self, points: Columns) -> dict[str, Any]:
        """Where a label's chance rises too steeply for fixed rules, adaptive ones take over."""
        table = solving.solve(self.at(points), points)
        left = [row for row, status in enumerate(table["status"]) if status != "ok"]
        if left and self._teacher.is_binary:
            again = solving.solve(
                self.at(points, is_steep=True), {name: x[left] for name, x in points.items()}
            )
            for name, column in again.items():
                for row, value in zip(left, column, strict=True):
                    table[name][row] = value
        return table

    def rough_solutions(self, points: Columns) -> Columns | None:
        return solving.rough_solutions(self.at(points, is_steep=self._is_steep(points)), points)

    def with_edges(self, points: Columns) -> Theory:
        return self.at(points, follows_edges=True, is_steep=self._is_steep(points))

    def _is_steep(self, points: Columns) -> bool:
        return self._teacher.is_binary and solving.rough_solutions(self.at(points), points) is None


def _specialised(text: str, zeros: tuple[str, ...], positive: tuple[str, ...]) -> TypedLaw:
    for name in zeros:
        text = re.sub(rf"\b{name}\b", "0", text)
    return TypedLaw(text, "teacher", "h", dict.fromkeys(positive, "positive"))
