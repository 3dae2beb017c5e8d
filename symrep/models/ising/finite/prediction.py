"""Each point's results: describe the graph, draw in batches until the errors are small, and average over nodes."""

import functools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.models.ising.finite import collapse, graph_recovery
from symrep.models.ising.finite.batch import SAMPLED, draw_batch
from symrep.models.ising.finite.draws import Problem
from symrep.models.ising.finite.expected_loss import MOST_ENUMERATED
from symrep.models.ising.finite.graph_statistics import (
    FEWEST_REPETITIONS,
    Disorder,
    GraphStatistics,
    has_weak_loops,
    papers_regular,
)
from symrep.models.ising.finite.kernels import EquationsOfState
from symrep.models.ising.finite.self_consistency import BroydenGuess
from symrep.models.ising.graphs.families import Graph
from symrep.models.ising.losses import CORNER
from symrep.parameters import Columns, Record, size
from symrep.study.progress import progress
from symrep.study.solve import Settings
from symrep.theory import Theory

STANDARD_ERROR = 0.003  # that the default number of draws reaches
_WATCHED = ("precision", "recall", "exact", "rss")  # in these results
MOST_DRAWS = 10**8
_BATCH = 8000
_MOST_BATCHES = 24
_COUNTED_AT_ONCE = 2**21  # patterns, over all draws of a batch in fields
# Simulations set these limits, beyond which the corrected theory fails.
FEWEST_SAMPLES = 20
_FEWEST_DISAGREEMENTS = 8  # samples in which a strongly coupled neighbour disagrees with the node
_FEWEST_COINCIDENCES = 0.5  # samples in which two unrelated spins both have their rarer values
_LEAST_NOISE = 0.85  # sqrt(Q) over a corner's margin, where the chance of a collapse is not known
_UNSETTLED = (0.1, 0.997)  # between these chances of a collapse, the other fits are neither usual nor rare


