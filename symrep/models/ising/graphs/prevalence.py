"""The fields under which each spin of a graph is +1 with a given chance."""

from dataclasses import replace

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.ising.graphs import bethe
from symrep.models.ising.graphs.correlations import is_forest, sampled_means
from symrep.models.ising.graphs.families import Graph

_MOST_STEPS = 20
_LONGEST_STEP = 0.25  # of a field


def with_prevalence(
    graph: Graph, prevalence: float | np.ndarray, rng: np.random.Generator, samples: int = 4096
) -> Graph:
    """The graph in those fields. `prevalence` is one chance, or one for each node.

    Bethe's fields are exact on a forest. Where there are loops, Newton's method corrects them, with the means of
    this many `samples`, until its step is no more than their noise.
    """
    wanted = np.broadcast_to(2 * np.asarray(prevalence) - 1.0, graph.size)
    if not wanted.any():
        return replace(graph, fields=np.zeros(graph.size))
    fields = bethe.fields_for(graph, wanted)
    if is_forest(graph):
        return replace(graph, fields=fields)
    for _ in range(_MOST_STEPS):
        means, errors = sampled_means(replace(graph, fields=fields), samples, rng)
        step = bethe.field_change(graph, wanted, wanted - means)
        fields = fields + step / max(np.abs(step).max() / _LONGEST_STEP, 1)
        if (np.abs(wanted - means) <= 6 * errors + 0.01 * (1 - wanted**2)).all():
            return replace(graph, fields=fields)
    raise UnsolvedError(
        "no fields were found that give every spin this prevalence: the graph is too close to ordering"
    )
