"""The panels of an adaptive quadrature: where they begin, how they split, and their nodes.

The range is cut at its kinks and landmarks, and each part is covered by two rays that start from its ends. A panel
is a stretch of a ray, in the distance from the ray's anchor or in the logarithm of that. So a singular end, or a
peak on a cut, keeps its digits however near it is approached, and a tail is crossed in a few panels.

Each panel has a Clenshaw-Curtis rule, whose outer nodes are the panel's ends: nothing can hide between two panels.
A sum over whole numbers uses the same nodes, with weights that sum their polynomial, until it has few enough terms
to take them all. A normal law without kinks is first tried as one panel of evenly spaced nodes, since for a smooth
integrand the trapezoid rule needs a third as many.

A kernel evaluates its integrands on the fresh panels, `numeric.adaptive` marks the panels that need work, and
`next_panels` does that work, until none is left. The sizes and growth factors of the panels were set by trial.
"""

import math

import numpy as np

from symrep.native.jit import inline, lean
from symrep.numeric.elementary import exp, log, where
from symrep.numeric.layout import (
    ANCHOR,
    CUTS,
    FLUX,
    KINK,
    MAX_NODES,
    OFFSET,
    POINT,
    ROW,
    SPENT,
    WEIGHT,
)
from symrep.numeric.quadrature import KINK_OFFSET, REACH, next_kink

# Rows after those that the kernel reads: each node's weight and log Jacobian, the panels, and the rule's own state.
NODE_WEIGHT, LOG_JACOBIAN, PANELS, RULE = 7, 8, 9, 10
# A row holds this many nodes, and then a summary of each panel.
NODE_ROOM, MAX_PANELS = 24_576, 1_300

# A panel: z = anchor + side * distance, where the distance or its logarithm runs from near to far. Then its kind, how
# often it has been split, whether it is a frontier, and for a boundary node the index of its kink.
ANCHORED_AT, SIDE, NEAR, FAR, KIND, SPLITS, FRONTIER, BESIDE_KINK = range(8)
# Its state: the place of its nodes while it is fresh (laid but not yet evaluated), how badly it needs splitting,
# whether it needs extending, whether its weight could matter, how far its features depart from straight lines, and the
# greatest size of a sharp feature where they do.
FIRST, SIZE, IS_FRESH, MUST_SPLIT, MUST_EXTEND, MATTERS, ROUGHNESS, STEEPNESS = range(8, 16)
PANEL_FIELDS = 16
# A panel is EXACT if it is a few whole numbers, or one boundary node beside a kink.
LINEAR, LOGARITHMIC, SUMMED, EXACT, UNIFORM = range(5)
# A ray's last panel is its frontier, towards the anchor or away from it, unless the ray has reached its limit.
INWARD, CLOSED, OUTWARD = -1.0, 0.0, 1.0

# The rule's state, and after it the tables of the reference panel. It HAS_GROWTH if its drift is not small.
COUNT, LEVEL, ORDER, WIDTH, IS_DISCRETE, HAS_GROWTH, HAS_FAILED, CUT_COUNT = range(8)
NODES, WEIGHTS, SHARES, COSINES, BERNOULLI, MOMENTS = 2_048, 4_096, 6_144, 8_192, 12_288, 14_336

# Mass that may lie more than this many widths from the law's centre must be searched for.
SMALL_DRIFT = 4.0
# One less than a panel's nodes.
PANEL_ORDER = 31
# The logarithms of the distance from which an integrand may be continued as a power, and of the least and the greatest.
REMOTE, NEAREST, FARTHEST = -100.0, -600.0, 300.0


@inline
def field(at: int, panel: int, name: int) -> int:
    return at + PANELS * ROW + panel * PANEL_FIELDS + name


