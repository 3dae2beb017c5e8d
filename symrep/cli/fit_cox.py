"""`symrep fit cox`."""

from argparse import ArgumentParser, Namespace

from symrep.cli.declaring import TABLE, Command, Values
from symrep.cli.regression import add_regression_arguments, report, settings, targets
from symrep.errors import InputError
from symrep.parameters import Parameter

_DESCRIPTION = """\
A penalised Cox fit of a table, with de-biased coefficients, 95% intervals, p-values and hazard ratios.

With p standardised columns it minimises -log(partial likelihood) + p eta |b|^2, or the same with another
--penalty, and reports b on the columns' own scale. Without eta=VALUE, or lam=VALUE for the lasso, the strength
is chosen by approximate leave-one-out."""

_DESIGN = {
    "entry": "when a row starts to be at risk, for delayed entry or (start, stop] rows",
    "cluster": "groups whose rows may depend on each other; the errors are robust",
    "weights": "sampling weights, such as inverse chances of treatment; the errors are robust",
    "counts": "how many subjects each row stands for",
}


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--time", metavar="COLUMN", required=True, help="the time of the event or of censoring")
    add("--event", metavar="COLUMN", required=True, help="whether it was an event: 0/1, 1/2, alive/dead, ...")
    add("--event-value", metavar="VALUE", help="the value that marks an event; all others are censored")
    add("--strata", metavar="A,B", action="append", help="groups that each have their own baseline hazard")
    for name, meaning in _DESIGN.items():
        add(f"--{name}", metavar="COLUMN", help=meaning)
    add(
        "--ties",
        choices=("efron", "breslow"),
        default="efron",
        help="the rule for tied times (default: efron)",
    )
    unchecked = "columns that only seem to show repeated subjects or entry times"
    add("--unchecked", metavar="A,B", action="append", default=[], help=unchecked)
    add_regression_arguments(parser, "new rows whose risk and survival to predict")
    add(
        "--at",
        metavar="TIMES",
        help="times for --predict, as 12,24 or 0:60:6 (default: the events' quartiles)",
    )


def _run(arguments: Namespace, values: Values) -> int:
    if arguments.predict is None and (arguments.at or arguments.predictions):
        raise InputError("--at and --predictions need --predict TABLE, the rows to predict for")
    times = None if arguments.at is None else Parameter("--at").read(arguments.at)
    files = targets(arguments)

    from symrep.inference.cox.fit import fit_cox

    options = settings(arguments, values, fit_cox, ("strata", *_DESIGN, "ties", "event_value", "unchecked"))
    fit = fit_cox(arguments.file, arguments.time, arguments.event, **options)
    caption = "Predictions, against a row at the table's means"
    return report(fit, arguments, files, lambda rows: fit.predict(rows, times), caption)


FIT = Command(
    "a penalised Cox fit with de-biased coefficients and intervals",
    "TABLE --time COLUMN --event COLUMN [eta=VALUE] [options]",
    _add_arguments,
    _run,
    (
        "trial.csv --time months --event status --unpenalized treatment --plot forest.png",
        "trial.csv --time months --event status eta=0.5 --output coefficients.csv",
        "trial.csv --time months --event status --strata stage --penalty lasso --interact treatment:age",
        "trial.csv --time months --event status --predict new.csv --at 12,24",
    ),
    _DESCRIPTION,
    TABLE,
)