@dataclass(eq=False)
class NodewiseTheory:
    """The theory of each node, and its mean over them. `level` is finite, paper or asymptotic."""

    loss: Formula
    theories: Mapping[bool, Theory]  # the asymptotic equations, by whether their spectrum is a table
    level: str
    graph: str | Graph
    signs: str
    names: list[str]  # of the results
    sought: str | None = None  # the result that a search follows

    def __post_init__(self) -> None:
        # Sweeps and searches over M and lam come back to the same graph.
        self._statistics = functools.lru_cache(_MOST_BATCHES)(self._new_statistics)

    def predict(self, points: Columns, settings: Settings) -> dict[str, Any]:
        rows, status = [], []
        with progress(size(points), "point") as advance, np.errstate(all="ignore"):
            for values in zip(*(column.tolist() for column in points.values()), strict=True):
                results, cause = self._attempt(dict(zip(points, values, strict=True)), settings)
                rows.append(results)
                status.append(cause)
                advance(1)
        sampled = () if self.level == "asymptotic" else (*SAMPLED, "graph_exact")
        names = [*self.names, *(name + "_theory_se" for name in sampled), "free_energy", "residual", "error"]
        columns = {name: np.array([row.get(name, np.nan) for row in rows]) for name in names}
        return columns | {"status": status}

    def _attempt(self, point: Record, settings: Settings) -> tuple[Record, str]:
        try:
            return (self._asymptotic if self.level == "asymptotic" else self._finite)(point, settings), "ok"
        except UnsolvedError as cause:
            return {}, str(cause)
        except np.linalg.LinAlgError:
            return {}, "the spins' correlations are too strong to resolve: the graph is too close to ordering"

    def _new_statistics(
        self, N: float, d: int, K0: float, prevalence: float | None, effort: int, seed: int, batch: int
    ) -> GraphStatistics:
        disorder = Disorder(K0, self.signs, effort, np.random.default_rng([seed, batch, 0]), prevalence)
        if isinstance(self.graph, Graph):
            return (disorder.given if self.level == "finite" else disorder.papers_given)(self.graph)
        if self.level != "finite":
            return papers_regular(N, d, K0)
        return disorder.grid(N) if self.graph == "grid" else disorder.random_regular(N, d)

    def _prepare(
        self, point: Record, settings: Settings, batch: int = 0
    ) -> tuple[GraphStatistics, EquationsOfState]:
        d = int(self.graph.degrees.max() if isinstance(self.graph, Graph) else point["d"])
        # The correlations' noise must fall with that of the data. At low degree the exact conditional law of the
        # node's own spin absorbs most of it.
        is_sensitive = self.level == "finite" and d > MOST_ENUMERATED
        if self.graph == "regular" and "prevalence" not in point:
            is_sensitive &= not has_weak_loops(point["N"], d, point["K0"], self.signs)
        effort = next((k for k in (1, 2, 4) if point["M"] <= 8000 * k or not is_sensitive), 8)
        graph = self._statistics(
            point["N"], d, point.get("K0", 0.0), point.get("prevalence"), effort, settings.seed, batch
        )
        if "node" in point:
            graph = graph.of_node(int(point["node"]))
        spectrum = graph.spectrum
        if spectrum is None and d == 1:  # a graph of pairs, whose Kesten-McKay law has two points
            spectrum = 1 + np.array([-1, 1]) * math.tanh(point["K0"]), np.ones(2)
        tables = {"spectrum": spectrum} if spectrum else {}
        tables |= {"deviations": graph.deviations} if graph.deviations else {}
        theory = self.theories[isinstance(self.graph, Graph) or d == 1]
        return graph, EquationsOfState(theory, point, tables, settings.start)

    def _asymptotic(self, point: Record, settings: Settings) -> Record:
        graph, equations = self._prepare(point, settings)
        if not all(nodes.have_equal_couplings.all() for nodes in graph.by_degree):
            raise InputError(
                "the asymptotic equations need a node's couplings to be of one size: "
                "use the finite or the paper theory for this graph"
            )
        d = np.concatenate([np.full(len(nodes.ids), nodes.degree) for nodes in graph.by_degree])
        K0 = np.concatenate([nodes.couplings.max(axis=1, initial=0.0) for nodes in graph.by_degree])
        by_node = equations.asymptotic(d, K0)
        by_node |= {"d": d, "J": np.where(d > 0, by_node["J"], np.nan)}
        return _averaged([{name: column[:, None] for name, column in by_node.items()}])

    def _finite(self, point: Record, settings: Settings) -> Record:
        if (settings.draws or 0) > MOST_DRAWS:
            raise InputError(f"draws must be at most {MOST_DRAWS:,}")
        prox, is_corrected = self.loss.prox(point), self.level == "finite"
        if is_corrected:
            self._check_range(point, settings)
        corners = self.loss.traits(point).corners if is_corrected else ()
        corner = max(map(abs, corners), default=0.0)
        problem = Problem(
            point["N"], point["M"], point["lam"], prox, self.loss.is_kinked, is_corrected, corner
        )
        graph, _ = self._prepare(point, settings)
        draws = _batch_size(graph, point.get("d", 1), has_corner=bool(corners))
        collapses = self._collapses(problem, corners, graph, settings) if corners else {}
        if collapses and collapses["chance"].mean() > _UNSETTLED[1]:
            return _averaged([collapse.alone(collapses)])
        most_batches = 1 if "node" in point else _MOST_BATCHES
        if settings.draws:
            most_batches = math.ceil(settings.draws / draws)
            draws = math.ceil(settings.draws / most_batches)
        # Where each batch needs new graphs, a search does not wait for results that it does not follow.
        is_costly = self.graph == "regular" and is_corrected and not graph.is_bethe_lattice
        watched = [self.sought] if is_costly and self.sought in _WATCHED else _WATCHED
        batches, graphs, guesses = [], [], dict[int, BroydenGuess]()
        for batch in range(most_batches):
            graph, equations = self._prepare(point, settings, batch)
            rng = np.random.default_rng([settings.seed, batch, 1])
            batches.append(draw_batch(problem, graph, equations, draws, guesses, rng))
            if batch < _MOST_BATCHES:
                graphs.append(graph)
            if not settings.draws and _is_precise(batches, watched):
                break
        results = _averaged([collapse.mixed(batch, collapses) for batch in batches] if collapses else batches)
        if corners:
            if not (collapses or math.sqrt(results["Q"]) > _LEAST_NOISE * corner > 0):
                raise UnsolvedError(CORNER)
            return results
        if is_corrected and "node" not in point and not graph.deviations:
            chances = self._graph_exact(problem, point, graphs, results)
            results["graph_exact"] = min(float(chances.mean()), results["exact"])
            results["graph_exact_theory_se"] = float(chances.std()) / math.sqrt(max(len(chances) - 1, 1))
        return results

    def _collapses(
        self, problem: Problem, corners: Collection[float], graph: GraphStatistics, settings: Settings
    ) -> Columns:
        if max(nodes.degree for nodes in graph.by_degree) > collapse.MOST_DEGREE:
            raise InputError(
                f"for a loss with a corner, the finite theory takes degrees up to {collapse.MOST_DEGREE}: round the "
                "corner, as Max(0, 1 - y)**2 rounds the hinge's"
            )
        if not collapse.is_two_lines(problem, corners):
            return {}
        collapses = collapse.collapsed(problem, graph, np.random.default_rng([settings.seed, 0, 2]))
        if _UNSETTLED[0] < collapses["chance"].mean() <= _UNSETTLED[1]:
            raise UnsolvedError(CORNER)
        return collapses

    def _check_range(self, point: Record, settings: Settings) -> None:
        """Refuse the points at which simulation shows the corrections to fail."""
        if point["M"] < FEWEST_SAMPLES:
            raise UnsolvedError(f"the finite theory is an expansion in 1/M, and needs M >= {FEWEST_SAMPLES}")
        graph, _ = self._prepare(point, settings)
        if graph.deviations and point["M"] < (least := _FEWEST_COINCIDENCES / graph.typical_rarity**2) * (
            1 - 1e-9
        ):
            raise UnsolvedError(
                f"the spins are so lopsided that two of them seldom have their rarer values together: the finite "
                f"theory needs M >= {math.ceil(least * (1 - 1e-9))} here"
            )
        t = np.tanh(np.concatenate([nodes.couplings.ravel() for nodes in graph.by_degree]))
        if t.size and np.mean((t > 0.9) & (point["M"] * (1 - t) / 2 < _FEWEST_DISAGREEMENTS)) > 0.05:
            raise UnsolvedError(
                f"the couplings are so strong that neighbours disagree in fewer than {_FEWEST_DISAGREEMENTS} of "
                "the samples, too few for the finite theory's Gaussian noise: raise M"
            )

    def _graph_exact(
        self, problem: Problem, point: Record, graphs: list[GraphStatistics], results: Record
    ) -> np.ndarray:
        """Its value on each realisation of the graph."""
        exact, error = results["exact"], results["exact_theory_se"]
        if exact < 1e-3 or (exact < 0.9 and problem.N * (1 - exact - 3 * error) > 30):
            return np.zeros(1)  # errors are so common that their tails need not be summed
        if graphs[0].is_bethe_lattice:
            return graph_recovery.on_random_regular(problem, int(point["d"]), point["K0"], self.signs)
        first = graph_recovery.on_graphs(problem, graphs[0])
        more = graphs[1:] if first.max() > 1e-4 else []
        return np.concatenate([first, *(graph_recovery.on_graphs(problem, graph) for graph in more)])


