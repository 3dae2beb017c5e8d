"""A point as the checks read it. C has no dicts, so it is a vector, `problem`, with the entries named here."""

import math

import numpy as np

from symrep.numeric.rows import Rows
from symrep.numeric.surveys import FAULT, HIGHEST, LOWEST, MOMENTS, SIZE, SPREAD, survey_prior, take_survey

# alpha and h0; the covariance's least and mean eigenvalues; the bounds on a coefficient.
ALPHA, TRUE_INTERCEPT, LEAST_EIGENVALUE, MEAN_EIGENVALUE, LOWER_BOUND, UPPER_BOUND = range(6)
# 1 or 0. A loss is of the residual if it is a function of y - u, and y is h plus noise.
HAS_INTERCEPT, IS_BINARY, IS_COUNT, IS_OF_RESIDUAL, IS_KINKED_LOSS, HAS_FEATURES = range(6, 12)
# The columns of a solver's answer that hold these results.
M_COLUMN, Q_COLUMN, V_COLUMN, STABILITY_COLUMN, ENERGY_COLUMN = range(12, 17)
# From the laws' surveys: S; the range of y; about the size of its noise; the order below which that has moments.
TRUE_SIZE, LOWEST_RESPONSE, HIGHEST_RESPONSE, NOISE_SCALE, TAIL_INDEX = range(17, 22)
# Found by the checks: an alpha up to which no unpenalised estimate exists, 1 if one is known to exist beyond it,
# and the number of responses at which the loss is judged.
BOUNDARY, IS_SHARP, RESPONSE_COUNT, PROBLEM_SIZE = range(22, 26)

# The unknowns that are iterated on, which are always the first columns of an answer.
MH_COLUMN, QH_COLUMN, VH_COLUMN, INTERCEPT_COLUMN = range(4)


def field_deviation(problem: np.ndarray) -> float:
    """The standard deviation of the true field h."""
    return problem[TRUE_SIZE] * math.sqrt(problem[MEAN_EIGENVALUE])


def note_teacher(problem: np.ndarray, survey: np.ndarray) -> None:
    problem[LOWEST_RESPONSE], problem[HIGHEST_RESPONSE] = survey[LOWEST], survey[HIGHEST]
    problem[NOISE_SCALE], problem[TAIL_INDEX] = survey[SPREAD], survey[MOMENTS]


def survey_laws(problem: np.ndarray, prior: Rows, teacher: Rows, survey: np.ndarray) -> bool:
    """For an exported solver. False if a law is invalid."""
    survey_prior(prior, survey)
    problem[TRUE_SIZE], is_valid = survey[SIZE], survey[FAULT] == 0.0
    take_survey(teacher, problem[TRUE_INTERCEPT], field_deviation(problem), survey)
    note_teacher(problem, survey)
    return is_valid and survey[FAULT] == 0.0


def choose_responses(problem: np.ndarray, responses: np.ndarray) -> None:
    """Values of y that span all but about 1e-9 of the teacher's, at which to judge the shape of a loss."""
    field, lowest, highest = field_deviation(problem), problem[LOWEST_RESPONSE], problem[HIGHEST_RESPONSE]
    if problem[IS_BINARY] or problem[IS_OF_RESIDUAL]:
        responses[0], responses[1], problem[RESPONSE_COUNT] = -problem[IS_BINARY], 1.0, 2.0
    elif problem[IS_COUNT]:
        most = np.floor(_rounded_up(min(highest, 1e13)) if highest > 100.0 else highest)
        responses[0], responses[1], responses[2], responses[3] = 0.0, 1.0, min(2.0, most), min(30.0, most)
        responses[4], problem[RESPONSE_COUNT] = most, 5.0
    else:
        responses[0], responses[1] = _rounded_up(field / 8.0), _rounded_up(field)
        responses[2] = _rounded_up(min(highest, 1e100)) if highest > 0.0 else highest
        responses[5] = -_rounded_up(min(-lowest, 1e100)) if lowest < 0.0 else lowest
        for k in range(2):
            responses[3 + k] = min(max(-responses[k], responses[5]), responses[2])
            responses[k] = min(max(responses[k], responses[5]), responses[2])
        problem[RESPONSE_COUNT] = 6.0


def _rounded_up(size: float) -> float:
    """To a power of 1.2, so that the points of a sweep share their scans."""
    return 1.2 ** -np.floor(-math.log(size + 1e-300) / math.log(1.2))
