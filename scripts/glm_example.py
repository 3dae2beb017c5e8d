"""Simulates the table of docs/fit-glm.md: python scripts/glm_example.py"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

FOLDER = Path(__file__).parents[1] / "examples" / "data"


def clinic(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """One true predictor drives three responses: as log odds, as a log mean count, and in thousands."""
    programme, age = rng.choice(["no", "yes"], rows), rng.normal(65, 10, rows).round()
    ward = rng.choice(["A", "B", "C"], rows)
    markers = pd.DataFrame(
        rng.normal(size=(rows, 40)).round(2), columns=[f"marker{k + 1}" for k in range(40)]
    )
    predictor = -0.8 * (programme == "yes") + 0.04 * (age - 65) + 0.6 * (ward == "C")
    predictor += 0.7 * markers["marker1"] - 0.5 * markers["marker2"]
    columns = {
        "readmitted": np.where(rng.random(rows) < special.expit(predictor), "yes", "no"),
        "visits": rng.poisson(np.exp(predictor) * rng.gamma(4, 1 / 4, rows)),
        "cost": (20_000 + 1000 * (predictor + rng.standard_t(2, rows))).round().astype(int),
        "programme": programme,
        "age": age.astype(int),
        "ward": ward,
    }
    return pd.concat([pd.DataFrame(columns), markers], axis=1)


if __name__ == "__main__":
    table = clinic(303, np.random.default_rng(0))
    table[:300].to_csv(FOLDER / "clinic.csv", index=False)
    table[300:].drop(columns=["readmitted", "visits", "cost"]).to_csv(
        FOLDER / "new_admissions.csv", index=False
    )
