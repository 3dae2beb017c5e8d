"""One point's results: choose the sites, draw in batches until the errors are small, and average."""

import functools
import math
from collections.abc import Mapping

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.formula import Formula
from symrep.models.ising import finite, recovery, surroundings
from symrep.models.ising.draws import Problem
from symrep.models.ising.equations import Equations, pair_spectrum
from symrep.models.ising.graphs import Graph
from symrep.models.ising.surroundings import Surroundings
from symrep.theory import Theory
from symrep.verbs.solve import Settings

STANDARD_ERROR = 0.003  # that the default number of draws reaches
MOST_DRAWS = 10**8
_BATCH = 8000
_MOST_BATCHES = 24

Point = Mapping[str, float]


class Predictor:
    """`theories` holds the asymptotic theory on the tree's spectrum (False) and on a table (True)."""

    def __init__(
        self, loss: Formula, theories: Mapping[bool, Theory], level: str, graph: str | Graph, signs: str
    ) -> None:
        self._loss, self._theories, self._level, self._graph, self._signs = (
            loss,
            theories,
            level,
            graph,
            signs,
        )
        sampled = () if level == "asymptotic" else (*finite.SAMPLED, "graph_exact")
        self.errors = [name + "_theory_se" for name in sampled]
        # Sweeps and searches over M and lam come back to the same graph.
        self._around = functools.lru_cache(_MOST_BATCHES)(self._survey)

    def __call__(self, point: Point, settings: Settings) -> dict[str, float]:
        try:
            with np.errstate(all="ignore"):
                if self._level == "asymptotic":
                    return self._asymptotic(point, settings)
                return self._finite(point, settings)
        except np.linalg.LinAlgError:
            raise UnsolvedError("some neighbours are too strongly correlated to be told apart") from None

    def _survey(self, N: float, d: int, K0: float, seed: int, batch: int) -> Surroundings:
        rng, graph = np.random.default_rng([seed, batch, 0]), self._graph
        if isinstance(graph, Graph):
            return surroundings.given(graph, K0, self._signs, self._level == "finite", rng)
        if self._level != "finite":
            return surroundings.bare_tree(N, d, K0)
        if graph == "grid":
            return surroundings.grid(N, K0, self._signs, rng)
        return surroundings.random_regular(N, d, K0, self._signs, rng)

    def _setting(self, point: Point, settings: Settings, batch: int) -> tuple[Surroundings, Equations]:
        d = int(point.get("d", 0))
        around = self._around(point["N"], d, point.get("K0", 0.0), settings.seed, batch)
        if "node" in point:
            around = around.of_node(int(point["node"]))
        is_tabulated = isinstance(self._graph, Graph) or d == 1
        spectrum = pair_spectrum(point["K0"]) if around.spectrum is None and d == 1 else around.spectrum
        return around, Equations(self._theories[is_tabulated], point, spectrum, settings.start)

    def _asymptotic(self, point: Point, settings: Settings) -> dict[str, float]:
        around, equations = self._setting(point, settings, 0)
        tables = []
        for sites in around.classes:
            if not sites.are_even.all():
                raise InputError(
                    "the asymptotic equations need a node's couplings to be of one size: "
                    "use the finite or the paper theory for this graph"
                )
            table = equations.asymptotic(sites.degree, sites.couplings.max(axis=1, initial=0.0))
            table |= {"d": 0 * table["J"] + sites.degree, "J": table["J"] * (1 if sites.degree else np.nan)}
            tables.append(table)
        return _averaged(
            {name: np.concatenate([table[name] for table in tables])[:, None] for name in tables[0]}
        )

    def _finite(self, point: Point, settings: Settings) -> dict[str, float]:
        if (settings.draws or 0) > MOST_DRAWS:
            raise InputError(f"draws must be at most {MOST_DRAWS:,}")
        prox, is_corrected = self._loss.prox(point), self._level == "finite"
        problem = Problem(point["N"], point["M"], point["lam"], prox, self._loss.is_kinked, is_corrected)
        # A node of high degree costs more, but its results are means over more edges.
        size = max(round(_BATCH * min(1.0, (16 / point.get("d", 1)) ** 2)), 256)
        batches = (
            math.ceil(settings.draws / size) if settings.draws else 1 if "node" in point else _MOST_BATCHES
        )
        tables, surveyed = [], []
        for batch in range(batches):
            around, equations = self._setting(point, settings, batch)
            draws = math.ceil(settings.draws / batches) if settings.draws else size
            rng = np.random.default_rng([settings.seed, batch, 1])
            tables.append(finite.batch(problem, around, equations, draws, rng))
            surveyed += [around] if batch < _MOST_BATCHES else []
            if not settings.draws and _is_precise(tables):
                break
        results = _averaged({name: np.hstack([table[name] for table in tables]) for name in tables[0]})
        if "node" not in point:
            results["graph_exact"], results["graph_exact_theory_se"] = self._recovery(
                problem, point, surveyed, results
            )
        return results

    def _recovery(
        self, problem: Problem, point: Point, surveyed: list[Surroundings], results: Mapping[str, float]
    ) -> tuple[float, float]:
        exact, error = results["exact"], results["exact_theory_se"]
        if not problem.is_corrected:
            return math.nan, math.nan  # the paper's theory is of one neighbourhood
        if exact < 1e-3 or (problem.N * (1 - exact - 3 * error) > 100 and exact < 0.9):
            return 0.0, 0.0
        if surveyed[0].is_tree_like:
            chances = recovery.on_random_regular(problem, int(point["d"]), point["K0"], self._signs)
        else:
            chances = np.concatenate([recovery.on_graphs(problem, around) for around in surveyed])
        return float(np.minimum(chances.mean(), exact)), float(
            chances.std() / math.sqrt(max(len(chances) - 1, 1))
        )


def _is_precise(tables: list[finite.Table]) -> bool:
    results = _averaged({name: np.hstack([table[name] for table in tables]) for name in finite.SAMPLED})
    scales = {"precision": 1.0, "recall": 1.0, "exact": 1.0, "rss": max(results["rss"], 1.0)}
    return not any(results[name + "_theory_se"] > STANDARD_ERROR * scale for name, scale in scales.items())


def _averaged(table: finite.Table) -> dict[str, float]:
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
            if len(repetitions) > 1 and name in finite.SAMPLED:
                results[name + "_theory_se"] = float(repetitions.std(ddof=1) / math.sqrt(len(repetitions)))
    if "log_fpr" in results:
        results["fpr"] = math.exp(results["log_fpr"])
    return results
