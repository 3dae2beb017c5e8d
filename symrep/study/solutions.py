"""What `solve` knows of the solution that it has found: whether it is stable and dominant, and the others."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from symrep.compiler.kernels import Tables
from symrep.numeric.state import SMALL, SOLVED
from symrep.parameters import Columns, Parameter, Record, refuse_collisions, size
from symrep.study.branches import seeds
from symrep.study.branches.atlas import Atlas
from symrep.study.branches.columns import columns_of, places_of
from symrep.study.branches.dominance import Dominance, are_least, are_winners
from symrep.study.branches.follower import Follower, Nodes, Span, picked
from symrep.study.branches.stability import Stability
from symrep.study.curve import axes
from symrep.study.progress import progress
from symrep.study.solve import Settings, Solvable, tabulated
from symrep.tables.records import ResultColumns
from symrep.theory import Theory

LABELS = ("stable", "dominant")
# In runs of the kernel: for the searches that a plain `solve` makes at a point and along a sweep, and for one that the
# user has asked for. A run with very many nodes counts as several, so that a thousand take at most about 0.3 s.
_POINT_EFFORT, _SWEEP_EFFORT, FULL_EFFORT = 8e3, 5e4, 2e5
_LEAST_RUNS = 150  # that a search takes. One that could not finish is not begun
_SHORTEST_SWEEP = 5
_BATCH = 4096
_ROUGH_ENERGY = 1e-5  # the relative error in the free energy of a solution that is not resolved
_REACH = 3.0  # in e-folds of a parameter, over which `--all` follows each solution to find its twins


class Phase(NamedTuple):
    """What kind of solution a record is, and its order parameters, each as a share of its range."""

    kind: tuple[object, ...]
    order: list[float]


class Branching(Solvable, Protocol):
    """What a search for several solutions needs of a model. `study.declaration` says what each member means."""

    tables: Tables

    @property
    def predicts_by_itself(self) -> bool: ...
    @property
    def theory(self) -> Theory: ...
    def is_convex(self, points: Columns) -> bool: ...
    def branching(self, points: Columns) -> Theory | None: ...
    def phase(self, record: Record) -> Phase | None: ...
    def rough_solutions(self, points: Columns) -> Columns | None: ...
    def objections(self, table: Mapping[str, np.ndarray]) -> list[str]: ...


class Census:
    """The solutions at one point that a search finds. `known` may hold a row of a table that is one of them."""

    def __init__(
        self, follower: Follower, known: np.ndarray, *, is_thorough: bool = False, enough: float = -np.inf
    ) -> None:
        self.follower, self._stability = follower, Stability(follower)
        self.nodes = seeds.all_solutions(
            follower, self._stability, known, is_thorough=is_thorough, enough=enough
        )
        self.are_stable = self._stability.are_stable(self.nodes)

    def extend(self, places: np.ndarray) -> None:
        """Add the solutions that are reached from these places."""
        self.nodes = seeds.with_solutions_from(self.follower, self._stability, self.nodes, places)
        self.are_stable = self._stability.are_stable(self.nodes)

    def dominance(self, are_rivals: np.ndarray) -> np.ndarray:
        energies = np.where(are_rivals, self.nodes["energy"], np.nan)
        return are_winners(self.follower, energies, self.nodes["error"], self.nodes["values"])

    def are_decided(self, energies: np.ndarray) -> np.ndarray:
        """Whether no solution that is still to be found, or to be resolved, may lie below each of these."""
        rivals, are_on_an_edge = seeds.unresolved_rivals(self.follower, self._stability)
        least = np.where(are_on_an_edge, -np.inf, rivals["energy"]).min(initial=np.inf)
        return ~(least < energies - _ROUGH_ENERGY * abs(energies)) & (not self.follower.is_exhausted)

    def nearest_stable(self, values: np.ndarray) -> Nodes:
        """The stable solution that is nearest to these values of the unknowns, or none."""
        stable, follower = picked(self.nodes, self.are_stable), self.follower
        # An edge is infinitely far in a logarithm, so the smallest values count as equal.
        least = np.where(follower.signs != 0, 1e-9, 1.0) * follower.typical
        gaps = np.arcsinh(follower.values(stable["place"]) / least) - np.arcsinh(values / least)
        return picked(stable, np.argsort((gaps[:, 1:] ** 2).sum(axis=1), kind="stable")[:1])


@np.errstate(all="ignore")
def stable_solutions(
    theory: Theory, tables: Tables, points: Columns, start: Mapping[str, float]
) -> dict[str, Any]:
    """`Theory.solve`, with a column `stable`. Where the driver finds an unstable solution or none, a search is made."""
    table = theory.solve(points, tables=tables, start=start)
    is_solved = np.array([status == "ok" for status in table["status"]])
    is_known, is_stable = np.zeros((2, len(is_solved)), dtype=bool)
    for rows, span in _sweeps(theory, points, is_solved):
        follower = Follower(theory, tables, _point(points, rows[0]), start, span, np.inf)
        stability = Stability(follower)
        for batch in (rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)):
            nodes = follower.inspect(follower.at(places_of(follower, table | points, batch)))
            is_known[batch], is_stable[batch] = nodes["status"] == SOLVED, stability.are_stable(nodes)
            is_stable[batch] &= ~(follower.are_past_a_bound(nodes) | follower.are_on_a_bound(nodes))
    for row in np.flatnonzero(~is_solved | (is_known & ~is_stable)).tolist():
        # What is not resolved may be the solution that is wanted, unless the driver has only been drawn to a bound.
        if is_solved[row] or theory.bounds or table["status"][row].startswith("no solution found"):
            follower = Follower(theory, tables, _point(points, row), start, None, _POINT_EFFORT)
            census = Census(
                follower, places_of(follower, table, [row] * int(is_solved[row])), is_thorough=True
            )
            if len(nearest := census.nearest_stable(follower.start)):
                for name, column in columns_of(follower, nearest).items():
                    table[name][row] = column[0]
                table["status"][row], is_known[row], is_stable[row] = "ok", True, True
    for name in theory.iterated:
        if (
            theory.kernel.spec["unknowns"][name] == "real"
        ):  # what a symmetry keeps at 0 is left with the solver's error
            table[name][abs(table[name]) <= 2 * SMALL * table["error"]] = 0.0
    return table | {"stable": flags(is_stable, is_known)}


def labelled(model: Branching, points: Columns, settings: Settings) -> ResultColumns:
    """The model's predictions. If they say which are `stable`, they also say which are `dominant`."""
    predicted = model.predict(points, settings)
    table = tabulated(model, points, predicted)
    if "stable" in predicted and not table.keys() & {*LABELS}:
        stable = predicted["stable"]
        table["stable"] = stable
        table["dominant"] = predicted.get("dominant") or (
            stable if model.is_convex(points) else _dominance(model, points, predicted, settings)
        )
    return table


