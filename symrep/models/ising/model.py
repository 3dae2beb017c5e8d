"""The Ising model as users meet it: its options, its checks, and which theory answers."""

import copy
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.export.screening import Screen
from symrep.models.ising.allowance import allowance, scales
from symrep.models.ising.graphs import bethe, families
from symrep.models.ising.graphs.files import read_graph
from symrep.models.ising.losses import CORNER, LOSSES, check_loss, margin_loss, screen
from symrep.parameters import Columns, Parameter, Record, distinct_points, size
from symrep.study.family import Family
from symrep.study.options import Option
from symrep.study.solve import Settings
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.models.ising.finite.prediction import NodewiseTheory
    from symrep.presentation.derivation import Step
    from symrep.symbolic.system import System

THEORIES = ("finite", "paper", "asymptotic")
SIGNS = ("random", "uniform")
_FAMILIES = ("regular", "grid")
_ON_GRID = {
    "a grid has d=4": "d == 4",
    "on a grid N must be a square of at least 9": "N >= 9 and np.floor(np.sqrt(N)) ** 2 == N",
}

_RECOVERY = {
    "precision": "mean share of a node's selected spins that are its neighbours (1 if it selects none)",
    "recall": "mean share of a node's neighbours that it selects",
    "rss": "squared error of a node's couplings, summed",
    "exact": "chance that one neighbourhood is recovered exactly",
    "graph_exact": "chance that every neighbourhood is recovered exactly",
}
_ORDER = {
    "J": "mean estimate of a true coupling",
    "chi": "susceptibility of the margin to its own sample",
    "Q": "variance that false couplings add to the margin",
    "E": "conjugate of Q",
    "F": "conjugate of chi",
    "R": "sum of squares of the false couplings",
    "eta": "susceptibility of a false coupling",
    "K": "conjugate of R",
    "H": "conjugate of eta",
    "fpr": "false-positive rate",
    "log_fpr": "its natural logarithm",
    "c0": "sample complexity: a node's false positives vanish as N grows if M > c0 log N",
}
_FIELD = {"field": "the fitted field, with a prevalence"}
_NOT_ALIKE = (
    "with fields or a prevalence, the asymptotic equations need a node's neighbours to be alike: the regular graph "
    "(d >= 2) or the grid, with uniform signs. The finite theory takes any graph and signs"
)
_BALANCED = "The spins are taken as balanced. If they are not, give a prevalence, or a graph with fields."


def _graph(given: Any) -> str | families.Graph:
    is_ready = isinstance(given, families.Graph) or (isinstance(given, str) and given in _FAMILIES)
    return given if is_ready else read_graph(given)


