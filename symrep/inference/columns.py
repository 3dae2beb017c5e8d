"""Which of a table's columns are fitted, and as what: numbers, categories or interactions."""

import dataclasses
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.inference.encoding import Encoding, Term, find_level, levels_of
from symrep.tables.cells import readings, tidy
from symrep.tables.gaps import Words
from symrep.tables.table import Dataset, Names, listed

References = Mapping[Any, Any] | str | Iterable[str]  # levels by column, or texts like "centre=3"
Interactions = str | Iterable[str | Iterable[str | int]]  # texts like "drug:age", or tuples of columns

_MOST_LEVELS_OF_FEW_ROWS = 12  # more levels than this need two rows each, on average


class Columns:
    """A user's choice among the columns of `whole`. `table` has those that are needed, with their gaps.

    `reserved` says which part some columns play instead. Of those, `strata` may still interact.
    """

    def __init__(
        self,
        whole: Dataset,
        reserved: Mapping[str, str],
        *,
        columns: Names | None = None,
        exclude: Names = (),
        unpenalized: Names = (),
        categorical: Names = (),
        reference: References = (),
        interact: Interactions = (),
        strata: Iterable[str] = (),
    ) -> None:
        self._unnamed_order = tuple(name for name in whole.names if name not in reserved)
        self._references, strata = _read_references(whole, reference), set(strata)
        self._categorical = [*whole.find_all(categorical), *self._references]
        self._interactions = _read_terms(whole, interact)
        self._unpenalised = _read_terms(whole, unpenalized)
        if single := [term[0] for term in self._interactions if len(term) < 2]:
            raise InputError(
                f"an interaction needs two columns, as in {single[0]}:age, not {single[0]!r} alone"
            )
        interacting, excluded = list(itertools.chain(*self._interactions)), whole.find_all(exclude)
        for name in [*self._categorical, *interacting]:
            if name in reserved and name not in strata:
                raise InputError(f"column {name!r} is the {reserved[name]}, so it cannot also be fitted")
        self._categorical += strata

        # A column that is named in any way is fitted, even if it looks like an identifier.
        wanted = [*self._categorical, *interacting]
        if columns is not None:
            columns = [*whole.find_all(columns), *itertools.chain(*self._unpenalised), *wanted]
        chosen = whole.choose(columns, [*excluded, *reserved], also=wanted)
        self._main = chosen.names
        self.named = {*excluded, *wanted, *(columns or itertools.chain(*self._unpenalised))}
        extra = [name for name in dict.fromkeys(interacting) if name not in self._main]
        taken = whole.take([*self._main, *extra]) if extra else chosen
        self.table = dataclasses.replace(taken, notes=chosen.notes, identifiers=chosen.identifiers)

    def encode(
        self, table: Dataset, missing: Words | None, strata: np.ndarray | None = None
    ) -> tuple[Encoding, np.ndarray, list[str]]:
        """From `table` without its gaps: the encoding, the covariates, and notes on what became of the columns."""
        categories = [name for name in table.names if name in table.labels or name in self._categorical]
        levels = {name: self._levels(table, name) for name in categories}
        terms = (*zip(self._main), *self._interactions)
        encoding, notes = Encoding(terms, levels, self._unnamed_order, missing), []
        matrix = encoding.matrix(table)
        is_constant = _is_constant(matrix, strata)
        constant = [name for name, own in levels.items() if len(own) == 1]
        left_out = frozenset(itertools.compress(encoding.names, is_constant))
        if constant or left_out:
            names = listed([*constant, *itertools.compress(encoding.names, is_constant)])
            within = "" if strata is None else " of a stratum"
            if is_constant.all():
                raise InputError(
                    f"there is nothing to fit: {names} never changes{within and ' within a stratum'}"
                )
            notes.append(f"Left out {names}: the same in every row{within}.")
            encoding = dataclasses.replace(encoding, left_out=left_out)
            terms = tuple(term for term in terms if encoding.names_of(term))
            levels = {name: levels[name] for name in itertools.chain(*terms) if name in levels}
            encoding, matrix = (
                dataclasses.replace(encoding, terms=terms, levels=levels),
                matrix[:, ~is_constant],
            )
        if levels:
            baselines = listed(f"{name}={labels[0]}" for name, labels in levels.items())
            what = "Text" if table.labels.keys() >= levels.keys() else "Categories"
            notes.append(f"{what} became indicator columns, against the baseline {baselines}.")
        return encoding, matrix, notes

    def unpenalised(self, encoding: Encoding) -> np.ndarray:
        """Whether each covariate is left out of the penalty."""
        fitted = {frozenset([name]) for name in self._main if self._unpenalised}
        fitted |= set(map(frozenset, self._interactions))
        if absent := [":".join(term) for term in self._unpenalised if frozenset(term) not in fitted]:
            raise InputError(
                f"{listed(absent)} cannot be unpenalised: it is not among the columns that are fitted"
            )
        wanted = {tuple(sorted(term)) for term in self._unpenalised}
        terms = [term for term in encoding.terms if tuple(sorted(term)) in wanted] if wanted else []
        chosen = {name for term in terms for name in encoding.names_of(term)}
        return np.fromiter(map(chosen.__contains__, encoding.names), bool)

    def _levels(self, table: Dataset, name: str) -> tuple[str, ...]:
        """With the reference first."""
        levels = levels_of(table, name)
        if name not in table.labels and len(levels) > max(len(table.rows) / 2, _MOST_LEVELS_OF_FEW_ROWS):
            raise InputError(
                f"column {name!r} has {len(levels)} values in {len(table.rows)} rows, too many for categories"
            )
        if name not in self._references:
            return levels
        given = tidy(self._references[name])
        spellings = [given, *(f"{number:.15g}" for number in readings(given).values())]
        spellings += {"true": ["1"], "false": ["0"]}.get(given.casefold(), [])
        for spelling in spellings:
            if (k := find_level(spelling, levels)) is not None:
                return levels[k], *levels[:k], *levels[k + 1 :]
        raise InputError(
            f"column {name!r} has no level {given!r} to be the reference: it has {listed(levels)}"
        )


