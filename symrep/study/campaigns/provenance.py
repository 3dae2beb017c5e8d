"""How results were made, as a few flat fields that are saved with every record."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.parameters import Record
from symrep.version import __version__

if TYPE_CHECKING:
    from symrep.study.campaigns.simulable import Simulable
    from symrep.study.identity.fingerprint import Fingerprint

_LISTED = 12  # a longer list of numbers is recorded by its hash


def provenance(model: Simulable, simulator: Fingerprint | None = None, **settings: Any) -> Record:
    origin = {name: _described(value) for name, value in model.origin.items()}
    if simulator:
        origin["simulator"] = f"sha256 {simulator.digest}"
    start = ",".join(f"{name}={value}" for name, value in settings.pop("start", {}).items())
    return origin | ({"start": start} if start else {}) | settings | {"version": __version__}


def _described(value: Any) -> Any:
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if hasattr(value, "free_symbols"):
        return str(value)
    if isinstance(value, np.ndarray | list) and (numbers := np.asarray(value)).dtype.kind in "iuf":
        if numbers.size <= _LISTED:
            return ",".join(map(repr, numbers.ravel().tolist()))
        return f"{numbers.size} values, sha256 {_hash(numbers.astype(float).tobytes())}"
    if hasattr(value, "adj"):  # a networkx graph, whose pickle changes as it caches views
        return f"Graph, sha256 {_hash(repr((list(value), list(value.edges(data=True)))).encode())}"
    import cloudpickle

    return f"{type(value).__name__}, sha256 {_hash(cloudpickle.dumps(value))}"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
