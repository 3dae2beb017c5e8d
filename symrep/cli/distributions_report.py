"""What `distributions` prints and saves."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from symrep.cli.report import with_error
from symrep.parameters import Record
from symrep.study.distributions.distribution import Distribution
from symrep.study.distributions.point import Distributions
from symrep.tables import output, records

_LEVELS = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
_MOST_ATOMS = 10


def emit(found: Distributions, origin: Record, path: Path | None, arguments: Namespace) -> None:
    if path:
        is_json = path.suffix.lower() == ".json"
        output.write(path, _as_json(found, origin) if is_json else output.as_csv(_rows(found)))
    print((_as_json if arguments.json else _summary)(found, origin), end="")
    if arguments.plot:
        from symrep.plots import figures

        figures.save(found.plot(), Path(arguments.plot))


def _summary(found: Distributions, origin: Record) -> str:
    heading = found.point | {name: origin[name] for name in ("trials", "seed") if name in origin}
    words = " ".join(f"{name}={output.shown(value)}" for name, value in heading.items())
    sections = (_section(law, found.is_sampled) for law in found.values())
    return "\n\n".join(filter(None, [words, *sections])) + "\n"


def _as_json(found: Distributions, origin: Record) -> str:
    return output.as_json(
        found.record | origin | {"quantities": {x: _entry(law) for x, law in found.items()}}
    )


def _rows(found: Distributions) -> list[Record]:
    """A row for each node of each grid. An atom's mass stands on the second of its two."""
    rows = []
    for name, law in found.items():
        x = law.grid.x
        masses = np.where(law.grid.are_left_limits, 0.0, [law.atoms.get(place, 0.0) for place in x])
        table = {"quantity": [name] * len(x), **law.grid._asdict(), "mass": masses}
        rows += records.rows(table | _simulated_cdf(law))
    return rows


def _section(law: Distribution, is_sampled: bool) -> str:
    simulated, lines = law.simulated, []
    heaviest = sorted(law.atoms, key=law.atoms.__getitem__)[-_MOST_ATOMS:]
    for place in sorted(heaviest):
        lines.append({"": f"mass at {place:g}", "theory": output.shown(law.atoms[place])})
        if simulated:
            lines[-1]["simulation"] = with_error(simulated.atoms[place], simulated.atoms_se[place])
    places = law.quantile(_LEVELS)
    places[abs(places) < law.error * np.ptp(places[2:5])] = 0  # or a symmetric law's median would be 1e-17
    for level, place in zip(_LEVELS, places, strict=True):
        lines.append({"": f"{level:.0%} quantile", "theory": output.shown(place)})
        if simulated:
            lines[-1]["simulation"] = f"{np.quantile(simulated.values, level, method='inverted_cdf'):.4g}"
    notes = [f"The theory is sampled: its chances have standard errors of up to {law.error:.2g}."]
    notes *= is_sampled
    if len(law.atoms) > _MOST_ATOMS:
        notes.append(f"{len(law.atoms) - _MOST_ATOMS} lighter atoms are left out; --json gives each.")
    if simulated:
        notes.append(
            f"The distribution functions differ by at most {simulated.gap:.2g}, "
            f"over {len(simulated.values):,} simulated values."
        )
    return "\n".join([law.name + f": {law.meaning}" * bool(law.meaning), output.as_table(lines), *notes])


def _entry(law: Distribution) -> dict[str, Any]:
    atoms = [{"place": place, "mass": mass} for place, mass in law.atoms.items()]
    entry: dict[str, Any] = {"meaning": law.meaning, "atoms": atoms, "error": law.error}
    entry["quantiles"] = dict(zip(map(str, _LEVELS), law.quantile(_LEVELS), strict=True))
    if simulated := law.simulated:
        entry |= {"gap": simulated.gap, "count": len(simulated.values)}
        for atom in atoms:
            atom |= {"mass_sim": simulated.atoms[atom["place"]], "mass_se": simulated.atoms_se[atom["place"]]}
    return entry | law.grid._asdict() | _simulated_cdf(law)


def _simulated_cdf(law: Distribution) -> dict[str, np.ndarray]:
    if not law.simulated:
        return {}
    x = law.grid.x
    return {"cdf_sim": law.simulated.cdf(np.where(law.grid.are_left_limits, np.nextafter(x, -np.inf), x))}
