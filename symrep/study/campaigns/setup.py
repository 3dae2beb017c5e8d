"""What every campaign sets up: its points, how its records are marked, and the file that keeps them."""

import contextlib
from collections.abc import Iterator
from typing import Any

from threadpoolctl import threadpool_limits

from symrep.parameters import Columns
from symrep.study.campaigns.journal import Journal
from symrep.study.campaigns.plan import Plan
from symrep.study.campaigns.provenance import provenance
from symrep.study.campaigns.simulable import Simulable, is_built_in
from symrep.study.identity.fingerprint import fingerprint
from symrep.study.solve import parameter_columns
from symrep.tables import records


class Setup:
    """`points` are as the simulator takes them, and `labelled` as users write them."""

    def __init__(self, model: Simulable, points: Columns, plan: Plan, **settings: Any) -> None:
        self.points = records.rows(parameter_columns(model, points, labelled=False)) or [{}]
        self.labelled = records.rows(parameter_columns(model, points)) or [{}]
        self.identity = None if is_built_in(type(model)) else fingerprint(model)
        self.origin = provenance(model, self.identity, seed=plan.seed, **settings)
        self.journal = Journal(plan.output, list(model.parameters), self.origin)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Finished points are saved however this ends. BLAS rounds differently with each number of threads."""
        with self.journal, threadpool_limits(1):
            yield