def every_solution(model: Branching, points: Columns, settings: Settings) -> ResultColumns:
    """A row for each solution at each point, in the order of their free energies."""
    refuse_collisions([*model.parameters, *model.results], LABELS, "to list its solutions, the model")
    predicted, parts = model.predict(points, settings), []
    with progress(size(points), "point") as advance:
        for row in range(size(points)):
            point = {name: column[[row]] for name, column in points.items()}
            own = {name: column[row : row + 1] for name, column in predicted.items()}
            label = [True if model.is_convex(point) and own["status"] == ["ok"] else None]
            found = None if model.is_convex(point) else _listed(model, point, own, settings)
            point, own = found or (point, own | dict.fromkeys(LABELS, label))
            parts.append(tabulated(model, point, own) | {name: own[name] for name in LABELS})
            advance(1)
    return concatenated(parts)


def concatenated(parts: list[ResultColumns]) -> ResultColumns:
    if len(parts) == 1:
        return parts[0]
    return {
        name: np.concatenate([part[name] for part in parts])
        if all(isinstance(part[name], np.ndarray) for part in parts)
        else [
            x for part in parts for x in (part[name] if isinstance(part[name], list) else part[name].tolist())
        ]
        for name in parts[0]
        if all(name in part for part in parts)
    }


@np.errstate(all="ignore")
def _listed(
    model: Branching, point: Columns, own: dict[str, Any], settings: Settings
) -> tuple[Columns, dict[str, Any]] | None:
    """The point once for each of its solutions, and their results. `own` is what the model predicts there."""
    if (theory := model.branching(point)) is None:
        return None
    follower = Follower(theory, model.tables, _point(point, 0), settings.start, None, FULL_EFFORT)
    is_known = own["status"] == ["ok"] and own.keys() >= {*theory.iterated}
    known = places_of(follower, own) if is_known else np.empty((0, len(follower.names)))
    census = Census(follower, known, is_thorough=True)
    for name in theory.parameters:
        if not model.parameters[name].whole:
            census.extend(_twins(model, census, _point(point, 0), name))
    columns = columns_of(follower, census.nodes)
    repeated = {name: np.repeat(column, len(census.nodes)) for name, column in point.items()}
    are_admitted = np.array([not cause for cause in model.objections(columns | repeated)], dtype=bool)
    if not are_admitted.any():
        return None
    order = np.argsort(census.nodes["energy"], kind="stable")
    order = order[are_admitted[order]]
    dominant = census.dominance(census.are_stable & are_admitted)
    columns |= {"stable": census.are_stable, "dominant": dominant}
    found: dict[str, Any] = {name: column[order] for name, column in columns.items()}
    found["dominant"] = flags(
        dominant[order], (~dominant | census.are_decided(census.nodes["energy"]))[order]
    )
    return {name: column[order] for name, column in repeated.items()}, found | {"status": ["ok"] * len(order)}


