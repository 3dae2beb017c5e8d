"""A solver in one file that needs no symrep, assembled from the source of the kernel and of the library's runtime."""

from collections.abc import Mapping

from symrep.compiler.kernels import Tables
from symrep.errors import InputError
from symrep.export import c, python
from symrep.export.program import program
from symrep.export.screening import Screen
from symrep.parameters import Parameter, unknown

_WRITERS = {"numba": python.numba_file, "mpmath": python.mpmath_file, "c": c.c_file}


def export(
    screen: Screen,
    target: str,
    description: str,
    parameters: Mapping[str, Parameter],
    tables: Tables,
) -> str:
    """The source of a solver for "numba", "mpmath" or "c". `description` heads the file."""
    if target not in _WRITERS:
        raise InputError(unknown("target", str(target), _WRITERS))
    return _WRITERS[target](program(screen, description, parameters, tables))