def _batch_size(graph: GraphStatistics, d: float, *, has_corner: bool) -> int:
    """A node of high degree costs more, but its results are means over more edges."""
    if graph.deviations:
        return min(_BATCH, round(_COUNTED_AT_ONCE / graph.mean_patterns))
    if has_corner:  # its patterns are counted at any degree
        return max(round(_BATCH * min(1.0, 16 / 2 ** min(d, 64))), 1000)
    return max(round(_BATCH * min(1.0, (16 / d) ** 2)), 256)


def _is_precise(batches: list[Columns], watched: Sequence[str]) -> bool:
    if sum(batch["exact"].shape[1] for batch in batches) < FEWEST_REPETITIONS:
        return False
    results = _averaged([{name: batch[name] for name in SAMPLED} for batch in batches])
    return not any(
        results[name + "_theory_se"] > STANDARD_ERROR * max(results[name], 1.0) for name in watched
    )


def _averaged(batches: list[Columns]) -> Record:
    """Means over the nodes (rows) and all batches' repetitions (columns), with the latter's standard errors."""
    results = {}
    for name in batches[0]:
        values = np.hstack([batch[name] for batch in batches])
        if name in ("recall", "J", "log_fpr"):  # undefined at a node with no neighbours, or with all of them
            values = values[~np.isnan(values[:, 0])]
        if values.size == 0:
            results[name] = results[name + "_theory_se"] = math.nan
        elif name in ("residual", "error"):
            results[name] = float(values.max())
        elif name == "log_fpr":
            results[name] = float(np.logaddexp.reduce(values, axis=None) - math.log(values.size))
        else:
            repetitions = values.mean(axis=0)
            results[name] = float(repetitions.mean())
            if len(repetitions) > 1 and name in SAMPLED:
                results[name + "_theory_se"] = float(repetitions.std(ddof=1) / math.sqrt(len(repetitions)))
    if "log_fpr" in results:
        results["fpr"] = math.exp(results["log_fpr"])
    return results
