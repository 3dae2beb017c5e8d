"""Writes the simulated tables examples/data/trial.csv and new_patients.csv."""

from pathlib import Path

import numpy as np
import pandas as pd

PATIENTS, NEW_PATIENTS, GENES = 240, 3, 30

rng = np.random.default_rng(0)
n = PATIENTS + NEW_PATIENTS
covariance = 0.4 ** np.abs(np.subtract.outer(np.arange(GENES), np.arange(GENES)))
genes = rng.normal(size=(n, GENES)) @ np.linalg.cholesky(covariance).T
table = pd.DataFrame(
    {
        "treatment": rng.choice(["control", "drug"], n),
        "age": rng.normal(62, 9, n).round().astype(int),
        "stage": rng.choice(["I", "II", "III"], n),
        **{f"gene{k + 1}": genes[:, k].round(2) for k in range(GENES)},
    }
)
risk = -0.7 * (table.treatment == "drug") + 0.03 * (table.age - 62)
risk += table.stage.map({"I": 0, "II": 0.4, "III": 0.8})
risk += 0.5 * table.gene1 - 0.4 * table.gene2 + 0.3 * table.gene10
death, last_visit = rng.exponential(36 / np.exp(risk)), rng.uniform(24, 72, n)
outcome = {
    "patient": [f"P{k + 1:03}" for k in range(n)],
    "months": np.ceil(10 * np.minimum(death, last_visit)) / 10,
    "status": np.where(death <= last_visit, "dead", "alive"),
}
table = pd.DataFrame(outcome).join(table)

folder = Path(__file__).parent.parent / "examples" / "data"
table[:PATIENTS].to_csv(folder / "trial.csv", index=False)
table[PATIENTS:].drop(columns=["months", "status"]).to_csv(folder / "new_patients.csv", index=False)
