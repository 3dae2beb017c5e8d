"""`symrep fit glm`."""

from argparse import ArgumentParser, Namespace

from symrep.cli.declaring import TABLE, Command, Values
from symrep.cli.regression import add_regression_arguments, report, settings, targets

_DESCRIPTION = """\
A penalised fit of any convex loss to a table, with de-biased coefficients, 95% intervals and p-values.

With p standardised columns it minimises sum_i loss(y_i, intercept + x_i.c) + p lam |c|^2/2, or the same with
another --penalty, and reports c on the columns' own scale. Without lam=VALUE, the strength is chosen by
approximate leave-one-out. A loss's parameters are given the same way, as in delta=2 or level=0.9."""

_LOSS = (
    "square, huber, absolute, quantile, logistic, hinge, exponential, poisson, or a formula in y and u "
    "(default: logistic for two values, poisson for whole numbers from 0 up, otherwise square)"
)


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--response",
        metavar="COLUMN",
        required=True,
        help="the column to explain: numbers, or any two values",
    )
    add("--loss", metavar="LOSS", help=_LOSS)
    add(
        "--event-value",
        metavar="VALUE",
        help="the value of the response that is an event, against all others",
    )
    add(
        "--unchecked",
        metavar="A,B",
        action="append",
        default=[],
        help="columns that only seem to show repeated subjects",
    )
    add_regression_arguments(parser, "new rows whose response to predict")


def _run(arguments: Namespace, values: Values) -> int:
    files = targets(arguments)

    from symrep.inference.glm.fit import fit_glm

    fit = fit_glm(
        arguments.file,
        arguments.response,
        **settings(arguments, values, fit_glm, ("loss", "event_value", "unchecked")),
    )
    return report(fit, arguments, files, fit.predict, "Predictions")


FIT = Command(
    "a penalised fit of any convex loss, with de-biased coefficients and intervals",
    "TABLE --response COLUMN [--loss LOSS] [lam=VALUE] [options]",
    _add_arguments,
    _run,
    (
        "clinic.csv --response readmitted --exclude visits,cost --plot forest.png",
        "clinic.csv --response visits --exclude readmitted,cost --penalty lasso",
        "clinic.csv --response cost --exclude readmitted,visits --loss quantile level=0.9",
        'clinic.csv --response cost --exclude readmitted,visits --loss "y*exp(-u) + u" lam=0',
    ),
    _DESCRIPTION,
    TABLE,
)
