"""A planned study: N rows in place of zeta, and the power of `fit cox` to detect one column's effect.

`detection.py` states the power at one penalty. Where the user's penalty is far too light or too heavy, `fit cox` tests
from a refit with another (`inference/cox/refits.py`). Whether it does depends on the table, so the power is a mean over
the penalties that it may end with.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel
from symrep.errors import InputError
from symrep.models.cox.laws import CompiledLaws
from symrep.models.regression.population import Population
from symrep.parameters import Columns, Parameter, distinct_points, size
from symrep.theory import Theory

PARAMETERS = (
    Parameter(
        "N",
        "the number of rows: with p, in place of zeta",
        at_least=2,
        whole=True,
        optional=True,
        typical=500,
    ),
    Parameter(
        "effect", "one column's log hazard ratio for one sd, within S; needs p", optional=True, typical=0.2
    ),
)
RESULTS = {"power": "the chance that fit cox gives the effect's column p < 0.05"}
POWER_KERNEL = RowKernel.of("symrep.models.cox.detection:power_kernel")
_SOLVED = ("S_tilde", "w", "v", "m", "g", "f", "censored")  # the kernel's last inputs

# When `fit cox` refits, and with what eta.
_CLASSICAL_EVENTS = 10  # for each column. With so many it takes a penalty of at most 1/(2 p)
_LARGEST_U2, _STEADYING_ETA = 2.0, 0.5
_HEAVIEST = 4.0  # times the Bayesian penalty 1/(2 S^2), which then replaces it

# These were set from simulations: scripts/cox_power.py measures the result.
_U2_SPREAD = 1.5  # over sqrt(events), the standard deviation of log u2 between tables
_SIGNAL_SPREAD = 0.5  # the standard deviation of the log of the S^2 that a fit estimates
_FEWEST_EVENTS, _FEWEST_ROWS = 12, 15
_SPARE_ROWS = 10  # times effect^2, the least N - p. With fewer, the test falls short of the theory
_EVENTS_TO_EXIST = 10  # times u2. With fewer and no penalty, over about 1% of tables have no estimate
_NEGLIGIBLE = 1e-9  # a chance of a refit

NEEDS_INDEPENDENT_COLUMNS = (
    "the power is predicted for independent columns, so not with a spectrum or a covariance. If the others "
    "explain a share R2 of this column's variance, give effect*sqrt(1 - R2), and S_tilde as S"
)
_NO_P_VALUES = (
    "no power: with p > N - 3, fit cox gives no p-values unless it is given the columns' covariance"
)
_FEW_SPARE_ROWS = f"no power: it is predicted only where N - p is at least {_SPARE_ROWS} effect^2"
_FEW_ROWS = f"no power: it is predicted only for at least {_FEWEST_ROWS} rows"
_FEW_EVENTS = f"no power: it is predicted only where at least {_FEWEST_EVENTS} events are expected"
_MAY_NOT_EXIST = "no power: with so few events and no penalty, some tables have no estimate; give a penalty"


def with_zeta(point: Mapping[str, Any]) -> dict[str, Any]:
    """A point, or columns of them, with N replaced by the zeta that it stands for."""
    if "N" not in point:
        return dict(point)
    return {"zeta": point["p"] / point["N"]} | {x: point[x] for x in point if x not in ("N", "zeta")}


def rows_of(point: Mapping[str, Any]) -> Any:
    return point["N"] if "N" in point else point["p"] / point["zeta"]


def check_sizes(points: Columns) -> None:
    for name in ("effect", "N"):
        if name in points and "p" not in points:
            raise InputError(f"{name} needs p, the number of columns")
    if "N" in points and "zeta" in points:
        for point in distinct_points(points, ["p", "N", "zeta"]):
            p, rows, zeta = point.values()
            if abs(p / zeta - rows) > 0.5:
                raise InputError(
                    f"N and zeta disagree: p={p:g} and N={rows:g} make zeta={p / rows:g}, not {zeta:g}. "
                    "Give one of them"
                )


def check_search(sought: set[str], result: str, named: set[str]) -> None:
    """`named` are the parameters that are sought or given."""
    if result == "power" and "effect" not in named:
        raise InputError("the power needs effect, one column's log hazard ratio for one standard deviation")
    if named >= {"N", "zeta"} and sought & {"N", "zeta", "p"}:
        raise InputError("any two of p, N and zeta fix the third: to find one of them, give only one other")


def check_effect(points: Columns, population: Population) -> None:
    for point in distinct_points(points, ["effect", *(x.name for x in population.parameters)]):
        if abs(point["effect"]) > (S := population.size(point)) * (1 + 1e-9):
            raise InputError(
                f"effect={point['effect']:g} is larger than S={S:g}, "
                "which is the length of all the coefficients together, this one included"
            )


def check_proportional_hazards(points: Columns, laws: CompiledLaws) -> None:
    """The predictor must multiply the cumulative hazard by its exponential."""
    x = np.array([-3.0, -1.0, 0.0, 1.0])
    for values in distinct_points(points, list(laws.failure.kernel.spec["parameters"])):
        base, raised = (laws.failure(values, x, predictor, 0.0)["log likelihood"] for predictor in (0.0, 1.0))
        if not np.allclose(raised, math.e * base, rtol=1e-6, atol=0):
            raise InputError(
                "effect is a log hazard ratio, so it needs a failure law with proportional hazards"
            )


def ridge_strengths(points: Columns, penalty: Formula) -> np.ndarray:
    """The eta of `fit cox` that is this penalty, at each point."""
    names, strengths = penalty.parameters, {}
    for values in distinct_points(points, names):
        if (curvature := penalty.traits(values).ridge_curvature) is None:
            raise InputError(f"the power is predicted for a ridge penalty or none, not for {penalty.text}")
        strengths[tuple(values.values())] = curvature / 2
    return np.array([strengths[tuple(points[name][row] for name in names)] for row in range(size(points))])


def obstacles(points: Columns) -> np.ndarray:
    """For each point, why its sizes alone leave it without a power, or no text."""
    rows = np.rint(rows_of(points))
    causes = {
        _NO_P_VALUES: rows - points["p"] < 3,
        _FEW_ROWS: rows < _FEWEST_ROWS,
        _FEW_SPARE_ROWS: rows - points["p"] < _SPARE_ROWS * points["effect"] ** 2,
    }
    return np.select([*causes.values()], [*causes], "")


def add_power(table: Columns, status: np.ndarray, points: Columns, eta: np.ndarray, ridge: Theory) -> None:
    """To the solved `table`. A point whose power is not known loses its results, and gets the cause as its status."""
    events = rows_of(points) * (1 - table["censored"])
    status[(eta == 0) & (events < _EVENTS_TO_EXIST * table["u2"])] = _MAY_NOT_EXIST
    status[events < _FEWEST_EVENTS] = _FEW_EVENTS
    fits = points | {name: table[name] for name in (*_SOLVED, "u2")}
    fits |= {"N": rows_of(points), "S": table["S_tilde"], "eta": eta, "events": events}
    fits |= {"point": np.arange(len(eta), dtype=float), "chance": 1.0 * (status == "ok")}
    fits = _possible(fits)
    for rule in (_when_classical, _when_too_light, _when_too_heavy):
        fits = _with_refits(fits, *rule(fits), ridge, status)
    inputs = (fits[name] for name in ("N", "p", "effect", "zeta", *_SOLVED))
    shares = fits["chance"] * POWER_KERNEL({}, *inputs)["power"]
    table["power"] = np.bincount(fits["point"].astype(int), shares, len(eta)).astype(float)
    for column in table.values():
        column[status != "ok"] = np.nan


# Each rule gives, for each fit, the chance that it is replaced and the eta that replaces it.


def _when_classical(fits: Columns) -> tuple[np.ndarray, np.ndarray]:
    surplus = fits["events"] + 0.5 - _CLASSICAL_EVENTS * fits["p"]
    spread = np.sqrt(fits["events"] * fits["censored"].clip(1e-9))  # of the binomial count of events
    return _normal_cdf(surplus / spread), np.minimum(fits["eta"], 1 / (2 * fits["p"]))


def _when_too_light(fits: Columns) -> tuple[np.ndarray, np.ndarray]:
    excess = np.log(fits["u2"] / _LARGEST_U2) * np.sqrt(fits["events"]) / _U2_SPREAD
    return _normal_cdf(excess), np.maximum(fits["eta"], _STEADYING_ETA)


def _when_too_heavy(fits: Columns) -> tuple[np.ndarray, np.ndarray]:
    bayesian = 1 / (2 * fits["S"] ** 2)
    with np.errstate(divide="ignore"):
        excess = np.log(fits["eta"] / (_HEAVIEST * bayesian)) / _SIGNAL_SPREAD
    return _normal_cdf(excess), np.minimum(fits["eta"], bayesian)


def _with_refits(
    fits: Columns, chance: np.ndarray, eta: np.ndarray, ridge: Theory, status: np.ndarray
) -> Columns:
    """Each fit shares its chance with its refit. One that cannot be solved sets its point's `status`."""
    chance = chance * (eta != fits["eta"])
    refits = _possible(fits | {"chance": fits["chance"] * chance, "eta": eta})
    if not size(refits):
        return fits
    solved = ridge.solve(refits)
    for point, cause in zip(refits["point"].astype(int), solved["status"], strict=True):
        if cause != "ok":
            status[point] = f"no power: at the penalty with which fit cox would refit, {cause}"
    refits |= {name: solved[name] for name in (*_SOLVED, "u2")}
    kept = fits | {"chance": fits["chance"] * (1 - chance)}
    return _possible({name: np.append(kept[name], refits[name]) for name in fits})


def _possible(fits: Columns) -> Columns:
    return {name: column[fits["chance"] > _NEGLIGIBLE] for name, column in fits.items()}


def _normal_cdf(x: np.ndarray) -> np.ndarray:
    """Without SciPy, whose import would take longer than the whole search."""
    return np.array([math.erfc(-value / math.sqrt(2)) / 2 for value in x.tolist()])
