import math

import numpy as np
import pytest

from symrep import Family, Parameter


@pytest.fixture(scope="session")
def closed_form():
    """Makes a model from a function of the parameters, which gives its results, or None if there are none.

    It counts the points that it is asked for, in `calls`.
    """

    class ClosedForm(Family):
        calls = 0

        def __init__(
            self,
            function,
            *parameters,
            results=("y",),
            simulator=None,
            allowance=None,
            scales=None,
            headline=(),
        ):
            self.function, self.takes, self.reports = function, parameters, dict.fromkeys(results, "")
            self._simulator, self.headline = simulator, headline
            super().__init__()
            self._allowance = self._by_result("allowance", allowance)
            self._scales = self._by_result("scale", scales)

        def ingredients(self):
            return []  # the tests swap simulators to see which one runs

        def predict(self, points, settings):
            found = [self.function(*values) for values in zip(*points.values(), strict=True)]
            found = [y if y is None or isinstance(y, dict) else {"y": y} for y in found]
            self.calls += len(found)
            names = [
                *self.results,
                *(name for y in found for name in y or ()),
                "free_energy",
                "residual",
                "error",
            ]
            columns = {
                name: np.array([(y or {}).get(name, math.nan) for y in found], float) for name in names
            }
            return columns | {"status": ["ok" if y else "no estimate exists" for y in found]}

    return ClosedForm


@pytest.fixture(scope="session")
def sample_mean(closed_form):
    """Makes the model of the mean of n draws from N(mu, 1), with a theory that is off by `bias`."""

    def simulator(point, rng):
        return {"y": rng.normal(point["mu"], size=point["n"]).mean()}

    def make(bias=0.0, simulator=simulator, **others):
        size = Parameter("n", at_least=1, whole=True, simulation=True)
        return closed_form(lambda mu, n=0: mu + bias, Parameter("mu"), size, simulator=simulator, **others)

    return make
