"""Each verb's options, and what it does with them."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from symrep.cli import distributions_report, report, trace_report
from symrep.cli.declaring import Command, Values, add_outputs, assignments
from symrep.errors import InputError
from symrep.parameters import unknown
from symrep.study.campaigns.plan import BUDGET, TRIALS, Plan
from symrep.study.campaigns.provenance import provenance
from symrep.study.distributions import point as laws
from symrep.study.goal import found_names
from symrep.study.model import CHECK_TOLERANCE, Model
from symrep.study.solve import Settings
from symrep.study.trace import traced_span, traces
from symrep.tables import output, records


def _add_theory(parser: ArgumentParser) -> None:
    start = "start an unknown here, to choose among several solutions; may be repeated"
    parser.add_argument("--start", metavar="NAME=VALUE", action="append", default=[], help=start)
    parser.add_argument("--draws", metavar="D", help="Monte Carlo draws, where the theory is sampled")
    _add_seed(parser)


def _add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="K", default=0, help="seed of all random numbers (default 0)")


def _add_results(parser: ArgumentParser, saving: str) -> None:
    parser.add_argument("--show", metavar="RESULTS", help="the results to print and plot, such as mse,slope")
    add_outputs(parser, saving)


def _add_figure_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--against", metavar="RESULT", help="plot against this, not against the varied parameter"
    )
    parser.add_argument("--bayes", action="store_true", help="also plot the least error of any estimator")


def _add_solve(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--find", metavar="NAMES", help="search for this parameter, or optimise several: see the next three"
    )
    parser.add_argument("--where", metavar="RESULT=VALUE", help="its smallest value that reaches this target")
    parser.add_argument("--minimize", metavar="RESULT", help="its value with the least result")
    parser.add_argument("--maximize", metavar="RESULT", help="its value with the greatest result")
    parser.add_argument("--all", action="store_true", help="list every solution, stable or not")
    _add_trace(parser)
    _add_figure_options(parser)


def _add_trace(parser: ArgumentParser) -> None:
    _add_theory(parser)
    _add_results(parser, "save the results: .csv or .json")


def _add_campaign(parser: ArgumentParser) -> None:
    parser.add_argument("--trials", metavar="T", help=f"data sets a point (default {TRIALS})")
    parser.add_argument("--jobs", metavar="J", help="processes (default: every core, if the job is long)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    _add_results(parser, "add each finished point to this .csv or .json; a rerun resumes")
    _add_figure_options(parser)


def _add_simulate(parser: ArgumentParser) -> None:
    _add_seed(parser)
    _add_campaign(parser)


def _add_validate(parser: ArgumentParser) -> None:
    resolution = (
        "raise the trials and the size until each headline result is judged to this share, such as 0.02"
    )
    parser.add_argument("--resolution", metavar="R", help=resolution)
    budget = f"of one core, that a resolution may take at each point (default {BUDGET:g})"
    parser.add_argument("--budget", metavar="SECONDS", help=budget)
    _add_theory(parser)
    _add_campaign(parser)


def _add_distributions(parser: ArgumentParser) -> None:
    _add_theory(parser)
    parser.add_argument("--trials", metavar="T", help=f"data sets to pool, given p (default {laws.TRIALS})")
    parser.add_argument("--show", metavar="NAMES", help="only these quantities, such as coefficient")
    add_outputs(parser, "save the laws: .json, or .csv for their grids alone")


def _add_derive(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=("text", "latex"), help="default: latex for a .tex file, else text"
    )
    parser.add_argument("--steps", action="store_true", help="show how the free energy is reached too")
    parser.add_argument(
        "--fragment", action="store_true", help="LaTeX with no preamble, to paste into a paper"
    )
    parser.add_argument("--output", metavar="FILE", help="write to this file instead of the terminal")


def _add_check(parser: ArgumentParser) -> None:
    tolerance = f"the relative mismatch that still holds (default {CHECK_TOLERANCE:g})"
    parser.add_argument("--tolerance", metavar="T", default=CHECK_TOLERANCE, help=tolerance)
    _add_theory(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--output", metavar="FILE", help="save the results: .csv or .json")


def _add_generate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--target", choices=("numba", "mpmath", "c"), help="default: c for a .c file, else numba"
    )
    parser.add_argument("--output", metavar="FILE", help="write to this file instead of the terminal")
    parser.add_argument(
        "--tests",
        action="store_true",
        help="also write test_FILE.py, which holds it against high-precision values; name=value adds points",
    )


def _settings(arguments: Namespace) -> Settings:
    starts = assignments(word for words in arguments.start for word in words.split(","))
    return Settings.checked(starts, arguments.draws, arguments.seed)


def _destination(arguments: Namespace, extensions: tuple[str, ...] = (), adding: bool = False) -> Path | None:
    return None if arguments.output is None else output.destination(arguments.output, extensions, adding)


def _parameters(model: Model, values: Values) -> Values:
    """`values`, once each name is known to be a parameter. Else `seed=1` would pass for a keyword argument."""
    model.refuse_results(values)
    for name in values:
        if name not in model.parameters:
            is_option = name in {
                "trials",
                "seed",
                "draws",
                "jobs",
                "resolution",
                "budget",
                *(model.options or ()),
            }
            raise InputError(
                f"{name} is an option: write --{name} {values[name]}"
                if is_option
                else unknown("parameter", name, model.parameters)
            )
    return values


def _solve(model: Model, arguments: Namespace, values: Values) -> int:
    path = _destination(arguments, output.TABLE_EXTENSIONS, adding=not arguments.all)
    settings, shown = _settings(arguments), report.chosen(model, arguments.show)
    found = found_names(arguments.find) * bool(arguments.find)
    report.check_figure(model, arguments, found)
    goal = {name: getattr(arguments, name) for name in ("find", "where", "minimize", "maximize")}
    table = model.tabulate(**settings._asdict(), **goal, all=arguments.all, **_parameters(model, values))
    sampled = any(name.endswith("_theory_se") for name in table)
    asked = {name: text for name, text in goal.items() if text}
    origin = provenance(model, **(settings._asdict() if sampled else {"start": settings.start}), **asked)
    rows = records.rows(table)
    if path and output.holds_simulations(path):
        from symrep.study.campaigns import store

        store.add(
            path, [row | origin for row in rows], [*model.parameters, *origin, *goal, "start", "trials"]
        )
    elif path:
        output.save(path, [row | origin for row in rows])
    return report.results(model, rows, origin, arguments, shown, found=found)


def _trace(model: Model, arguments: Namespace, values: Values) -> int:
    path = _destination(arguments, output.TABLE_EXTENSIONS)
    settings, shown = _settings(arguments), report.chosen(model, arguments.show)
    span = traced_span(model.parameters, _parameters(model, values))
    rows = records.rows(traces(model, span, values, settings))
    sampled = any(name.endswith("_theory_se") for name in rows[0])
    origin = provenance(model, **(settings._asdict() if sampled else {"start": settings.start}))
    saved = [row | origin for row in rows]
    if path:
        output.save(path, saved)
    print(
        output.as_json(saved) if arguments.json else trace_report.summary(model, rows, span.name, shown),
        end="",
    )
    trace_report.print_notes(model, rows, span.name)
    if arguments.plot and any(row["branch"] is not None for row in rows):
        from symrep.plots import figures
        from symrep.study.diagram import figure

        figures.save(figure(model, rows, span, settings, shown), Path(arguments.plot))
    return int(any(row["status"] != "ok" for row in rows))


def _simulate(model: Model, arguments: Namespace, values: Values) -> int:
    from symrep.study.campaigns.simulate import simulations

    shown = report.chosen(model, arguments.show)
    report.check_figure(model, arguments)
    plan = Plan.checked(*_campaign(arguments))
    return report.results(model, *simulations(model, _parameters(model, values), plan), arguments, shown)


def _validate(model: Model, arguments: Namespace, values: Values) -> int:
    from symrep.study.campaigns.simulate import validations

    shown, settings = report.chosen(model, arguments.show), _settings(arguments)
    report.check_figure(model, arguments)
    plan = Plan.checked(*_campaign(arguments), arguments.resolution, arguments.budget)
    rows, origin = validations(model, _parameters(model, values), plan, settings)
    return report.results(model, rows, origin, arguments, shown, settings)


def _campaign(arguments: Namespace) -> tuple[Any, Any, Any, Any, Any]:
    return arguments.trials, arguments.seed, arguments.jobs, arguments.scheduler, arguments.output


def _distributions(model: Model, arguments: Namespace, values: Values) -> int:
    path, settings = _destination(arguments, output.TABLE_EXTENSIONS), _settings(arguments)
    shown = [name.strip() for name in arguments.show.split(",")] if arguments.show else []
    found = laws.distributions(model, _parameters(model, values), settings, arguments.trials, shown)
    simulated = next((law.simulated for law in found.values()), None)
    how: Values = settings._asdict() if found.is_sampled else {}
    how |= {"start": settings.start} | (
        {"trials": simulated.trials, "seed": settings.seed} if simulated else {}
    )
    distributions_report.emit(found, provenance(model, **how), path, arguments)
    return 0


def _check(model: Model, arguments: Namespace, values: Values) -> int:
    from symrep.study.check import checks

    path = _destination(arguments, output.TABLE_EXTENSIONS)
    points = model.points(_parameters(model, values))
    rows = checks(model, Path(arguments.file), points, _settings(arguments), arguments.tolerance)
    saved = [row | provenance(model) for row in rows]
    if path:
        output.save(path, saved)
    print(output.as_json(saved) if arguments.json else report.mismatches(model, rows), end="")
    return int(not all(row["holds"] for row in rows))


def _derive(model: Model, arguments: Namespace, values: Values) -> int:
    from symrep.study.derive import derived

    format = arguments.format or ("latex" if str(arguments.output).endswith(".tex") else None)
    stated = model.stated_at(_parameters(model, values))
    return _emit(
        lambda: derived(stated, format, steps=arguments.steps, fragment=arguments.fragment),
        arguments,
        values if stated is model else {},
    )


def _generate(model: Model, arguments: Namespace, values: Values) -> int:
    from symrep.study.generate import generate, refuse_limits

    target = arguments.target or ("c" if str(arguments.output).endswith(".c") else "numba")
    values = _parameters(model, values)
    refuse_limits(values)
    model.check_exportable(values)
    if not arguments.tests:
        _note_unused(values)
    # Not `model.generate`, whose keywords a parameter could be named like.
    points = values if arguments.tests else {}
    source = generate(model, model.derive, target, arguments.output, points, tests=arguments.tests)
    if arguments.output is None:
        print(source, end="")
    return 0


def _note_unused(values: Values) -> None:
    if values:
        print(f"symrep: {', '.join(values)} left as symbols: this holds for any values", file=sys.stderr)


def _emit(text: Callable[[], str], arguments: Namespace, values: Values) -> int:
    """Print or save a text, which is made only once its destination has been checked."""
    path = _destination(arguments)
    _note_unused(values)
    if path:
        output.write(path, text())
    else:
        print(text(), end="")
    return 0


VERBS = {
    "derive": Command(
        "the free energy and its equations of state, as text or LaTeX",
        "[options]",
        _add_derive,
        _derive,
        (
            'ising --loss "log(cosh(y - 1))"',
            "cox --steps --output cox.tex",
            'glm --loss huber --penalty "lam*Abs(b)" --format latex',
        ),
    ),
    "solve": Command(
        "the theory's predictions, or the parameter that gives a wanted result",
        "[options] name=value ...",
        _add_solve,
        _solve,
        (
            "ising N=200 M=100,200,400 d=3 K0=0.4 lam=0.1",
            "ising N=200 d=3 K0=0.4 lam=0.3 --find M --where recall=0.9",
            "cox zeta=0.5 S=1 eta=0.01:10:30:log --plot cox.png",
            "cox zeta=0.5 S=1 --find eta --minimize mse",
            "glm --loss huber --noise mixture alpha=4 S=1 sigma=1 sigma_out=4 eps=0.1 --find lam,delta --minimize mse",
            "glm --loss logistic --teacher logistic alpha=1:10:10 S=1.5 lam=0.1 --output curve.csv",
        ),
    ),
    "trace": Command(
        "every branch of solutions along a parameter, with its transitions, or a phase diagram",
        "[options] NAME=LOW:HIGH name=value ...",
        _add_trace,
        _trace,
        (
            "glm alpha=0.1:3 S=1 sigma=0.3 lam=0.001 --plot descent.png",
            "cox zeta=0.1:1.5 S=1 eta=0.1",
            "ising --theory asymptotic N=200 M=400 d=3 K0=0.4 lam=0.1:0.6",
        ),
        "Every branch of solutions along the parameter that is written LOW:HIGH, with its folds, onsets, crossings\n"
        "and instabilities. With a range of a second parameter, --plot draws the phase diagram.",
    ),
    "simulate": Command(
        "the same results, measured on simulated data",
        "[options] name=value ...",
        _add_simulate,
        _simulate,
        (
            "ising N=100 M=200 d=3 K0=0.4 lam=0.2 --trials 20",
            "cox zeta=0.5 S=1 eta=0.1,0.5 p=100 --output campaign.csv",
            "glm alpha=2 S=1 sigma=0.5 lam=0.1 p=200 --jobs 1",
        ),
    ),
    "validate": Command(
        "theory beside simulation, with a verdict",
        "[options] name=value ...",
        _add_validate,
        _validate,
        (
            'ising --loss "log(cosh(y - 1))" N=200 M=80:1000:6:log d=3 K0=0.4 lam=0.15 --plot figure.png',
            "cox zeta=0.3 S=0.5 eta=0.1 p=100 --resolution 0.1",
            "glm --loss huber alpha=1:8:4:log S=1 sigma=0.5 delta=1 lam=0.1 p=200 --plot huber.png",
        ),
    ),
    "distributions": Command(
        "the laws of the fitted coefficients and residuals at one point",
        "[options] name=value ...",
        _add_distributions,
        _distributions,
        (
            'glm --loss absolute --penalty "lam*Abs(b)" alpha=2 S=1 sigma=0.5 lam=0.5 p=300 --plot laws.png',
            "glm --loss hinge --teacher logistic alpha=3 S=2 lam=0.5 --json",
            'cox --penalty "lam*Abs(b)" zeta=0.5 S=1 sparsity=0.2 lam=0.5',
        ),
        "The laws of the fitted coefficients and of the residuals at one point, with their atoms.\n"
        "With p, the values of simulated fits are set beside them.",
    ),
    "check": Command(
        "equations from a paper or a notebook, held against the solution",
        "FILE [options] name=value ...",
        _add_check,
        _check,
        (
            "ising equations.txt --theory asymptotic N=200 M=400 d=3 K0=0.4 lam=0.1",
            "cox equations.txt --hazard variational zeta=0.5 S=1 eta=0.1",
            "glm equations.txt alpha=1,2 S=1 sigma=0.5 lam=0.3",
        ),
        file=("FILE", "equations, one `left = right` a line; # starts a comment"),
    ),
    "generate": Command(
        "a solver for the model that needs no symrep",
        "[options]",
        _add_generate,
        _generate,
        (
            "ising --loss logistic --target numba --output solver.py",
            "cox --target mpmath --output solver.py",
            "glm --loss huber --target c --output solver.c --tests",
        ),
    ),
}
