"""What the commands that fit a regression to a table share."""

import inspect
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from symrep.cli.declaring import Values, add_outputs, add_table_arguments
from symrep.errors import InputError
from symrep.tables import output

if TYPE_CHECKING:
    import pandas as pd

    from symrep.inference.report import RegressionFit

_LISTS = {
    "categorical": ("A,B", "columns whose numbers are codes"),
    "reference": ("COLUMN=LEVEL", "the level of a category that the others are compared with"),
    "interact": ("A:B", "a product of columns to fit as well"),
    "unpenalized": ("A,B", "columns to leave out of the penalty"),
}
_SHARED = (
    *_LISTS,
    "penalty",
    "covariance",
    "adjust",
    "columns",
    "exclude",
    "missing",
    "drop_missing",
    "sheet",
)


class Targets(NamedTuple):
    results: Path | None
    predictions: Path | None


def add_regression_arguments(parser: ArgumentParser, predicting: str) -> None:
    add = parser.add_argument
    add_table_arguments(parser)
    for name, (form, meaning) in _LISTS.items():
        add(f"--{name}", metavar=form, action="append", default=[], help=meaning)
    add(
        "--penalty",
        metavar="FORMULA",
        help="ridge (the default), lasso, elastic-net, or a convex formula in b",
    )
    add("--no-standardize", action="store_true", help="penalise the coefficients on the columns' own scale")
    add("--covariance", metavar="FILE", help="the population's covariance, which intervals at p >= N need")
    adjusting = "the rule for p_adjusted: Holm's (the default), or for the false discovery rate"
    add("--adjust", choices=("holm", "fdr"), default="holm", help=adjusting)
    add_outputs(parser, "save the coefficients (.csv) or all results (.json)")
    add("--predict", metavar="TABLE", help=predicting)
    add("--predictions", metavar="FILE", help="write the predictions to this CSV or JSON file")


def targets(arguments: Namespace) -> Targets:
    """The files to write, checked before the fit."""
    if arguments.predict is None and arguments.predictions:
        raise InputError("--predictions needs --predict TABLE, the rows to predict for")
    names = arguments.output, arguments.predictions
    return Targets(
        *(None if name is None else output.destination(name, output.TABLE_EXTENSIONS) for name in names)
    )


def settings(
    arguments: Namespace, values: Values, fit: Callable[..., Any], own: Iterable[str]
) -> dict[str, Any]:
    """The keywords for `fit`: the shared options, its `own`, and the values of the formulas' parameters."""
    for name in values.keys() & inspect.signature(fit).parameters.keys() - {"eta", "lam", "parameters"}:
        raise InputError(
            f"{name} cannot be a parameter; the options are written like --{name.replace('_', '-')} VALUE"
        )
    options = {name: getattr(arguments, name) for name in (*_SHARED, *own)}
    return options | {"standardize": not arguments.no_standardize} | values


def report(
    fit: "RegressionFit",
    arguments: Namespace,
    files: Targets,
    predict: Callable[[str], "pd.DataFrame"],
    caption: str,
) -> int:
    """Writes and prints what was asked for. `caption` stands above the predictions."""
    result, predictions = fit.to_dict(), []
    if arguments.predict is not None:
        try:
            result["predictions"] = predictions = predict(arguments.predict).to_dict("records")
        except InputError as cause:
            raise InputError(f"cannot predict for {arguments.predict}: {cause}") from None

    if files.results:
        is_json = files.results.suffix.lower() == ".json"
        rows = [*fit.leading_rows(), *result["coefficients"]]
        output.write(files.results, output.as_json(result) if is_json else output.as_csv(rows))
    if files.predictions:
        output.save(files.predictions, predictions)
    if arguments.plot:
        from symrep.plots import figures

        figures.save(fit.plot(), Path(arguments.plot))
    if arguments.json:
        print(output.as_json(result), end="")
        return 0
    print(fit)
    if predictions and not files.predictions:
        print(f"\n{caption}:\n{output.as_table(predictions)}")
    return 0
