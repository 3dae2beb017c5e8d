"""What `model.py` does around the Cox theory, for an exported solver: its refusals, and the hazards at a time t."""

import math
from collections.abc import Sequence

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.typed_law import TypedLaw
from symrep.export.screening import Probe, Screen, Vector, shape_arguments
from symrep.models.cox.functional import Functional, hazard_names, reported_time
from symrep.models.cox.kernel import PLAN, SCANNED_EVENTS, SCANNED_SIGNAL, TIMES
from symrep.models.cox.laws import NO_CENSORING, CompiledLaws
from symrep.models.cox.refusals import (
    AFTER_SOLVING,
    BEFORE_SOLVING,
    INVALID_PRIOR,
    NOT_CONVEX,
    NOT_RIDGE,
    SINGULAR_COVARIANCE,
    TOO_FEW_ROWS,
    why_unsolved,
)
from symrep.models.cox.timeline import IS_EVENT, LOG_LIKELIHOOD, PREDICTOR, TIME
from symrep.numeric.layout import ROW
from symrep.numeric.rows import Rows
from symrep.numeric.shape import describe, is_confining, is_convex, is_linear, is_ridge, run_rows
from symrep.numeric.solver import solve_points
from symrep.numeric.state import GIVEN, OUTCOME_COLUMNS, SOLVED, State
from symrep.numeric.surveys import FAULT, SURVEY_SIZE, ZEROS, survey_prior
from symrep.theory import Theory

# The entries of `setting`. Only the exact hazard has those after the first three.
GIVEN_ZETA, LEAST_EIGENVALUE, GREATEST_EIGENVALUE, GIVEN_T, GIVEN_SHAPE = range(5)
# Two columns of an answer, and the places among the results of fpr, or -1, and of Lambda0, which Lambda follows.
ZETA_COLUMN, HAZARD_COLUMN, FPR_PLACE, LAMBDA0_PLACE = range(5, 9)
# The average over rows is threefold, so its cost grows with about the fourth power of the digits.
_DIGITS = 15


def variational_screen(theory: Theory, penalty: Formula, prior: TypedLaw, spectrum: np.ndarray) -> Screen:
    arguments = _arguments(penalty, prior) | {"setting": _setting(spectrum)}
    steps = (refuse_penalty, solve_variational)
    return Screen(theory, steps, arguments, BEFORE_SOLVING, bad_input=(NOT_CONVEX, NOT_RIDGE, INVALID_PRIOR))


def exact_screen(
    functional: Functional,
    penalty: Formula,
    prior: TypedLaw,
    spectrum: np.ndarray,
    laws: CompiledLaws,
    results: Sequence[str],
) -> Screen:
    """It reports `results`, and the true and the fitted hazard at t."""
    theory, [log_hazard] = functional.with_times(1), hazard_names(1)
    columns = [theory.values.index("zeta solved"), theory.values.index(log_hazard)]
    places = [results.index("fpr") if "fpr" in results else -1, len(results)]
    setting: Vector = [*_setting(spectrum), "t", "shape", *map(float, columns + places)]
    words = {"boundary": "some smaller zeta", "noise": "", "signal": "", "tolerance": "the tolerance"}
    causes = {code: text.format(**words, advice=theory.advice) for code, text in AFTER_SOLVING.items()}
    return Screen(
        theory,
        [refuse_penalty, solve_exact],
        _arguments(penalty, prior) | {"setting": setting, "failure": Probe(laws.failure)},
        BEFORE_SOLVING | causes,
        bad_input=(NOT_CONVEX, NOT_RIDGE, INVALID_PRIOR),
        results=[*results, "Lambda0", "Lambda"],
        prepare=set_time,
        complete=add_hazards,
        left_out=NO_CENSORING | {"t": math.inf},
        digits=_DIGITS,
    )


def _arguments(penalty: Formula, prior: TypedLaw) -> dict[str, Probe | Vector]:
    return shape_arguments("penalty", penalty) | {
        "prior": Probe(prior.survey_kernel),
        "survey": [0.0] * SURVEY_SIZE,
    }


def _setting(spectrum: np.ndarray) -> Vector:
    return ["zeta", float(spectrum.min()), float(spectrum.max())]


def refuse_penalty(
    setting: np.ndarray,
    penalty: np.ndarray,
    penalty_jet: Rows,
    penalty_features: Rows,
    prior: Rows,
    survey: np.ndarray,
) -> int:
    survey_prior(prior, survey)
    if survey[FAULT] != 0.0:
        return INVALID_PRIOR
    describe(penalty_jet, penalty_features, setting, 1, penalty)  # a penalty ignores its one response
    if not is_convex(penalty):
        return NOT_CONVEX
    if setting[LEAST_EIGENVALUE] < setting[GREATEST_EIGENVALUE] and not is_ridge(penalty):
        return NOT_RIDGE
    if is_linear(penalty) and setting[LEAST_EIGENVALUE] == 0.0:
        return SINGULAR_COVARIANCE
    return TOO_FEW_ROWS if is_linear(penalty) and setting[GIVEN_ZETA] >= 1.0 else 0


def solve_variational(code: int, s: State, points: np.ndarray, tolerance: float, answers: np.ndarray) -> int:
    if code == 0:
        solve_points(s, points, tolerance, answers)
    return code


def solve_exact(
    code: int,
    s: State,
    points: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    setting: np.ndarray,
    penalty: np.ndarray,
) -> int:
    """There is only one solution, so a start that does not lead to it is dropped."""
    if code != 0:
        return code
    answer, status, is_given = answers[0], s.n + s.results + OUTCOME_COLUMNS - 1, False
    solve_points(s, points, tolerance, answers)
    for i in range(s.m):
        is_given = is_given or s.scratch[GIVEN, i] == s.scratch[GIVEN, i]
        s.scratch[GIVEN, i] = math.nan
    if is_given and answer[status] != SOLVED:
        solve_points(s, points[len(points) - 1 :], tolerance, answers)
    if answer[status] == SOLVED:
        return 0
    zeta, last_zeta = setting[GIVEN_ZETA], answer[int(setting[ZETA_COLUMN])]
    signal, events = s.work[SCANNED_SIGNAL], s.work[SCANNED_EVENTS]
    return why_unsolved(int(answer[status]), zeta, last_zeta, signal, events, is_confining(penalty))


def set_time(s: State, setting: np.ndarray) -> None:
    x = reported_time(math.log(setting[GIVEN_T]), setting[GIVEN_SHAPE])
    s.settings[int(s.work[PLAN * ROW + TIMES])] = x if setting[GIVEN_T] < math.inf else math.nan


def add_hazards(
    answers: np.ndarray, results: np.ndarray, setting: np.ndarray, survey: np.ndarray, failure: Rows
) -> None:
    failure.work[TIME] = setting[GIVEN_SHAPE] * math.log(setting[GIVEN_T])
    failure.work[PREDICTOR] = failure.work[IS_EVENT] = 0.0
    run_rows(failure, 1)
    place = int(setting[LAMBDA0_PLACE])
    results[place] = -failure.work[LOG_LIKELIHOOD] if setting[GIVEN_T] < math.inf else math.nan
    results[place + 1] = math.exp(answers[0, int(setting[HAZARD_COLUMN])])
    if setting[FPR_PLACE] >= 0.0 and survey[ZEROS] == 0.0:  # no coefficient is null
        results[int(setting[FPR_PLACE])] = math.nan
