"""Writes the simulated tables examples/data/registry.csv and new_registrations.csv."""

from pathlib import Path

import numpy as np
import pandas as pd

DIAGNOSED, NEW_PATIENTS, CENTRES, PRACTICES, MARKERS = 700, 3, 6, 150, 40

rng = np.random.default_rng(0)
n = DIAGNOSED
practice = rng.integers(PRACTICES, size=n)
centre = practice % CENTRES
table = pd.DataFrame(
    {
        "centre": centre + 1,
        "practice": [f"G{k + 1:03}" for k in practice],
        # The centres with the sickest patients use the drug most, so a fit that ignores them misses its effect.
        "treatment": np.where(rng.random(n) < 0.15 + 0.14 * centre, "drug", "control"),
        "age": rng.normal(62, 9, n).round().astype(int),
        "stage": rng.choice([1, 2, 3], n),
        **{f"marker{k + 1}": rng.normal(size=n).round(2) for k in range(MARKERS)},
    }
)
is_treated = table.treatment == "drug"
risk = 0.35 * centre + 0.03 * (table.age - 62) + 0.4 * (table.stage - 1)
risk += 0.4 * table.marker1 - 0.3 * table.marker2 + is_treated * (-0.6 + 0.5 * table.marker3)
death, registered = rng.exponential(130 / np.exp(risk)), rng.uniform(0, 12, n).round(1)
last_visit = registered + rng.uniform(12, 60, n)
outcome = {
    "registered": registered,
    "months": np.ceil(10 * np.minimum(death, last_visit)) / 10,
    "status": np.where(death <= last_visit, "dead", "alive"),
}
table = pd.DataFrame(outcome).join(table)[death > registered]  # those who died first were never registered

folder = Path(__file__).parent.parent / "examples" / "data"
table[NEW_PATIENTS:].to_csv(folder / "registry.csv", index=False)
table[:NEW_PATIENTS].drop(columns=["months", "status"]).to_csv(folder / "new_registrations.csv", index=False)