@lean
def begin_panels(
    work: np.ndarray,
    at: int,
    level: float,
    cuts: int,
    kinks: int,
    lower: float,
    upper: float,
    centre: float,
    width: float,
    drift: float,
    is_discrete: bool,
) -> int:
    """Lay the first panels, and return the number of their nodes.

    The cuts are in the row CUTS, the `kinks` first. The law lies about `centre`, with the given `width`.
    An integrand's mass may lie `drift` widths from there. A tail is followed further if any is seen at its end.
    """
    rule, listed = at + RULE * ROW, at + CUTS * ROW
    if work[rule + ORDER] != PANEL_ORDER:
        _tabulate(work, rule, PANEL_ORDER)
    work[rule + COUNT], work[rule + LEVEL], work[rule + WIDTH] = 0.0, level, width
    work[rule + IS_DISCRETE], work[rule + HAS_GROWTH] = int(is_discrete), int(not drift <= SMALL_DRIFT)
    is_possible = lower <= upper and 0.0 < width < math.inf and abs(centre) < 1e14 * width
    is_possible = is_possible and (upper == np.floor(upper) or not is_discrete)
    work[rule + HAS_FAILED] = 0.0 if is_possible and work[SPENT] < MAX_NODES else 1.0

    # Each level cuts elsewhere, so that no two share a node or an error.
    work[listed + cuts] = centre + width * (0.037 + 0.011 * level)
    for k in range(cuts):
        if abs(work[listed + k] - centre) < 2.0 * width:
            work[listed + cuts] = math.nan
    if abs(lower - centre) < 2.0 * width or abs(upper - centre) < 2.0 * width:
        work[listed + cuts] = math.nan
    for k in range(cuts + 1 if is_discrete else 0):
        work[listed + k] = np.floor(work[listed + k] + 0.5)

    work[rule + CUT_COUNT] = cuts + 1
    if kinks == 0 and drift <= SMALL_DRIFT and lower == -math.inf and upper == math.inf:
        reach = width * (REACH + 1.6 + drift + 0.1 * level)
        _add(work, at, centre, 1.0, -reach, reach, UNIFORM, CLOSED)
    else:
        _lay_rays(work, at, kinks, lower, upper, 0.0 if drift <= SMALL_DRIFT else log(min(1e13, drift)))
    return max(_lay_nodes(work, at), 1)


@lean
def _lay_rays(work: np.ndarray, at: int, kinks: int, lower: float, upper: float, log_reach: float) -> None:
    """Two for each part between the cuts. An endless one begins with exp(`log_reach`) times its usual length."""
    rule, listed = at + RULE * ROW, at + CUTS * ROW
    start, start_cut, is_discrete = lower, -1, work[rule + IS_DISCRETE] != 0.0
    if is_discrete:
        _add(work, at, lower, 1.0, 0.0, 0.0, SUMMED, CLOSED)
    while start < upper and work[rule + HAS_FAILED] == 0.0:
        end_cut = next_kink(work, at, int(work[rule + CUT_COUNT]), start, upper)
        end = work[listed + end_cut] if end_cut >= 0 else upper
        length = end - start - int(is_discrete)
        share = length * (0.47 + 0.003 * work[rule + LEVEL])
        share = np.floor(share) if is_discrete else share
        _lay_ray(work, at, start, 1.0, share, log_reach, start_cut if start_cut < kinks else -1)
        rest = length - share if length < math.inf else length
        _lay_ray(work, at, end, -1.0, rest, log_reach, end_cut if end_cut < kinks else -1)
        if is_discrete and end < math.inf:
            _add(work, at, end, 1.0, 0.0, 0.0, SUMMED, CLOSED)
        start, start_cut = end, end_cut


@lean
def _lay_ray(
    work: np.ndarray, at: int, anchor: float, side: float, length: float, log_reach: float, kink: int
) -> None:
    if abs(anchor) == math.inf or not length > 0.0:
        return
    rule = at + RULE * ROW
    core = min(length, work[rule + WIDTH] * (REACH + 2.0 + 0.1 * work[rule + LEVEL]))
    reach = length if length < math.inf else core * exp(log_reach)
    frontier = OUTWARD if length == math.inf else CLOSED
    if work[rule + IS_DISCRETE] != 0.0:
        near, far, reach = 1.0, np.floor(core), np.floor(reach)
        while far < reach:
            _add(work, at, anchor, side, near, far, SUMMED, CLOSED)
            near, far = far + 1.0, min(32.0 * far, reach)
        _add(work, at, anchor, side, near, far, SUMMED, frontier)
        return
    _add(work, at, anchor, side, 0.0, core, LINEAR, frontier if reach == core else CLOSED)
    if reach > core:
        _add(work, at, anchor, side, log(core), log(reach), LOGARITHMIC, frontier)
    # Two kinks may be one but for rounding. A node between them could fall on either side of it.
    if kink >= 0 and length > 1e-13 * abs(anchor):
        inset = min(KINK_OFFSET, length / 2.0)
        work[field(at, _add(work, at, anchor, side, inset, inset, EXACT, CLOSED), BESIDE_KINK)] = kink


