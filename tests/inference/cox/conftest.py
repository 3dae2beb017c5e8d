import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def make_study():
    def make(seed=0, n=300, resolution=None):
        """Three columns with effects, and a column for each part of a design."""
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(
            {"drug": rng.integers(0, 2, n), "age": rng.normal(size=n), "dose": rng.random(n)}
        )
        centre, family = rng.integers(0, 3, n), rng.integers(0, n // 3, n)
        risk = 0.5 * table.age - 0.7 * table.drug + 0.4 * centre + rng.normal(size=n)[family] / 2
        start = rng.uniform(0, 0.6, n) * (rng.random(n) < 0.6)
        failure, censoring = start + rng.exponential(np.exp(-risk)), start + rng.uniform(0, 3, n)
        time = np.minimum(failure, censoring)
        if resolution:
            start, time = np.floor(start / resolution), np.ceil(time / resolution)
        design = {"start": start, "centre": centre, "family": family, "share": rng.uniform(0.3, 3, n)}
        return table.assign(time=time, event=(failure < censoring) * 1, **design)

    return make
