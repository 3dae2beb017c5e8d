"""One result in theory beside its mean in simulation, and how far apart chance and finite size may put them."""

import math
from typing import NamedTuple

from scipy import special

_ROUNDING = 1e-8
_FEW_EVENTS = 30  # a convention: with fewer in all the trials, their scatter is no guide to the error


class Comparison(NamedTuple):
    theory: float
    theory_error: float  # a standard error, if the theory is sampled
    mean: float
    error: float  # the mean's standard error
    trials: int  # that gave the result a value
    may_be_binary: bool
    allowance: float  # for the bias of a finite size
    tail: float  # the chance of a false alarm on each side
    outcomes: float = 0  # in one trial, if the result is a share of several

    @property
    def tolerance(self) -> float:
        return (
            self.allowance
            + math.hypot(self.mean_half_width, self.theory_half_width)
            + _ROUNDING * abs(self.theory)
        )

    @property
    def theory_half_width(self) -> float:
        """The half-width of the confidence interval of a sampled theory."""
        return float(-special.ndtri(self.tail) * self.theory_error)

    @property
    def mean_half_width(self) -> float:
        """The half-width of the mean's confidence interval."""
        if self.is_binary:
            return binomial_half_width(round(self.mean * self.trials), self.trials, self.theory, self.tail)
        usual, count = student_half_width(self.error, self.trials, self.tail), self.outcomes * self.trials
        if 0 < count * min(self.theory, 1 - self.theory) < _FEW_EVENTS and 0 <= self.mean <= 1:
            return max(usual, binomial_half_width(self.mean * count, count, self.theory, self.tail))
        return usual

    @property
    def is_binary(self) -> bool:
        """Whether the theory is a chance, and outcomes of 0 and 1 have this mean and standard error."""
        hits, variance = self.mean * self.trials, self.error * self.error * (self.trials - 1)
        return (
            self.may_be_binary
            and 0 <= self.theory <= 1
            and math.isclose(variance, self.mean * (1 - self.mean))
            and math.isclose(hits, round(hits))
        )


def student_half_width(error: float, count: int, tail: float) -> float:
    return float(-special.stdtrit(count - 1, tail) * error)


def binomial_half_width(hits: float, count: float, theory: float, tail: float) -> float:
    """How far Clopper and Pearson's interval extends on the theory's side. Sound if all trials agree."""
    if theory < hits / count:
        return float(hits / count - special.betaincinv(hits, count - hits + 1, tail))
    return float(special.betaincinv(hits + 1, count - hits, 1 - tail) - hits / count) if hits < count else 0.0
