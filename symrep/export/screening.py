"""A model's own conditions for an answer, in a form that an exported solver can carry."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from symrep.compiler.kernels import RowKernel
from symrep.numeric.shape import SHAPE_SIZE
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.compiler.formula import Formula

# Each entry is a number, or the name of the parameter whose value it takes.
Vector = list[float | str]


class Probe(NamedTuple):
    """A row kernel, and how finely to take any averages in it."""

    kernel: RowKernel
    level: int = 2


class Screen(NamedTuple):
    """The theory that an exported solver solves, and how it refuses the points that the library refuses.

    `premises` maps the message of a refusal to the condition that avoids it: trusted Python text in the names of
    parameters or results.

    Checks that take more than a line are `steps`: functions in the runtime's subset of Python that check and solve
    the last of `points`, in place of `solve_points`. Each returns 0 or a key of `refusals`, and the last one's answer
    counts. Its arguments go by name: `s`, `points`, `tolerance` and `answers` as for `solve_points`, the `code` of the
    step before, or one of `arguments`, where a probe arrives as `Rows` bound to the point. `bad_input` lists the
    refusals that are the user's fault.

    `results` are those to report, if not the theory's own. `complete` fills in any that the theory lacks, in its
    argument `results`, and `prepare` runs before all else. These two also run where mpmath only refines a solution.
    `left_out` gives the value that stands for each optional parameter, and `digits` is what mpmath gives by default.
    """

    theory: Theory
    steps: Sequence[Callable[..., int]] = ()
    arguments: Mapping[str, Probe | Vector] = {}
    refusals: Mapping[int, str] = {}
    bad_input: Collection[int] = ()
    premises: Mapping[str, str] = {}
    results: Sequence[str] = ()
    prepare: Callable[..., None] | None = None
    complete: Callable[..., None] | None = None
    left_out: Mapping[str, float] = {}
    digits: int = 30
    of_other_solutions: Collection[str] = ()

    @property
    def precise(self) -> Screen:
        """For mpmath, which refines one solution, and so leaves out the results that are `of_other_solutions`."""
        return self._replace(results=[name for name in self.results if name not in self.of_other_solutions])

    @property
    def reported(self) -> list[str]:
        return [*(self.results or self.theory.results), "residual", "error"]


def shape_arguments(role: str, formula: Formula) -> dict[str, Probe | Vector]:
    """What `shape.describe` needs: ROLE_jet, ROLE_features, and room for the shape under ROLE itself."""
    jet, features = formula.shape_kernels
    return {f"{role}_jet": Probe(jet), f"{role}_features": Probe(features), role: [0.0] * SHAPE_SIZE}