@lean
def _add(
    work: np.ndarray, at: int, anchor: float, side: float, near: float, far: float, kind: int, frontier: float
) -> int:
    """Append a panel, and return its index."""
    rule = at + RULE * ROW
    panel = min(int(work[rule + COUNT]), MAX_PANELS - 1)
    work[rule + COUNT] = panel + 1
    if panel == MAX_PANELS - 1:
        work[rule + HAS_FAILED] = 1.0
    work[field(at, panel, ANCHORED_AT)], work[field(at, panel, SIDE)] = anchor, side
    work[field(at, panel, SPLITS)], work[field(at, panel, BESIDE_KINK)] = 0.0, -1.0
    _reshape(work, at, panel, near, far, kind, frontier)
    return panel


@lean
def _reshape(
    work: np.ndarray, at: int, panel: int, near: float, far: float, kind: int, frontier: float
) -> None:
    work[field(at, panel, NEAR)], work[field(at, panel, FAR)] = near, far
    work[field(at, panel, KIND)] = EXACT if kind == SUMMED and far - near <= PANEL_ORDER else kind
    work[field(at, panel, FRONTIER)], work[field(at, panel, IS_FRESH)] = frontier, 1.0
    for name in range(MUST_SPLIT, PANEL_FIELDS):
        work[field(at, panel, name)] = 0.0


@lean
def next_panels(work: np.ndarray, at: int) -> int:
    """Split and extend the panels that are marked, and return the number of fresh nodes."""
    for panel in range(int(work[at + RULE * ROW + COUNT])):
        work[field(at, panel, IS_FRESH)] = 0.0
        if work[field(at, panel, MUST_SPLIT)] != 0.0:
            _split(work, at, panel)
        elif work[field(at, panel, MUST_EXTEND)] != 0.0:
            _extend(work, at, panel)
    return _lay_nodes(work, at)


@lean
def _split(work: np.ndarray, at: int, panel: int) -> None:
    anchor, side = work[field(at, panel, ANCHORED_AT)], work[field(at, panel, SIDE)]
    near, far = work[field(at, panel, NEAR)], work[field(at, panel, FAR)]
    kind, frontier = int(work[field(at, panel, KIND)]), work[field(at, panel, FRONTIER)]
    work[field(at, panel, SPLITS)] += 1.0
    middle = (near + far) / 2.0
    if (
        kind == UNIFORM
    ):  # a near miss gets one finer trapezoid rule, and anything else is begun again with rays
        if work[field(at, panel, SPLITS)] == 1.0 and work[field(at, panel, MUST_SPLIT)] < 2e-3:
            _reshape(work, at, panel, near, far, kind, CLOSED)
        else:
            work[at + RULE * ROW + COUNT] = 0.0
            _lay_rays(work, at, 0, -math.inf, math.inf, 0.0)
    elif kind == SUMMED:
        _add(work, at, anchor, side, np.floor(middle) + 1.0, far, kind, frontier)
        _reshape(work, at, panel, near, np.floor(middle), kind, CLOSED)
    elif kind == LINEAR and near == 0.0 and work[field(at, panel, SPLITS)] > 3.0:
        # What is still unresolved so near the anchor may be on any scale.
        _add(work, at, anchor, side, log(far) - 4.0, log(far), LOGARITHMIC, CLOSED)
        _add(work, at, anchor, side, log(far) - 14.0, log(far) - 4.0, LOGARITHMIC, CLOSED)
        _reshape(work, at, panel, log(far) - 44.0, log(far) - 14.0, LOGARITHMIC, INWARD)
    else:
        middle = far / 3.0 if kind == LINEAR and near == 0.0 else middle
        _add(work, at, anchor, side, middle, far, kind, max(frontier, CLOSED))
        _reshape(work, at, panel, near, middle, kind, min(frontier, CLOSED))