class Ising(Family):
    """Recovering an Ising model's graph by l1-penalised regression of each spin on all the others.

    A node minimises  mean over M samples of loss(y) + lam |J|_1,  where y = s0 J.s is the margin.
    Given a `prevalence`, or a graph whose nodes have a `field`, the margin is s0 (h + J.s), with h unpenalised.

    Args:
        loss: quadratic, logistic, screening, or a convex formula in y.
        theory: "asymptotic" is the equations of state of Meng, Obuchi and Kabashima, "paper" adds their
            finite-size procedure, and "finite" corrects that to predict a simulation.
        graph: "regular" (random, of degree d), "grid" (periodic), a networkx graph or an edge-list file. An
            edge's weight is its coupling, and an edge without one has +-K0.
        signs: whether the couplings +-K0 have "random" signs or are all positive ("uniform").
        by_node: on a given graph, report on each node instead of on their average.
    """

    loss = Option(
        f"{', '.join(LOSSES)}, or a convex formula in the margin y (default: quadratic)",
        "quadratic",
        read=margin_loss,
    )
    level = Option(
        "corrected for finite size (default), as in the paper, or its large-N limit",
        "finite",
        choices=THEORIES,
        name="theory",
    )
    graph = Option(
        "regular (default), grid, or an edge-list file, which then sets N and d", "regular", read=_graph
    )
    signs = Option("of the couplings +-K0 (default: random)", "random", choices=SIGNS)
    by_node = Option("with an edge-list file, give a row for each node", False)

    reserved = tuple(_RECOVERY)
    plotted = ("precision", "recall", "rss")
    sizes = ("M", "N")

    sought: str | None = None  # the result that a search follows
    is_stated_in_fields = False  # true of the model that `derive` prints for a prevalence

    @staticmethod
    def system(loss: Formula, has_own_graph: bool, is_stated_in_fields: bool) -> "System":
        from symrep.models.ising import complexity, energy

        if is_stated_in_fields:
            return energy.system(loss, has_own_graph, has_fields=True)
        return complexity.with_complexity(loss, tabulated=has_own_graph)

    @property
    def has_own_graph(self) -> bool:
        return not isinstance(self.graph, str)

    def has_fields(self, names: Collection[str]) -> bool:
        """At a point that has these parameters."""
        return "prevalence" in names or (self.has_own_graph and self.graph.fields is not None)

    @property
    def origin(self) -> dict[str, Any]:
        return super().origin | ({"fields": self.graph.fields} if self.has_fields(()) else {})

    def remarks(self, record: Record) -> Sequence[str]:
        return [] if self.has_fields(record) else [_BALANCED]

    @functools.cached_property
    def reports(self) -> dict[str, str]:
        results = _ORDER | _FIELD if self.level == "asymptotic" else _RECOVERY | _ORDER
        takes_d = any(parameter.name == "d" for parameter in self.takes)
        return results if takes_d else {"d": "degree"} | results

    @functools.cached_property
    def headline(self) -> tuple[str, ...]:
        return ("J",) if self.level == "asymptotic" else ("precision", "recall", "rss")

    def check_options(self) -> None:
        if self.by_node and not self.has_own_graph:
            raise InputError(
                f"all nodes of the {self.graph} graph are alike: by-node results need a graph of your own"
            )

    @functools.cached_property
    def takes(self) -> list[Parameter]:
        N = Parameter("N", "number of spins", at_least=2, whole=True, typical=200)
        d = Parameter("d", "degree", at_least=1, whole=True, typical=3)
        K0 = Parameter("K0", "size of the couplings", above=0, typical=0.2)
        M = Parameter("M", "number of samples", at_least=1, whole=True, typical=400)
        lam = Parameter("lam", "weight of the l1 penalty", above=0, typical=0.15)
        meaning = "chance that a spin is +1, through fields; the fit then has an unpenalised field"
        prevalence = Parameter(
            "prevalence", meaning, at_least=1e-4, at_most=1 - 1e-4, optional=True, typical=0.3
        )
        if not self.has_own_graph:
            return [N, M, d if self.graph == "regular" else replace(d, default=4), K0, lam, prevalence]
        degrees, labels = self.graph.degrees, tuple(map(str, self.graph.nodes))
        if_regular = [] if np.ptp(degrees) else [replace(d, default=int(degrees[0]))]
        N, K0 = replace(N, default=self.graph.size), replace(K0, optional=not self.graph.needs_K0)
        node = Parameter(
            "node", "the node to report on", at_least=0, whole=True, optional=True, labels=labels
        )
        return [N, M, *if_regular, K0, lam, prevalence, node]

    def check_points(self, points: Columns) -> None:
        for values in distinct_points(points, self.loss.parameters):
            check_loss(self.loss, values)
        for point in distinct_points(
            points, [name for name in ("N", "d", "K0", "prevalence") if name in points]
        ):
            self._check_graph(point)

    def _check_graph(self, point: Mapping[str, float]) -> None:
        N, d = int(point["N"]), int(point.get("d", 0))
        for name in ("N", "d"):
            fixed = self.parameters[name].default if name in point else None
            if fixed is not None and point[name] != fixed:
                raise InputError(f"this graph has {name}={fixed:g}, not {point[name]:g}: leave {name} out")
        if self.graph == "grid":
            families.grid_side(N)
        families.check_degree(N, d)
        graph, K0 = self.graph if self.has_own_graph else d, point.get("K0", 0.0)
        if self.has_fields(point):
            bethe.check_stable(graph, K0, self.signs, point.get("prevalence"))
        else:
            families.check_paramagnetic(graph, K0, self.signs)

    def _check_theory_in_fields(self, points: Columns) -> None:
        if self.level == "paper":
            raise InputError(
                "the paper's procedure has no fields, and so no prevalence: use the finite theory"
            )
        if self.level == "asymptotic" and (points.get("prevalence", np.zeros(1)) != 0.5).any():
            self._check_alike()
        if self.level == "asymptotic" and (self.has_own_graph or points["d"].min() < 2):
            raise InputError(_NOT_ALIKE)
        if any(self.loss.traits(values).corners for values in distinct_points(points, self.loss.parameters)):
            raise InputError(
                "with fields or a prevalence, the theory takes no loss with a corner, on which the fitted field "
                "comes to rest: round the corner, as Max(0, 1 - y)**2 rounds the hinge's"
            )

    def _check_alike(self) -> None:
        if self.has_own_graph or self.signs != "uniform":
            raise InputError(_NOT_ALIKE)

    def stated_at(self, values: Mapping[str, Any]) -> "Ising":
        if not self.has_fields([name for name, given in values.items() if given is not None]):
            return self
        self._check_alike()
        return self._in_fields

    @functools.cached_property
    def _in_fields(self) -> "Ising":
        stated = copy.copy(self)
        stated.is_stated_in_fields = True
        return stated

    def check_exportable(self, values: Mapping[str, Any]) -> None:
        if values.get("prevalence") is not None:
            raise InputError("an exported solver takes the spins as balanced: use solve for a prevalence")

    def expand(self, points: Columns) -> Columns:
        if not self.by_node or "node" in points:
            return points
        nodes = np.tile(np.arange(self.graph.size, dtype=float), size(points))
        return {name: np.repeat(column, self.graph.size) for name, column in points.items()} | {"node": nodes}

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        if theory := self.branching(points):
            table = theory.solve(points, start=settings.start)
        else:
            table = self._nodewise.predict(points, settings)
        for index, status in enumerate(table["status"] if self.loss.is_kinked else ()):
            if status != "ok" and self.loss.traits({name: x[index] for name, x in points.items()}).corners:
                table["status"][index] = CORNER
        return table

    def for_search(self, result: str) -> "Ising":
        searched = copy.copy(self)
        searched.sought = result
        return searched

    def is_convex(self, points: Columns) -> bool:
        return True

    def branching(self, points: Columns) -> Theory | None:
        if self.has_fields(points):
            self._check_theory_in_fields(points)
            return self._in_fields.theory if self.level == "asymptotic" else None
        is_one_system = self.level == "asymptotic" and not self.has_own_graph and points["d"].min() > 1
        return self.theory if is_one_system else None

    @functools.cached_property
    def _nodewise(self) -> "NodewiseTheory":
        from symrep.models.ising.finite.prediction import NodewiseTheory

        theories = _asymptotic_theories(self.loss)
        return NodewiseTheory(
            self.loss, theories, self.level, self.graph, self.signs, list(self.results), self.sought
        )

    def measure(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        from symrep.models.ising import simulation
        from symrep.models.ising.graphs.prevalence import with_prevalence

        if self.has_own_graph:
            graph = self.graph
        elif self.graph == "grid":
            graph = families.grid_graph(point["N"])
        else:
            graph = families.regular_graph(point["N"], point["d"], rng)
        coupled = graph.with_couplings(point.get("K0", 0.0), self.signs, rng)
        if "prevalence" in point:
            coupled = with_prevalence(coupled, point["prevalence"], rng)
        return simulation.trial(coupled, point["M"], self.loss, point, point["lam"], rng)

    def memory(self, point: Record) -> float:
        from symrep.models.ising.simulation import memory

        if self.graph == "regular":
            families.check_regular(point["N"], point["d"])
        return memory(point["N"], point["M"])

    def allowance(self, record: Record) -> Mapping[str, float]:
        has_corner = bool(self.loss.traits(record).corners)
        return allowance(self.level, record, has_corner=has_corner, has_fields=self.has_fields(record))

    def scales(self, record: Record) -> Mapping[str, float]:
        return scales(record)

    def may_be_binary(self, result: str) -> bool:
        return self.by_node or result == "graph_exact"

    def screen(self) -> Screen:
        if self.has_own_graph:
            raise InputError(
                "a graph of your own has equations for each node, over a spectrum that is sampled unless it is a "
                "forest: export the regular graph's solver"
            )
        if not self.loss.parameters:
            check_loss(self.loss, {})
        factor = "tanh(K0) ** 2" if self.signs == "random" else "tanh(K0)"
        premises = {
            "this solver needs 2 <= d < N": "2 <= d < N",
            "K0 is beyond the paramagnetic phase": f"d == 2 or (d - 1) * {factor} < 1",
        } | (_ON_GRID if self.graph == "grid" else {})
        return screen(self.theory, self.loss)._replace(premises=premises)

    def steps(self) -> Sequence["Step"]:
        from symrep.models.ising.steps import steps

        return steps(self.loss, self.is_stated_in_fields)


def _asymptotic_theories(loss: Formula) -> dict[bool, Theory]:
    """By whether the spectrum is a table, as it is for a given graph, and for the regular one at d = 1."""
    return {tabulated: Theory.of(Ising.system, loss, tabulated, False) for tabulated in (False, True)}


def shipped() -> dict[str, Any]:
    """What `generated/ising/` holds, by name."""
    from symrep.models.ising.finite.kernels import BULK_IN_FIELDS, BULK_THEORIES, CORRECTIONS

    items: dict[str, Any] = {f"finite/{name}": kernel for name, kernel in CORRECTIONS.items()}
    items["finite/bulk_fields"] = BULK_IN_FIELDS
    for tabulated, spectrum in ((False, "tree"), (True, "spectrum")):
        items[f"finite/bulk_{spectrum}"] = BULK_THEORIES[tabulated]
        for name in LOSSES:
            items[f"formulas/{name}"] = loss = margin_loss(name)
            items[f"{name}_{spectrum}"] = _asymptotic_theories(loss)[tabulated]
    return items
