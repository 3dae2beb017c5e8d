"""`symrep fit ising`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from symrep.cli.declaring import TABLE, Command, Values, add_outputs, add_table_arguments
from symrep.tables import output

_DESCRIPTION = """\
The graph behind a table of binary samples, with a row for each sample and a column for each spin.

With the spins coded -1 and +1, each is regressed on the others by minimising
    mean over samples of loss(s0 (h + J.s)) + lam |J|_1.
Without lam=VALUE, each coupling's penalty follows the noise of its gradient, so that rare and common items
meet the same evidence. The report says what precision and recall to expect."""


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--loss",
        default="logistic",
        help="logistic (default), quadratic, screening, or a convex formula in y",
    )
    kept = "keep an edge that both of its ends select (and, the default), or either (or)"
    add("--rule", choices=("and", "or"), type=str.lower, default="and", help=kept)
    add("--no-fields", action="store_true", help="hold h at 0, for spins that are as often up as down")
    resamples = "resample the rows B times, for each edge's interval and chance of selection"
    add("--bootstrap", type=int, metavar="B", help=resamples)
    add_table_arguments(parser)
    add_outputs(parser, "save the edges (.csv), all results (.json) or the graph (.graphml)")


def _run(arguments: Namespace, values: Values) -> int:
    from symrep.inference.ising.fit import fit_ising, read_parameters
    from symrep.inference.ising.result import EXTENSIONS
    from symrep.models.ising.losses import margin_loss

    target = None if arguments.output is None else output.destination(arguments.output, EXTENSIONS)
    lam, parameters = read_parameters(margin_loss(arguments.loss), values)
    options = ("rule", "bootstrap", "columns", "exclude", "missing", "drop_missing", "sheet")
    settings: dict[str, Any] = {name: getattr(arguments, name) for name in options} | parameters
    fit = fit_ising(arguments.file, arguments.loss, lam, fields=not arguments.no_fields, **settings)
    if target:
        fit.save(target)
    if arguments.plot:
        from symrep.plots import figures

        figures.save(fit.plot(), Path(arguments.plot))
    if arguments.json:
        sys.stderr.writelines(f"{note}\n" for note in fit.notes)
    print(output.as_json(fit.to_dict()) if arguments.json else f"{fit}\n", end="")
    return 0


FIT = Command(
    "the graph behind a table of binary samples",
    "TABLE [lam=VALUE] [options]",
    _add_arguments,
    _run,
    (
        "symptoms.csv --plot graph.png",
        "symptoms.csv --bootstrap 1000 --output edges.csv",
        "symptoms.csv lam=0.1 --rule or --output graph.graphml",
        "spins.csv lam=0.2 --loss quadratic --no-fields --output edges.csv",
    ),
    _DESCRIPTION,
    TABLE,
)