@lean
def _extend(work: np.ndarray, at: int, panel: int) -> None:
    anchor, side = work[field(at, panel, ANCHORED_AT)], work[field(at, panel, SIDE)]
    near, far = work[field(at, panel, NEAR)], work[field(at, panel, FAR)]
    kind, frontier = work[field(at, panel, KIND)], work[field(at, panel, FRONTIER)]
    is_remote_end = is_remote(work, at, panel)
    work[field(at, panel, FRONTIER)], work[field(at, panel, MUST_EXTEND)] = CLOSED, 0.0
    if work[at + RULE * ROW + IS_DISCRETE] != 0.0:
        _add(work, at, anchor, side, far + 1.0, 4.0 * far, SUMMED, OUTWARD)
    elif kind == LINEAR:
        _add(work, at, anchor, side, log(far), log(far) + 2.0, LOGARITHMIC, OUTWARD)
    elif frontier == OUTWARD:
        end = min(far + 3.0 * (far - near) + 1.0, FARTHEST if is_remote_end else _remote_end(work, at))
        _add(work, at, anchor, side, far, end, LOGARITHMIC, OUTWARD)
    else:
        end = max(near - 3.0 * (far - near) - 1.0, _nearest(work, at))
        _add(work, at, anchor, side, end, near, LOGARITHMIC, INWARD)


@inline
def _remote_end(work: np.ndarray, at: int) -> float:
    return log(work[at + RULE * ROW + WIDTH]) + 40.0 + 2.0 * work[at + RULE * ROW + LEVEL]


@inline
def _nearest(work: np.ndarray, at: int) -> float:
    return NEAREST - 4.0 * work[at + RULE * ROW + LEVEL]


@lean
def is_last(work: np.ndarray, at: int, panel: int) -> bool:
    """True of a frontier that can go no further."""
    if work[field(at, panel, FRONTIER)] == INWARD:
        return work[field(at, panel, NEAR)] <= _nearest(work, at)
    far = work[field(at, panel, FAR)]
    return (
        far >= FARTHEST if work[field(at, panel, KIND)] == LOGARITHMIC else log(far) >= _remote_end(work, at)
    )


@lean
def is_remote(work: np.ndarray, at: int, panel: int) -> bool:
    """True of a frontier so near its anchor, or so far out, that the integrand beyond is taken to be a power law."""
    if work[field(at, panel, FRONTIER)] == INWARD:
        return work[field(at, panel, NEAR)] < REMOTE
    return work[field(at, panel, FRONTIER)] == OUTWARD and work[field(at, panel, FAR)] >= _remote_end(
        work, at
    )


@lean
def can_split(work: np.ndarray, at: int, panel: int) -> bool:
    """False where rounding would leave the halves no nodes of their own."""
    near, far, kind = work[field(at, panel, NEAR)], work[field(at, panel, FAR)], work[field(at, panel, KIND)]
    if kind == LOGARITHMIC:
        return far - near > 1e-13 * (1.0 + abs(far))
    size = abs(work[field(at, panel, ANCHORED_AT)]) + far
    return kind != EXACT and (near <= 0.0 or far - near > 1e-14 * (size if kind == LINEAR else far))


