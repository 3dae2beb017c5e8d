"""What size of data set, and how many trials and draws, would settle a comparison that was too coarse.

A tolerance is an allowance for finite size plus sampling error. The size is raised until the allowance leaves
room, and then the trials until the sampling error fits in that room.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping

from scipy import special

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.study.campaigns.comparison import Comparison, binomial_half_width, student_half_width
from symrep.study.campaigns.simulable import Simulable

_DOUBLINGS = 16
# These shares and chances are choices. They steer the advice, and never a verdict.
_MOST_ALLOWANCE = 0.7  # as a share of the needed tolerance, to leave enough room for sampling error
_MARGIN = 0.9  # aim this far within that room, since the next run measures the scatter anew
_UNDERESTIMATE = 0.1  # the chance that the scatter between data sets is larger than is planned for
_MOST_TRIALS = 10**7
NO_SCALE = "if a result can vanish, give the model a scale for it"


def advice(
    model: Simulable,
    theory: Record,
    comparisons: Mapping[str, Comparison],
    needed: Mapping[str, float],
    trials: int,
) -> str:
    """`needed` is the tolerance that each coarse result must come within."""
    for name in needed:
        if name not in comparisons:
            side = "theory" if theory.get(name) is None else "simulation"
            return f"{name} cannot be compared: the {side} gives it no finite value with a standard error"
    subject = f"too coarse to judge {', '.join(needed)}"
    if not all(needed.values()):
        return f"{subject}: {NO_SCALE}"

    size, growth, allowed = _size(model, theory, comparisons, needed)
    rooms = {name: _MARGIN * (needed[name] - allowed.get(name, 0)) for name in needed}
    for name, room in rooms.items():
        if not room > 0:
            return (
                f"{subject}: no number of trials would settle it, since the model allows {name} a bias of "
                f"{comparisons[name].allowance:.2g} and the whole tolerance must be within {needed[name]:.2g}"
            )
    # A sampled theory may take up half of the room.
    draws = math.ceil(
        max(2 * comparisons[name].theory_half_width / room for name, room in rooms.items()) ** 2
    )
    enough = trials + (not size and draws <= 1)  # something must change
    for name, room in rooms.items():
        comparison = comparisons[name]
        of_theory = comparison.theory_half_width / math.sqrt(max(draws, 1))
        count = _count(comparison, math.sqrt(room**2 - of_theory**2), growth)
        enough = max(
            enough, _rounded_up(count * trials / comparison.trials) if count > comparison.trials else 0
        )
    if enough > _MOST_TRIALS:
        return f"{subject}: it would take over {_MOST_TRIALS:,} trials; {NO_SCALE}"
    changes = [f"{size}={theory[size] * growth}"] if size else []
    changes += [f"{enough} trials", *[f"{draws} times the draws"] * (draws > 1)]
    return f"{subject}: {' and '.join(changes)} should settle it"


def _size(
    model: Simulable, theory: Record, comparisons: Mapping[str, Comparison], needed: Mapping[str, float]
) -> tuple[str | None, int, Mapping[str, float]]:
    """The parameter to raise, if one should be, by what factor, and the allowances that then hold."""

    def share(allowed: Mapping[str, float]) -> float:
        return max(allowed.get(name, 0) / tolerance for name, tolerance in needed.items())

    present = {name: comparisons[name].allowance for name in needed}
    best: tuple[str | None, int, Mapping[str, float]] = (None, 1, present)
    if share(present) > _MOST_ALLOWANCE:
        for size, growth, allowed in _larger(model, theory):
            if share(allowed) <= _MOST_ALLOWANCE:
                return size, growth, allowed
            if 1 - share(allowed) > 2 * max(0, 1 - share(best[2])):  # worth it if the room doubles
                best = size, growth, allowed
    return best


def _larger(model: Simulable, theory: Record) -> Iterator[tuple[str, int, Mapping[str, float]]]:
    """Each size that the model accepts at 2, 4, 8, ... times its value, with the allowances there."""
    point = {name: theory[name] for name in model.parameters if name in theory}
    sizes = model.sizes or [name for name, p in model.parameters.items() if p.simulation and p.whole]
    for growth in (2**power for power in range(1, _DOUBLINGS + 1)):
        for size in (size for size in sizes if size in point):
            larger = {size: theory[size] * growth}
            with contextlib.suppress(InputError):
                model.points(point | larger, simulating=True)
                yield size, growth, model.allowance(theory | larger)


def _count(comparison: Comparison, half_width: float, growth: int) -> float:
    """How many data sets bring the mean's interval within `half_width`, if each is `growth` times as large."""
    # The variance between data sets is itself an estimate, and it falls in proportion to their size.
    freedom = comparison.trials - 1
    inflation = freedom / special.chdtri(freedom, 1 - _UNDERESTIMATE)
    scatter = comparison.error * math.sqrt(comparison.trials * inflation / growth)

    def width(count: int) -> float:
        if comparison.is_binary:  # as if the theory were right, and towards 1/2, where the interval is longer
            return binomial_half_width(round(comparison.theory * count), count, 0.5, comparison.tail)
        return student_half_width(scatter / math.sqrt(count), count, comparison.tail)

    count = comparison.trials
    while count <= _MOST_TRIALS and width(count) > half_width:
        count = math.ceil(1.1 * count)
    return count


def _rounded_up(count: float) -> int:
    """To two digits."""
    unit = 10 ** max(0, math.floor(math.log10(count)) - 1)
    return int(unit * math.ceil(count / unit))
