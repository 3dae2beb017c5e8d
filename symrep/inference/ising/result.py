"""A fitted graph, as a table, a networkx graph, a file and a drawing."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from symrep.inference.ising.selection import selected_pairs
from symrep.inference.ising.unshrunken import Bootstrap
from symrep.models.ising.graphs.files import write_graph
from symrep.tables import output

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

EXTENSIONS = (*output.TABLE_EXTENSIONS, ".graphml")
_FORECASTS = {"theory": "by the theory", "simulation": "from networks simulated to match the table"}


class Expectation(NamedTuple):
    """The forecast for the edges, and the mean degree and mean size of a coupling that the data show.

    The precision and the recall each have a range, from low to high, that holds nine tenths of the drawn networks.
    """

    precision: float
    recall: float
    degree: float
    K0: float
    forecast: str  # where it comes from: "theory" or "simulation"
    precision_low: float
    precision_high: float
    recall_low: float
    recall_high: float


@dataclass(eq=False, repr=False)
class IsingFit:
    """Row i of `couplings` is the regression of column i, and `fields` are NaN where a column never changes.

    Only the default fit has `penalties`. `refit` gives the edges' unshrunken couplings when they are first wanted,
    and `forecast` may put off `expected` in the same way.
    """

    names: tuple[str, ...]
    samples: int
    loss: str
    rule: str
    lam: float
    couplings: np.ndarray
    fields: np.ndarray | None
    forecast: Callable[[], Expectation] | Expectation | None
    notes: list[str]
    refit: Callable[[], np.ndarray] | None = None
    penalties: np.ndarray | None = None
    bootstrap: Bootstrap | None = None

    @functools.cached_property
    def expected(self) -> Expectation | None:
        """None only for a table of very many columns."""
        return self.forecast() if callable(self.forecast) else self.forecast

    @functools.cached_property
    def edges(self) -> pd.DataFrame:
        """Columns a, b, J and J_refit, and after a bootstrap low, high and selected."""
        a, b = selected_pairs(self.couplings, self.rule)
        names = np.array(self.names, object)
        J = (self.couplings[a, b] + self.couplings[b, a]) / 2
        columns = {"a": names[a], "b": names[b], "J": J} | ({"J_refit": self.refit()} if self.refit else {})
        if self.bootstrap:
            _, selected, low, high = self.bootstrap
            columns |= {"low": low, "high": high, "selected": selected[a, b]}
        return pd.DataFrame(columns)

    @functools.cached_property
    def graph(self) -> nx.Graph:
        """Every column is a node, with its `field`. An edge has the columns of `edges`, and `J` also as `weight`."""
        import networkx as nx

        graph = nx.Graph(loss=self.loss, lam=self.lam, rule=self.rule)
        graph.add_nodes_from(self.names)
        nx.set_node_attributes(graph, self._named_fields(), "field")
        for edge in self.edges.to_dict("records"):
            graph.add_edge(edge.pop("a"), edge.pop("b"), weight=edge["J"], **edge)
        return graph

    def to_dict(self) -> dict[str, Any]:
        """All results, as `--json` gives them."""
        expected = self.expected._asdict() if self.expected else dict.fromkeys(Expectation._fields)
        settings = {
            "lam": self.lam,
            "loss": self.loss,
            "rule": self.rule,
            "N": len(self.names),
            "M": self.samples,
            "bootstrap": self.bootstrap.resamples if self.bootstrap else None,
        }
        found = {"edges": self.edges.to_dict("records"), "fields": self._named_fields(), "notes": self.notes}
        return settings | expected | {"nodes": list(self.names)} | found

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the edges and the nodes that have none as .csv, all results as .json, or the graph as .graphml."""
        path = output.destination(path, EXTENSIONS)
        if path.suffix.lower() == ".json":
            output.write(path, output.as_json(self.to_dict()))
        else:
            write_graph(path, self.graph)

    def plot(self) -> Figure:
        """The graph, with each edge as wide as its coupling is strong. A bootstrap adds the edges' intervals."""
        from symrep.plots.network import draw

        return draw(self.graph, self._headline())

    def __repr__(self) -> str:
        estimator = f"loss {self.loss}, {'no ' * (self.fields is None)}fields"
        lines = [
            self._headline(),
            f"{self.samples} samples; {estimator}; an edge is selected by "
            + ("both of its ends" if self.rule == "and" else "either end"),
        ]
        if self.expected:
            lines += self._forecast_lines(self.expected)
        if self.bootstrap:
            lines.append(
                f"{self.bootstrap.resamples:,} resamples: low and high are a 95% interval for J_refit, "
                "and selected is the share that have the edge\n"
                "The intervals ignore that the edges were selected, which overrates the weak ones"
            )
        lines += self.notes
        if len(self.edges):
            lines += ["", output.as_table(self.edges.to_dict("records"))]
        return "\n".join(lines)

    def _forecast_lines(self, expected: Expectation) -> list[str]:
        if self.edges.empty:
            return ["Expect precision 1.00 and recall 0.00: no edge is false, and any true one is missed"]
        return [
            ("The" if self.penalties is None else "lam is for balanced spins; the")
            + f" data show a mean degree of {expected.degree:.2g} and couplings of {expected.K0:.2g}",
            f"Expect precision {expected.precision:.2f} and recall {expected.recall:.2f}, "
            + _FORECASTS[expected.forecast],
            f"Nine in ten networks that match the table give {expected.precision_low:.2f} to "
            f"{expected.precision_high:.2f} and {expected.recall_low:.2f} to {expected.recall_high:.2f}",
        ]

    def _headline(self) -> str:
        count = len(self.edges)
        return f"{count} edge{'s' * (count != 1)} among {len(self.names)} spins at lam = {self.lam:.3g}"

    def _named_fields(self) -> dict[str, float]:
        fields = [] if self.fields is None else zip(self.names, self.fields.tolist(), strict=True)
        return {name: value for name, value in fields if not np.isnan(value)}
