"""The Ising theories, against a hand-derived NumPy and SciPy solver, and their use in planning."""

import math
from collections.abc import Iterator
from functools import partial

import networkx as nx
from benchmarks.baselines import ising as by_hand
from benchmarks.harness import Case

from symrep import Ising

POINT = by_hand.Point(N=200, M=200, d=3, K0=0.4, lam=0.1)
DRAWS = 8000
BASELINE = "NumPy/SciPy by hand"


def cases() -> Iterator[Case]:
    values = POINT._asdict()
    solve = partial(Ising("logistic", "asymptotic").solve, **values)
    assert math.isclose(solve()["J"], by_hand.asymptotic(by_hand.LOGISTIC, POINT)[2], rel_tol=1e-8)
    yield Case(
        "Ising, asymptotic, logistic",
        solve,
        partial(by_hand.asymptotic, by_hand.LOGISTIC, POINT),
        BASELINE,
        seconds=1e-3,
    )

    baseline = partial(by_hand.finite_size, by_hand.LOGISTIC, POINT, DRAWS)
    ours = Ising("logistic", "paper").solve(**values, draws=DRAWS)
    assert all(abs(ours[name] - value) < 0.002 for name, value in baseline().items())
    # The baseline is the paper's procedure. The finite theory adds its corrections to that work.
    for theory, target in (("paper", {"speedup": 5}), ("finite", {"seconds": 0.055})):
        point = partial(fresh, {"theory": theory}, **values, draws=DRAWS)
        yield Case(f"Ising, {theory}, logistic, {DRAWS:,} draws", point, baseline, BASELINE, **target)

    regular = {"N": 200, "d": 3, "K0": 0.4}
    irregular = {"graph": nx.barabasi_albert_graph(200, 2, seed=1)}
    for name, options, shape in (("regular graph", {}, regular), ("irregular graph", irregular, {"K0": 0.2})):
        yield Case(
            f"Ising, the M for recall 0.9, {name}",
            partial(fresh, options, find="M", where={"recall": 0.9}, lam=0.15, **shape),
            seconds=3,
        )
        yield Case(
            f"Ising, the lam of most exact recovery, {name}",
            partial(fresh, options, find="lam", maximize="exact", M=600, **shape),
            seconds=3,
        )
    yield Case("Ising, finite, N = 1e12, M = 1e9", partial(fresh, {}, **values | {"N": 10**12, "M": 10**9}))
    yield Case("Ising, finite, d = 50", partial(fresh, {}, N=10**6, M=5000, d=50, K0=0.1, lam=0.06))
    large = {"graph": nx.barabasi_albert_graph(2000, 2, seed=1)}
    yield Case("Ising, finite, 2,000 given nodes", partial(fresh, large, M=1000, K0=0.15, lam=0.1), slow=True)


def fresh(options: dict[str, object], **arguments: object) -> object:
    """With a new model, so that nothing drawn is reused."""
    return Ising("logistic", **options).solve(**arguments)
