"""The spin models' options, parameters and results."""

from __future__ import annotations

import functools
import math
import string
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from symrep.errors import InputError
from symrep.models.spins.terms import Hamiltonian, TermOption
from symrep.parameters import Columns, Parameter, Record, as_number, distinct_points, refuse_collisions
from symrep.study.options import Option
from symrep.study.replicated.model import BETA, MOST_STEPS, Replicated
from symrep.study.replicated.symmetric import NO_ROOT
from symrep.study.solve import Settings
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.export.screening import Screen
    from symrep.presentation.derivation import Step

ALPHA = Parameter("alpha", "the number of patterns for each spin", above=0, typical=0.3)
SIZE = Parameter("N", "the number of spins", at_least=2, whole=True, simulation=True)
RESULTS = {
    "m": "the magnetisation",
    "energy": "the mean energy of one spin",
    "entropy": "that of one spin: log 2 for free Ising spins, and 0 on a free sphere",
    "stability": "at most 1 where no further step of symmetry breaking sets in",
}
# What the action and its derivation call their own.
_SYMBOLS = {"u", "s", "n", "mh", "chi", "beta", "alpha", "N"}
_SYMBOLS |= {
    f"{name}{level}" for name in ("q", "qh", "z", "w") for level in ("", "_own", *range(MOST_STEPS + 2))
}
_SYMBOLS |= {f"{name}{level}" for name in "xy" for level in range(1, MOST_STEPS + 2)}


