"""Each point's results: choose the sites, draw in batches until the errors are small, and average."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.models.ising.equations import Equations, pair_spectrum
from symrep.models.ising.finite import recovery
from symrep.models.ising.finite.batch import FEWEST_REPETITIONS, SAMPLED, Table, draw_batch
from symrep.models.ising.finite.consistency import State
from symrep.models.ising.finite.draws import Problem
from symrep.models.ising.finite.population import MOST_ENUMERATED
from symrep.models.ising.finite.surroundings import Surroundings, Survey, bare_tree
from symrep.models.ising.graphs.families import Graph
from symrep.models.ising.losses import CORNER, corners
from symrep.parameters import Columns, size
from symrep.study.progress import progress
from symrep.study.solve import Settings
from symrep.theory import Theory

STANDARD_ERROR = 0.003  # that the default number of draws reaches
MOST_DRAWS = 10**8
FEWEST_SAMPLES = 20
_FEWEST_DISAGREEMENTS = 8
_LEAST_BLUR = 0.6
_BATCH = 8000
_MOST_BATCHES = 24

Point = Mapping[str, float]


@dataclass(eq=False)
class Predictor:
    loss: Formula
    theories: Mapping[
        bool, Theory
    ]  # the asymptotic one, on the tree's spectrum (False) and on a table (True)
    level: str
    graph: str | Graph
    signs: str
    names: list[str]  # of the results

    def __post_init__(self) -> None:
        # Sweeps and searches over M and lam come back to the same graph.
        self._around = functools.lru_cache(_MOST_BATCHES)(self._survey)

    def table(self, points: Columns, settings: Settings) -> dict[str, Any]:
        rows, status = [], []
        with progress(size(points), "point") as advance, np.errstate(all="ignore"):
            for values in zip(*(column.tolist() for column in points.values()), strict=True):
                results, cause = self._attempt(dict(zip(points, values, strict=True)), settings)
                rows.append(results)
                status.append(cause)
                advance(1)
        sampled = () if self.level == "asymptotic" else (*SAMPLED, "graph_exact")
        names = [*self.names, *(name + "_theory_se" for name in sampled), "free_energy", "residual", "error"]
        return {name: np.array([row.get(name, np.nan) for row in rows]) for name in names} | {
            "status": status
        }

    def _attempt(self, point: Point, settings: Settings) -> tuple[dict[str, float], str]:
        try:
            return (self._asymptotic if self.level == "asymptotic" else self._finite)(point, settings), "ok"
        except UnsolvedError as cause:
            return {}, str(cause)
        except np.linalg.LinAlgError:
            return {}, "the spins' correlations are too strong to resolve: the graph is too close to ordering"

    def _survey(self, N: float, d: int, K0: float, effort: int, seed: int, batch: int) -> Surroundings:
        survey = Survey(K0, self.signs, effort, np.random.default_rng([seed, batch, 0]))
        if isinstance(self.graph, Graph):
            return (survey.given if self.level == "finite" else survey.bare_stars)(self.graph)
        if self.level != "finite":
            return bare_tree(N, d, K0)
        return survey.grid(N) if self.graph == "grid" else survey.random_regular(N, d)

    def _setting(self, point: Point, settings: Settings, batch: int) -> tuple[Surroundings, Equations]:
        is_given = isinstance(self.graph, Graph)
        d = int(self.graph.degrees.max() if isinstance(self.graph, Graph) else point["d"])
        # At low degree the exact law of the node's own spin absorbs most of the correlations' noise.
        is_sensitive = self.level == "finite" and d > MOST_ENUMERATED
        effort = next((k for k in (1, 2, 4) if point["M"] <= 8000 * k or not is_sensitive), 8)
        around = self._around(point["N"], d, point.get("K0", 0.0), effort, settings.seed, batch)
        if "node" in point:
            around = around.of_node(int(point["node"]))
        spectrum = pair_spectrum(point["K0"]) if around.spectrum is None and d == 1 else around.spectrum
        return around, Equations(self.theories[is_given or d == 1], point, spectrum, settings.start)

    def _asymptotic(self, point: Point, settings: Settings) -> dict[str, float]:
        around, equations = self._setting(point, settings, 0)
        if not all(sites.are_even.all() for sites in around.classes):
            raise InputError(
                "the asymptotic equations need a node's couplings to be of one size: "
                "use the finite or the paper theory for this graph"
            )
        d = np.concatenate([np.full(len(sites.nodes), sites.degree) for sites in around.classes])
        K0 = np.concatenate([sites.couplings.max(axis=1, initial=0.0) for sites in around.classes])
        table = equations.asymptotic(d, K0)
        table |= {"d": d, "J": np.where(d > 0, table["J"], np.nan)}
        return _averaged({name: column[:, None] for name, column in table.items()})

    def _finite(self, point: Point, settings: Settings) -> dict[str, float]:
        if (settings.draws or 0) > MOST_DRAWS:
            raise InputError(f"draws must be at most {MOST_DRAWS:,}")
        prox, is_corrected = self.loss.prox(point), self.level == "finite"
        if is_corrected:
            self._check_reach(point, settings)
        problem = Problem(point["N"], point["M"], point["lam"], prox, self.loss.is_kinked, is_corrected)
        # A node of high degree costs more, but its results are means over more edges.
        draws = max(round(_BATCH * min(1.0, (16 / point.get("d", 1)) ** 2)), 256)
        batches = 1 if "node" in point else _MOST_BATCHES
        if settings.draws:
            batches = math.ceil(settings.draws / draws)
            draws = math.ceil(settings.draws / batches)
        tables, surveyed, states = [], [], dict[int, State]()
        for batch in range(batches):
            around, equations = self._setting(point, settings, batch)
            rng = np.random.default_rng([settings.seed, batch, 1])
            tables.append(draw_batch(problem, around, equations, draws, states, rng))
            if batch < _MOST_BATCHES:
                surveyed.append(around)
            if not settings.draws and _is_precise(tables):
                break
        results = _averaged({name: np.hstack([table[name] for table in tables]) for name in tables[0]})
        if is_corrected and (margins := corners(self.loss, point)).size:
            # With less noise than this, more and more fits in a simulation collapse onto the corner.
            if not math.sqrt(results["Q"]) > _LEAST_BLUR * np.abs(margins).max() > 0:
                raise UnsolvedError(CORNER)
        elif is_corrected and "node" not in point:
            chances = self._recovery(problem, point, surveyed, results)
            results["graph_exact"] = min(float(chances.mean()), results["exact"])
            results["graph_exact_theory_se"] = float(chances.std()) / math.sqrt(max(len(chances) - 1, 1))
        return results

    def _check_reach(self, point: Point, settings: Settings) -> None:
        """Refuse the points at which simulation shows the corrections to fail."""
        if point["M"] < FEWEST_SAMPLES:
            raise UnsolvedError(f"the finite theory is an expansion in 1/M, and needs M >= {FEWEST_SAMPLES}")
        t = np.tanh(
            np.concatenate(
                [sites.couplings.ravel() for sites in self._setting(point, settings, 0)[0].classes]
            )
        )
        if t.size and np.mean((t > 0.9) & (point["M"] * (1 - t) / 2 < _FEWEST_DISAGREEMENTS)) > 0.05:
            raise UnsolvedError(
                f"the couplings are so strong that neighbours disagree in fewer than {_FEWEST_DISAGREEMENTS} of "
                "the samples, too few for the finite theory's Gaussian noise: raise M"
            )

    def _recovery(
        self, problem: Problem, point: Point, surveyed: list[Surroundings], results: Mapping[str, float]
    ) -> np.ndarray:
        exact, error = results["exact"], results["exact_theory_se"]
        if exact < 1e-3 or (exact < 0.9 and problem.N * (1 - exact - 3 * error) > 30):
            return np.zeros(1)  # errors are so common that their tails need not be summed
        if surveyed[0].is_tree_like:
            return recovery.on_random_regular(problem, int(point["d"]), point["K0"], self.signs)
        first = recovery.on_graphs(problem, surveyed[0])
        more = surveyed[1:] if first.max() > 1e-4 else []
        return np.concatenate([first, *(recovery.on_graphs(problem, around) for around in more)])


def _is_precise(tables: list[Table]) -> bool:
    if sum(table["exact"].shape[1] for table in tables) < FEWEST_REPETITIONS:
        return False
    results = _averaged({name: np.hstack([table[name] for table in tables]) for name in SAMPLED})
    scales = {"precision": 1.0, "recall": 1.0, "exact": 1.0, "rss": max(results["rss"], 1.0)}
    return not any(results[name + "_theory_se"] > STANDARD_ERROR * scale for name, scale in scales.items())


def _averaged(table: Table) -> dict[str, float]:
    """Means over the nodes (rows) and the repetitions (columns), with the latter's standard errors."""
    results = {}
    for name, values in table.items():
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
