"""How to run a campaign."""

import os
from typing import Any, NamedTuple, Self

from symrep.errors import InputError
from symrep.parameters import Parameter, one_number, whole_number

TRIALS = 100
PILOT_TRIALS = 40  # with a resolution, at each size
BUDGET = 300.0  # seconds of one core, for each point


class Plan(NamedTuple):
    """With a `resolution`, `trials` is the least at each size."""

    trials: int
    seed: int
    jobs: int | None
    scheduler: Any
    output: str | os.PathLike[str] | None
    resolution: float | None
    budget: float

    @classmethod
    def checked(
        cls,
        trials: Any,
        seed: Any,
        jobs: Any,
        scheduler: Any,
        output: str | os.PathLike[str] | None,
        resolution: Any = None,
        budget: Any = None,
    ) -> Self:
        """From a user's values, with None for the defaults."""
        count = TRIALS if trials is None else whole_number("trials", trials, 1)
        if resolution is not None:
            resolution = one_number(Parameter("resolution", above=0, below=1), resolution)
            count = PILOT_TRIALS if trials is None else max(count, PILOT_TRIALS)
        elif budget is not None:
            raise InputError("a budget limits the work for a resolution: give one, or leave the budget out")
        return cls(
            count,
            whole_number("seed", seed, 0),
            None if jobs is None else whole_number("jobs", jobs, 1),
            scheduler,
            output,
            resolution,
            BUDGET if budget is None else one_number(Parameter("budget", above=0), budget),
        )