class Spins(Replicated):
    """N spins s, under any sum of Gaussian couplings, random patterns, a signal and a site term.

    The energy is H_J(s) + sum over alpha N patterns of patterns(x.s/sqrt(N)) + N signal(m) + sum_i site(s_i).

    Args:
        rsb: the steps of replica symmetry breaking. Without it, `solve` refuses an unstable symmetric solution.
        spins: "ising" or "spherical".
        couplings: the covariance of H_J over N, in the overlap q. "q**2/2" is Sherrington and Kirkpatrick's model.
        patterns: the energy of one pattern, in its field u. A branch that is `oo` is a hard constraint.
        signal: an energy for each spin, in the magnetisation m.
        site: the energy of one spin, in its value s.
    """

    kind = Option(
        "each spin is +-1, or all lie on a sphere", "ising", choices=("ising", "spherical"), name="spins"
    )
    couplings = TermOption(
        "the covariance of the Gaussian couplings' energy, in the overlap q, such as q**2/2", "q"
    )
    patterns = TermOption("the energy of a random pattern, in its field u; oo is a hard constraint", "u")
    signal = TermOption("an energy for each spin, in the magnetisation m, such as -m**2/2", "m")
    site = TermOption("the energy of one spin, in its value s, such as -h*s", "s")
    headline = ("energy",)

    @functools.cached_property
    def hamiltonian(self) -> Hamiltonian:
        return Hamiltonian(self.kind == "spherical", self.couplings, self.patterns, self.signal, self.site)

    @property
    def recipe(self) -> tuple[str, tuple[Hamiltonian]]:
        return "symrep.models.spins.action:action", (self.hamiltonian,)

    @functools.cached_property
    def _of_formulas(self) -> dict[str, Parameter]:
        found: dict[str, Parameter] = {}
        for term in self.hamiltonian.terms:
            refuse_collisions(
                term.facts["parameters"], {*_SYMBOLS, *self.reports}, f"the {term.role} {term.text}"
            )
            found |= {
                name: Parameter(name, f"a parameter of the {term.role}") for name in term.facts["parameters"]
            }
        return found

    @functools.cached_property
    def takes(self) -> list[Parameter]:
        return [BETA, *[ALPHA] * bool(self.patterns), *self._of_formulas.values(), SIZE]

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        levels = [str(k) for k in range(self.rsb + 1)] if self.rsb else [""]
        conjugates = {f"qh{k}": f"the conjugate of q{k}: the variance of a spin's field" for k in levels}
        conjugates["mh"] = (
            "the conjugate of m: the mean of that field. At beta=inf these are over beta**2 and beta"
        )
        others = RESULTS | self.cold_reports | (conjugates if self.kind == "ising" else {})
        if not self.rsb:
            return {"q": "the overlap of two configurations"} | others
        overlaps = {
            f"q{k}": f"the overlap of two configurations that part at level {k}" for k in range(self.rsb)
        }
        overlaps[f"q{self.rsb}"] = "the overlap within one state"
        blocks = {f"x{k}": f"the chance of an overlap below q{k}" for k in range(1, self.rsb + 1)}
        return overlaps | blocks | others

    @functools.cached_property
    def plotted(self) -> list[str]:
        overlaps = [name for name in self.reports if name.rstrip(string.digits) in ("q", "x")]
        return [*overlaps, *["m"] * bool(self.signal or self.site), "energy", "entropy"]

    def check_points(self, points: Columns) -> None:
        self._check_terms()
        for point in distinct_points(points, list(self._of_formulas)):
            self._check_formulas(*point.items())

    def _check_terms(self) -> None:
        if not self.hamiltonian.terms:
            raise InputError(
                "spins needs a Hamiltonian: give --couplings, --patterns, --signal or --site, as in --couplings q**2/2"
            )

    @functools.cached_property
    def _check_formulas(self) -> Any:
        return functools.lru_cache(maxsize=256)(lambda *point: self.hamiltonian.check(dict(point)))

    @property
    def _is_only_hard(self) -> bool:
        """If so, the temperature plays no part."""
        return self.hamiltonian.terms == [self.patterns] and self.patterns.facts["is_only_hard"]

    def is_cold(self, points: Mapping[str, Any]) -> Any:
        return super().is_cold(points) & (not self._is_only_hard)

    def has_one_state(self, points: Columns) -> bool:
        # Latala's and Guerra's argument: the equation for q is concave if the couplings are at most quadratic.
        is_quadratic = (self.couplings.facts["degree"] or 3 * bool(self.couplings)) <= 2
        return self.kind == "ising" and is_quadratic and not (self.patterns or self.signal)

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        if self._is_only_hard and (is_infinite := np.isinf(points["beta"])).any():
            table = self.predict(points | {"beta": np.where(is_infinite, 1.0, points["beta"])}, settings)
            return table | {"free_energy": np.where(is_infinite, table["energy"], table["free_energy"])}
        table = super().predict(points, settings)
        table["status"] = [
            x if x == "ok" else self._explained(x, points, row) for row, x in enumerate(table["status"])
        ]
        return table

    def edge_solution(self, point: Mapping[str, float]) -> Record | None:
        if self.kind != "ising" or not self.patterns.facts["jumps"]:
            return None
        from symrep.models.spins.frozen import frozen

        def symmetric(beta: float) -> Record:
            columns = {name: np.array([x]) for name, x in {**point, "beta": beta}.items()}
            return {
                name: x[0] for name, x in self._symmetric_model.predict(columns, Settings.checked()).items()
            }

        return frozen(symmetric, point["beta"], self.rsb)

    @functools.cached_property
    def _symmetric_model(self) -> Spins:
        return self.with_options(rsb=0)

    def _explained(self, status: str, points: Columns, row: int) -> str:
        """With what is known of its likely cause."""
        is_cold = self.is_cold({"beta": points["beta"][row]})
        if status.startswith("refused: a Minimum"):
            return (
                "refused: at beta=inf the patterns' energy must leave each field one local minimum, as a convex "
                "one does"
            )
        if self.patterns.facts["is_hard"] and (
            status.startswith(("no solution", "not resolved")) or "negative entropy" in status
        ):
            return f"{status}. That is so at and beyond the capacity, where no configuration meets every constraint"
        if is_cold and self.patterns and status == NO_ROOT:
            return f"{status}. That is so where every pattern can have its least energy: give beta a finite value"
        if "entropy cannot be computed" in status and not is_cold:
            return f"{status}, as at a very low temperature: beta=inf gives the limit"
        return status

    def branching(self, points: Columns) -> Theory | None:
        return None if self._is_only_hard and np.isinf(points["beta"]).any() else super().branching(points)

    def stated_at(self, values: Mapping[str, Any]) -> Self:
        self._check_terms()
        return super().stated_at(values)

    def screen(self) -> Screen:
        self._check_terms()
        return super().screen()

    def steps(self) -> Sequence[Step]:
        from symrep.models.spins.steps import steps

        return [*steps(self.hamiltonian), *super().steps()]

    # The simulation.

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.spins import simulation

        measured = simulation.trial(self.hamiltonian, point, rng)
        return {name: value for name, value in measured.items() if name in self.results}

    def memory(self, point: Record) -> float:
        from symrep.models.spins import simulation

        simulation.check(self.hamiltonian, point | {"beta": as_number(point["beta"]) or math.inf})
        return simulation.memory(self.hamiltonian, point)

    def counts(self, point: Record) -> list[float]:
        return [point["alpha"] * point["N"]] if self.patterns else []

    def may_be_binary(self, result: str) -> bool:
        return False

    def allowance(self, record: Record) -> Mapping[str, float]:
        """The energy is off by about 1/N, magnified near an instability, and by N**(-2/3) in a glass.

        The constants were set from simulations. The sizes of m and q are far more biased, and are only shown.
        """
        count, signal = record["N"], self.signal.evaluate(record, np.linspace(-0.9, 0.9, 19))
        margin = 0.0 if record.get("x1", 1) < 1 else 1 - (record["stability"] or 0.0)
        share = min(2.5 / (count * max(margin, 1e-9)), 1.4 * count ** (-2 / 3))
        of_patterns = self.patterns.evaluate(record, np.linspace(-2, 2, 9)).std() * record.get("alpha", 0.0)
        if self.patterns:  # their number is rounded
            share += abs(round(record["alpha"] * count) / (record["alpha"] * count) - 1)
        size = max(abs(record["energy"]), of_patterns / 2)
        return {"energy": share * size + 5 * np.ptp(signal) / count, "m": math.inf, "q": math.inf}

    def scales(self, record: Record) -> Mapping[str, float]:
        return {"energy": 0.1}