def _is_constant(matrix: np.ndarray, strata: np.ndarray | None) -> np.ndarray:
    """Whether each column is the same in all the rows of each stratum. A few rows settle it for most."""
    first = np.zeros(len(matrix), int) if strata is None else np.unique(strata, return_index=True)[1][strata]
    few = np.linspace(0, len(matrix) - 1, 16).astype(int)
    found = (matrix[few] == matrix[first[few]]).all(axis=0)
    suspects = matrix[:, found]
    found[found] = (suspects == suspects[first]).all(axis=0)
    return found


def _read_terms(table: Dataset, given: Any) -> list[Term]:
    """Columns and interactions. A text that names no column is split at its commas, then at its colons."""
    terms: list[Term] = []
    for entry in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
        if isinstance(entry, Iterable) and not isinstance(entry, str):
            terms.append(tuple(name for part in entry for name in table.find_all(part)))
        elif not isinstance(entry, str) or table.has(entry):
            terms.append(tuple(table.find_all(entry)))
        else:
            terms += [_read_term(table, text) for text in entry.split(",") if text.strip()]
    return list({tuple(sorted(term)): term for term in reversed(terms)}.values())[::-1]


def _read_term(table: Dataset, text: str) -> Term:
    """A column's own name may hold a colon, so the longest name that the text starts with is taken."""
    cuts = [len(text), *(k for k in reversed(range(len(text))) if text[k] == ":")]
    cut = next((cut for cut in cuts if table.has(text[:cut])), cuts[-1])
    return (table.find(text[:cut]), *(_read_term(table, text[cut + 1 :]) if cut < len(text) else ()))


def _read_references(table: Dataset, given: References) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return {name: level for column, level in given.items() for name in table.find_all(column)}
    found: dict[str, Any] = {}
    for text in [given] if isinstance(given, str) else given:
        parts = str(text).split(",")
        for part in parts if all("=" in part for part in parts) else [str(text)]:
            signs = [k for k, character in enumerate(part) if character == "="]
            if not signs:
                raise InputError(f"a reference is written COLUMN=LEVEL, not {part!r}")
            cut = next((k for k in signs if table.has(part[:k])), signs[0])
            name, level = table.find(part[:cut]), part[cut + 1 :]
            if found.setdefault(name, level) != level:
                raise InputError(f"column {name!r} is given two references, {listed([found[name], level])}")
    return found