def _twins(model: Branching, census: Census, point: Record, name: str) -> np.ndarray:
    """Where the branches through the known solutions come back to this point, as one parameter varies."""
    span = _around(model.parameters[name], point[name])
    follower = Follower(census.follower.theory, model.tables, point, {}, span, _SWEEP_EFFORT)
    here, places = (
        follower.places(np.full(len(follower.names), point[name]))[:1],
        census.nodes["place"].copy(),
    )
    places[:, 0] = here
    sheets = [sheet for sheet in Atlas(follower, places, suffice=True).sheets if sheet.covers(here)[0]]
    places = np.concatenate([places[:0], *(sheet.guesses(follower, here)["place"] for sheet in sheets)])
    places[:, 0] = 0.0
    return places


def _around(parameter: Parameter, value: float) -> Span:
    """A wide part of the parameter's range."""
    axis, *other_half = axes(parameter, [])
    if not other_half and math.isfinite(position := axis.position(value)):
        return Span(parameter.name, axis.value(position - _REACH), axis.value(position + _REACH))
    lower, upper = (-math.inf, math.inf) if other_half else (axis.lower, axis.upper)
    return Span(parameter.name, max(value - 1 - abs(value), lower), min(value + 1 + abs(value), upper))


@np.errstate(all="ignore")
def _dominance(model: Branching, points: Columns, table: dict[str, Any], settings: Settings) -> Any:
    """One trace serves a whole sweep. A point that lies on none of its sheets has a search of its own."""
    theory, stable = model.theory, np.asarray(table["stable"], dtype=float)
    is_known, is_dominant = stable == 0, np.zeros(len(stable), dtype=bool)
    if not table.keys() >= {*theory.iterated}:
        return [None] * len(stable)
    for rows, span in _sweeps(theory, points, stable == 1):
        if span is None or len(rows) < _SHORTEST_SWEEP or model.parameters[span.name].whole:
            continue
        follower = Follower(
            theory, model.tables, _point(points, rows[0]), settings.start, span, _SWEEP_EFFORT
        )
        if follower.has_averages and 2 * _LEAST_RUNS * follower.cost > _SWEEP_EFFORT:
            continue
        places = places_of(follower, table | points, rows)
        atlas = Atlas(follower, places[[0, len(rows) // 2, -1]])
        sheets = [sheet for sheet in atlas.sheets if sheet.is_stable]
        dominance, matches = Dominance(atlas), np.zeros(len(rows))
        for sheet in sheets:
            is_on_it = sheet.holds(follower, places)
            matches += is_on_it
            is_dominant[rows[is_on_it]] = dominance.are_dominant(sheet, places[is_on_it, 0])
        is_known[rows] = (matches == 1) & atlas.is_complete & ~dominance.are_in_doubt(places[:, 0])
        if not atlas.is_complete:
            stable[rows] = np.nan  # a search at each point would cost still more
    for row in np.flatnonzero((stable == 1) & ~is_known).tolist():
        follower = Follower(theory, model.tables, _point(points, row), settings.start, None, _POINT_EFFORT)
        if follower.has_averages and _LEAST_RUNS * follower.cost > _POINT_EFFORT:
            continue
        own = follower.inspect(follower.at(place := places_of(follower, table, [row])))
        census = Census(
            follower, place, enough=own["energy"][0] - _ROUGH_ENERGY * (abs(own["energy"][0]) + SMALL)
        )
        energies = [*own["energy"], *census.nodes["energy"][census.are_stable]]
        errors = [table["error"][row], *census.nodes["error"][census.are_stable]]
        is_dominant[row] = are_least(np.array(energies), np.array(errors))[0]
        is_known[row] = not is_dominant[row] or census.are_decided(own["energy"])[0]
    return flags(is_dominant, is_known)


def _sweeps(theory: Theory, points: Columns, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, Span | None]]:
    """The wanted rows, in groups that differ only in the parameter with the most values, and its span in each."""
    rows = np.flatnonzero(wanted)
    varied = {
        name: len(np.unique(x)) for name in theory.parameters if len(rows) > 1 and np.ptp(x := points[name])
    }
    if not varied:
        yield from [(rows, None)] * bool(len(rows))
        return
    along = max(varied, key=varied.__getitem__)
    groups = [rows]
    if others := [points[name][rows] for name in varied if name != along]:
        order = np.lexsort(others)
        groups = np.split(rows[order], 1 + np.flatnonzero(np.diff(np.array(others)[:, order]).any(axis=0)))
    for group in groups:
        low, high = float(points[along][group].min()), float(points[along][group].max())
        yield group, Span(along, low, high) if low < high else None


def _point(points: Columns, row: int) -> dict[str, float]:
    return {name: float(column[row]) for name, column in points.items()}


def flags(values: np.ndarray, is_known: np.ndarray) -> Any:
    """A column of booleans, with None for what is not known."""
    return (
        values
        if is_known.all()
        else [x if known else None for x, known in zip(values.tolist(), is_known, strict=True)]
    )
