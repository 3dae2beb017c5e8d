"""A law at given values of its parameters: how far its values reach, and whether it is valid.

Its kernel takes the variable that it is given, and a share of the way through the range of any inner one. Exported
solvers carry this code, so a survey is a vector of floats.
"""

import math

import numpy as np

from symrep.native.jit import lean
from symrep.numeric.rows import Rows
from symrep.numeric.shape import get_output, put_input, run_rows

# The kernel's outputs, and the entries of a survey:
#   LOWEST, HIGHEST    all but about 1e-9 of the values lie between them
#   SPREAD             about the size of the randomness, and 0 only if there is none
#   MOMENTS            the moments exist below this order
#   FAULT              the number of a condition that fails, from 1; UNDEFINED; or 0 if it is valid
#   SIZE, ZEROS        the root mean square of a law that is given no variable, and its chance of exactly 0
LOWEST, HIGHEST, SPREAD, MOMENTS, FAULT, SIZE, ZEROS = range(7)
FAULTY_AT, SURVEY_SIZE = range(7, 9)  # the given variable's value there
UNDEFINED, NO_SIZE = -1, -2
DEVIATIONS = 6.0  # how far the given variable is followed
_POINTS = 257


@lean
def take_survey(law: Rows, centre: float, deviation: float, survey: np.ndarray) -> None:
    """For a given variable that is normal, with this mean and standard deviation."""
    for i in range(_POINTS):
        put_input(law, 0, i, centre + deviation * DEVIATIONS * (2.0 * i / (_POINTS - 1) - 1.0))
        put_input(law, 1, i, (i * 159 % _POINTS + 0.5) / _POINTS)  # a lattice, which covers the square evenly
    run_rows(law, _POINTS)
    survey[LOWEST] = survey[MOMENTS] = math.inf
    survey[HIGHEST], survey[SIZE], survey[ZEROS] = (
        -math.inf,
        get_output(law, SIZE, 0),
        get_output(law, ZEROS, 0),
    )
    survey[SPREAD] = survey[FAULT] = survey[FAULTY_AT] = 0.0
    for i in range(_POINTS):
        lowest, highest, fault = (
            get_output(law, LOWEST, i),
            get_output(law, HIGHEST, i),
            get_output(law, FAULT, i),
        )
        survey[LOWEST], survey[HIGHEST] = min(survey[LOWEST], lowest), max(survey[HIGHEST], highest)
        survey[SPREAD] = max(survey[SPREAD], get_output(law, SPREAD, i))
        survey[MOMENTS] = min(survey[MOMENTS], get_output(law, MOMENTS, i))
        is_nearer = survey[FAULT] == 0.0 or abs(law.work[i] - centre) < abs(survey[FAULTY_AT] - centre)
        if (fault != 0.0 or not lowest <= highest) and is_nearer:
            survey[FAULT], survey[FAULTY_AT] = fault if fault > 0.0 else UNDEFINED, law.work[i]


@lean
def survey_prior(law: Rows, survey: np.ndarray) -> None:
    """A law of true coefficients must also have a root mean square that is finite, and not 0."""
    take_survey(law, 0.0, 0.0, survey)
    if survey[FAULT] == 0.0 and not (0.0 < survey[SIZE] < math.inf and survey[MOMENTS] > 2.0):
        survey[FAULT] = NO_SIZE
