"""A fitted graph, as a table, a networkx graph, a file and a drawing."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from symrep.models.ising.graphs.files import write_graph
from symrep.tables import output

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

EXTENSIONS = (*output.TABLE_EXTENSIONS, ".graphml")


class Expectation(NamedTuple):
    """What the theory predicts for the edges, at the mean degree and typical coupling seen in the data."""

    precision: float
    recall: float
    degree: float
    K0: float


@dataclass(eq=False, repr=False)
class IsingFit:
    """Row i of `couplings` is the regression of column i, and `fields` are NaN where a column never changes.

    `expected` is given when the theory chose lam, unless one of the `notes` says why it cannot be.
    """

    names: tuple[str, ...]
    samples: int
    loss: str
    rule: str
    lam: float
    couplings: np.ndarray
    fields: np.ndarray | None
    expected: Expectation | None
    notes: list[str]

    @functools.cached_property
    def edges(self) -> pd.DataFrame:
        """Columns a, b and J, the mean of the two ends' couplings."""
        a, b = selected_pairs(self.couplings, self.rule)
        names = np.array(self.names, object)
        return pd.DataFrame(
            {"a": names[a], "b": names[b], "J": (self.couplings[a, b] + self.couplings[b, a]) / 2}
        )

    @functools.cached_property
    def graph(self) -> nx.Graph:
        """Every column is a node, with its `field`. An edge has its coupling as `J` and as `weight`."""
        import networkx as nx

        graph = nx.Graph(loss=self.loss, lam=self.lam, rule=self.rule)
        graph.add_nodes_from(self.names)
        nx.set_node_attributes(graph, self._named_fields(), "field")
        graph.add_edges_from((a, b, {"J": J, "weight": J}) for a, b, J in self.edges.itertuples(index=False))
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
        """The graph, with each edge as wide as its coupling is strong."""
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
            precision, recall, degree, K0 = self.expected
            lines += [
                f"lam is the theory's choice for the data's mean degree {degree:.2g} and coupling {K0:.2g}",
                f"Expect precision {precision:.2f} and recall {recall:.2f}",
            ]
        lines += self.notes
        if len(self.edges):
            lines += ["", output.as_table(self.edges.to_dict("records"))]
        return "\n".join(lines)

    def _headline(self) -> str:
        count = len(self.edges)
        return f"{count} edge{'s' * (count != 1)} among {len(self.names)} spins at lam = {self.lam:.3g}"

    def _named_fields(self) -> dict[str, float]:
        fields = [] if self.fields is None else zip(self.names, self.fields.tolist(), strict=True)
        return {name: value for name, value in fields if not np.isnan(value)}


def selected_pairs(couplings: np.ndarray, rule: str) -> tuple[np.ndarray, np.ndarray]:
    """The ends a < b of each edge."""
    chosen = couplings != 0
    a, b = np.divmod(np.flatnonzero(chosen & chosen.T if rule == "and" else chosen | chosen.T), len(chosen))
    return a[a < b], b[a < b]