@lean(fastmath={"contract"})
def _lay_nodes(work: np.ndarray, at: int) -> int:
    """Fill the rows of nodes for the fresh panels."""
    rule, count, order = at + RULE * ROW, 0, PANEL_ORDER
    for panel in range(int(work[rule + COUNT])):
        if work[field(at, panel, IS_FRESH)] == 0.0:
            continue
        if count + order >= NODE_ROOM or work[rule + HAS_FAILED] != 0.0:
            work[rule + HAS_FAILED] = 1.0
            return 0
        anchor, side = work[field(at, panel, ANCHORED_AT)], work[field(at, panel, SIDE)]
        near, far = work[field(at, panel, NEAR)], work[field(at, panel, FAR)]
        kind, kink = work[field(at, panel, KIND)], work[field(at, panel, BESIDE_KINK)]
        size = int(far - near) + 1 if kind == EXACT else order + 1
        if kind == UNIFORM:
            fineness = (
                (order + 1) * (1.0 + 0.1 * work[rule + LEVEL]) * (1.0 + 1.2 * work[field(at, panel, SPLITS)])
            )
            size = 8 * int((far - near) / work[rule + WIDTH] * fineness / 68.0)
        work[field(at, panel, FIRST)], work[field(at, panel, SIZE)] = count, size
        # A node that has been rounded onto its anchor would be evaluated on the wrong branch. The least distance
        # alternates with the level, so that a singularity which feels it does not seem to have settled.
        least = abs(anchor) * (1e-14 if int(work[rule + LEVEL]) % 2 else 8.0 * 1e-14)
        least, first = least if kind < SUMMED else -math.inf, at + count
        is_even, spacing = kind >= EXACT, (far - near) / (size - 1) if kind == UNIFORM else 1.0
        for i in range(size):
            x = work[np.uint64(rule + NODES + i)]
            stretched = where(is_even, near + spacing * i, near + (far - near) * where(i == 0, 1e-15, x))
            work[np.uint64(first + OFFSET * ROW + i)] = stretched
            work[np.uint64(first + LOG_JACOBIAN * ROW + i)] = where(kind == LOGARITHMIC, stretched, 0.0)
            weight = (far - near) * work[np.uint64(rule + WEIGHTS + i)]
            work[np.uint64(first + NODE_WEIGHT * ROW + i)] = where(is_even, spacing, weight)
        for i in range(size if kind == LOGARITHMIC else 0):
            work[np.uint64(first + OFFSET * ROW + i)] = exp(work[np.uint64(first + OFFSET * ROW + i)])
        for i in range(size):
            distance = work[np.uint64(first + OFFSET * ROW + i)]
            work[np.uint64(first + POINT * ROW + i)] = anchor + side * where(
                distance < least, least, distance
            )
            work[np.uint64(first + OFFSET * ROW + i)] = side * distance
        _fill(work, first + ANCHOR * ROW, size, anchor)
        _fill(work, first + WEIGHT * ROW, size, 1.0 if kink < 0.0 else 0.0)
        _fill(work, first + FLUX * ROW, size, -side)
        _fill(work, first + KINK * ROW, size, kink)
        if kind == SUMMED:
            _weigh(work, rule, first + NODE_WEIGHT * ROW, far - near, 1.0)
        count += size
    work[SPENT] += count
    return count


@inline
def _fill(work: np.ndarray, first: int, size: int, value: float) -> None:
    for i in range(size):
        work[np.uint64(first + i)] = value


@lean
def _tabulate(work: np.ndarray, rule: int, order: int) -> None:
    """The panel from 0 to 1: its nodes and weights, and each inner node's place between its neighbours."""
    work[rule + ORDER] = order
    for i in range(2 * order):
        work[rule + COSINES + i] = math.cos(math.pi * i / order)
    for i in range(order + 1):
        work[rule + NODES + i] = math.sin(math.pi * i / (2 * order)) ** 2.0
    for i in range(1, order):
        span = work[rule + NODES + i + 1] - work[rule + NODES + i - 1]
        work[rule + SHARES + i] = (work[rule + NODES + i] - work[rule + NODES + i - 1]) / span
    # Bernoulli's numbers B(2r)/(2r)!, by Euler's recurrence.
    work[rule + BERNOULLI + 1] = 1.0 / 12.0
    for r in range(2, order):
        total = 0.0
        for j in range(1, r):
            total += work[rule + BERNOULLI + j] * work[rule + BERNOULLI + r - j]
        work[rule + BERNOULLI + r] = -total / (2 * r + 1)
    _weigh(work, rule, rule + WEIGHTS, 1.0, 0.0)


@lean
def _weigh(work: np.ndarray, rule: int, first: int, length: float, spacing: float) -> None:
    """The weights that integrate the nodes' polynomial over `length`, or with a `spacing` of 1 that sum it.

    The sum of each Chebyshev polynomial is Euler and Maclaurin's series, which ends.
    """
    order, step = PANEL_ORDER, 2.0 * spacing / length
    for m in range(0, order + 1, 2):
        moment, derivative = length / (1 - m * m) + spacing, m * m * step
        for r in range(1, m // 2 + 1):
            moment += 2.0 * work[rule + BERNOULLI + r] * derivative
            for j in range(2 * r - 1, 2 * r + 1):
                derivative *= step * (m * m - j * j) / (2 * j + 1)
        work[rule + MOMENTS + m] = moment / 2.0 if m == 0 or m == order else moment
    for i in range(order + 1):
        total = 0.0
        for m in range(0, order + 1, 2):
            total += work[rule + MOMENTS + m] * work[rule + COSINES + (m * i) % (2 * order)]
        work[first + i] = total / order * (1.0 if i == 0 or i == order else 2.0)
