"""`symrep fit cox`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from symrep.cli.declaring import TABLE, Command, Values, add_outputs, add_table_arguments
from symrep.errors import InputError
from symrep.parameters import Parameter, unknown
from symrep.tables import output

_DESCRIPTION = """\
A ridge Cox fit of a table, with de-biased coefficients, 95% intervals, p-values and hazard ratios.

With p standardised columns it minimises -log(partial likelihood) + p eta |b|^2, and reports b on the columns'
own scale. Without eta=VALUE, the penalty is chosen by approximate leave-one-out."""


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--time", metavar="COLUMN", required=True, help="the time of the event or of censoring")
    add("--event", metavar="COLUMN", required=True, help="whether it was an event: 0/1, 1/2, alive/dead, ...")
    add("--event-value", metavar="VALUE", help="the value that marks an event; all others are censored")
    add_table_arguments(parser)
    add(
        "--ties",
        choices=("efron", "breslow"),
        default="efron",
        help="the rule for tied times (default: efron)",
    )
    add("--no-standardize", action="store_true", help="penalise the coefficients on the columns' own scale")
    add(
        "--unpenalized",
        metavar="A,B",
        action="append",
        default=[],
        help="columns to leave out of the penalty",
    )
    add(
        "--unchecked",
        metavar="A,B",
        action="append",
        default=[],
        help="columns that only seem to show repeated subjects or entry times",
    )
    add("--covariance", metavar="FILE", help="the population's covariance, which intervals at p >= N need")
    add("--predict", metavar="TABLE", help="new rows whose risk and survival to predict")
    add(
        "--at",
        metavar="TIMES",
        help="times for --predict, as 12,24 or 0:60:6 (default: the events' quartiles)",
    )
    add("--predictions", metavar="FILE", help="write the predictions to this CSV or JSON file")
    add_outputs(parser, "save the coefficients (.csv) or all results (.json)")


def _run(arguments: Namespace, values: Values) -> int:
    for name in values.keys() - {"eta"}:
        raise InputError(unknown("parameter", name, ["eta"]))
    if arguments.predict is None and (arguments.at or arguments.predictions):
        raise InputError("--at and --predictions need --predict TABLE, the rows to predict for")
    times = None if arguments.at is None else Parameter("--at", at_least=0).read(arguments.at)
    target, predictions_target = (
        None if name is None else output.destination(name, output.TABLE_EXTENSIONS)
        for name in (arguments.output, arguments.predictions)
    )

    from symrep.inference.cox.fit import fit_cox

    options = (
        "ties",
        "unpenalized",
        "covariance",
        "event_value",
        "columns",
        "exclude",
        "missing",
        "drop_missing",
        "sheet",
        "unchecked",
    )
    settings: dict[str, Any] = {name: getattr(arguments, name) for name in options} | values
    fit = fit_cox(
        arguments.file, arguments.time, arguments.event, standardize=not arguments.no_standardize, **settings
    )
    result, predictions = fit.to_dict(), []
    if arguments.predict is not None:
        try:
            result["predictions"] = predictions = fit.predict(arguments.predict, times).to_dict("records")
        except InputError as cause:
            raise InputError(f"cannot predict for {arguments.predict}: {cause}") from None

    if target:
        is_json = target.suffix.lower() == ".json"
        output.write(target, output.as_json(result) if is_json else output.as_csv(result["coefficients"]))
    if predictions_target:
        output.save(predictions_target, predictions)
    if arguments.plot:
        from symrep.plots import figures

        figures.save(fit.plot(), Path(arguments.plot))
    if arguments.json:
        print(output.as_json(result), end="")
        return 0
    print(fit)
    if predictions and not predictions_target:
        print(f"\nPredictions, against a row at the table's means:\n{output.as_table(predictions)}")
    return 0


FIT = Command(
    "a penalised Cox fit with de-biased coefficients and intervals",
    "TABLE --time COLUMN --event COLUMN [eta=VALUE] [options]",
    _add_arguments,
    _run,
    (
        "trial.csv --time months --event status --unpenalized treatment --plot forest.png",
        "trial.csv --time months --event status eta=0.5 --output coefficients.csv",
        "trial.csv --time months --event status --predict new.csv --at 12,24",
    ),
    _DESCRIPTION,
    TABLE,
)
