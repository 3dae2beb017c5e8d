"""Timing a case beside its baseline."""

import time
from collections.abc import Callable
from dataclasses import dataclass

# A side is repeated until it has run this long, and its fastest run counts.
PATIENCE = 1.5


@dataclass(frozen=True)
class Case:
    """The target, if any, is a `speedup` over the baseline or a time in `seconds`. `slow` cases run with --all."""

    name: str
    ours: Callable[[], object]
    baseline: Callable[[], object] | None = None
    baseline_name: str = ""
    speedup: float | None = None
    seconds: float | None = None
    slow: bool = False
    times_itself: bool = False  # the baseline runs in another program, and returns its fastest time


def fastest(run: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < PATIENCE or (len(times) < 3 and sum(times) < 10 * PATIENCE):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def measure(case: Case) -> tuple[list[str], bool]:
    """A row of the report, and whether the target is met."""
    ours = fastest(case.ours)
    theirs = case.baseline and (case.baseline() if case.times_itself else fastest(case.baseline))
    ratio = theirs / ours if theirs else 0.0
    is_met = ratio >= (case.speedup or 0) and ours <= (case.seconds or ours)
    targets = [f"{case.speedup:.3g}x"] if case.speedup else []
    targets += [duration(case.seconds)] if case.seconds else []
    beside = [case.baseline_name, duration(theirs), f"{ratio:.3g}x"] if theirs else ["", "", ""]
    return [
        case.name,
        duration(ours),
        *beside,
        ", ".join(targets) + ("" if is_met else " **missed**"),
    ], is_met
