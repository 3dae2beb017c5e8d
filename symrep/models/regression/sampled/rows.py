"""What a model supplies to the sampled theory."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from symrep.models.regression.sampled.local_model import Conjugates
from symrep.parameters import Columns
from symrep.theory import Theory

_TOLERANCE = 1e-6  # far below any sampling error, and looser than usual since q - m**2/S**2 cancels


class RowEquations(NamedTuple):
    """`theory` has the rows' equations, with the local model for the coefficients'.

    `names` are those there of the gain, the stiffness and the noise, of which the last has the sign `noise_sign`.
    `results` joins the points, the driver's columns and the sample's.
    """

    theory: Theory
    names: tuple[str, str, str]
    noise_sign: int
    results: Callable[[Columns, dict[str, Any], Columns], Columns]
    needs_response_ratio: bool = False

    def solve(self, points: Mapping[str, Any], near: Mapping[str, Any], start: Conjugates) -> dict[str, Any]:
        """Any unknown other than the conjugates, such as an intercept, starts from the solution `near`."""
        values = {name: float(near[name][0]) for name in self.theory.iterated}
        values |= zip(self.names, start._replace(noise=self.noise_sign * start.noise), strict=True)
        return self.theory.solve(points, start=values, tolerance=_TOLERANCE)

    def conjugates(self, solved: Mapping[str, Any]) -> Conjugates:
        gain, stiffness, noise = (solved[name] for name in self.names)
        return Conjugates(gain, stiffness, self.noise_sign * noise)
