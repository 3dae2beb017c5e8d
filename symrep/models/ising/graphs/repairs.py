"""The short loops that `regular_graph` has beyond those of a uniformly random regular graph.

networkx pairs the nodes' stubs at random, and then pairs again, among themselves, those that made a self-loop or a
repeated edge. That closes them into rings: at d = 3, a quarter more triangles at any N.
"""

import functools
import itertools
import random

import numpy as np

LONGEST = 9
_RUNS = 3000
_LARGEST_DEGREE = 8  # beyond, the rings are nothing beside the graph's own loops


@functools.cache
def loops_from_repairs(d: int) -> np.ndarray:
    """The mean number of each length up to `LONGEST`, from runs of the repair alone."""
    d, rng, shuffler = min(d, _LARGEST_DEGREE), np.random.default_rng(0), random.Random(0)
    faults = rng.poisson([(d - 1) / 2, (d - 1) ** 2 / 4], (_RUNS, 2)).tolist()
    runs = [rings for loops, repeats in faults if (rings := _repaired(loops, repeats, shuffler)) is not None]
    return np.bincount([0, *itertools.chain(*runs)], minlength=LONGEST + 1)[: LONGEST + 1] / len(runs)


def _repaired(self_loops: int, repeats: int, shuffler: random.Random) -> list[int] | None:
    """The rings' lengths, or None where the repair is stuck and the graph is drawn afresh."""
    size = 2 * repeats + self_loops
    joined = [{node ^ 1} if node < 2 * repeats else set() for node in range(size)]
    stubs = [*range(size), *range(2 * repeats, size)]
    while stubs:
        if all(a == b or b in joined[a] for a, b in itertools.combinations(stubs, 2)):
            return None
        shuffler.shuffle(stubs)
        pairs, stubs = zip(stubs[::2], stubs[1::2], strict=True), []
        for a, b in pairs:
            if a == b or b in joined[a]:
                stubs += [a, b]
            else:
                joined[a].add(b)
                joined[b].add(a)
    lengths, unseen = [], set(range(size))
    while unseen:
        length, ahead = 0, unseen
        while ahead:
            unseen.remove(node := min(ahead))
            length, ahead = length + 1, joined[node] & unseen
        lengths.append(length)
    return lengths
