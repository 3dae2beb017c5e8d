"""A solver in one file that needs no symrep, assembled from the source of the kernel and of the library's runtime."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from symrep.compiler.kernels import Tables
from symrep.errors import InputError
from symrep.export import c, python
from symrep.export.program import program
from symrep.parameters import Parameter, unknown

if TYPE_CHECKING:
    from symrep.export.screening import Screen
    from symrep.theory import Theory

_WRITERS = {"numba": python.numba_file, "mpmath": python.mpmath_file, "c": c.c_file}


def export(
    theory: Theory,
    target: str,
    description: str = "",
    parameters: Mapping[str, Parameter] | None = None,
    tables: Tables | None = None,
    premises: Mapping[str, str] | None = None,
    screen: Screen | None = None,
) -> str:
    """The source of a solver for "numba", "mpmath" or "c".

    `description` heads the file. `parameters` gives ranges and defaults. `premises` maps the message of a refusal
    to the condition that avoids it: trusted Python text in the names of parameters or results. A `screen`
    holds conditions that take more than a line.
    """
    if target not in _WRITERS:
        raise InputError(unknown("target", str(target), _WRITERS))
    return _WRITERS[target](
        program(theory, description, parameters or {}, tables or {}, premises or {}, screen)
    )
