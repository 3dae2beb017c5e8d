"""A point as the checks read it. C has no dicts, so it is a vector, `problem`, with the entries named here."""

import math

import numpy as np

# alpha, S and h0; the covariance's least and mean eigenvalues.
ALPHA, TRUE_SIZE, TRUE_INTERCEPT, LEAST_EIGENVALUE, MEAN_EIGENVALUE = range(5)
# From `teacher.Tails`: the widths of the noise's first and last component, and how far its tails extend.
NOISE_SCALE, OUTLIER_SCALE, NOISE_REACH, TAIL_INDEX = range(5, 9)
# 1 or 0. A loss is of the residual if it is a function of y - u, under the linear teacher.
HAS_INTERCEPT, IS_BINARY, IS_COUNT, IS_OF_RESIDUAL, IS_KINKED_LOSS = range(9, 14)
# The columns of a solver's answer that hold these results.
M_COLUMN, Q_COLUMN, V_COLUMN, STABILITY_COLUMN, ENERGY_COLUMN = range(14, 19)
# Found by the checks: an alpha up to which no unpenalised estimate exists, 1 if one is known to exist beyond it,
# and the number of responses at which the loss is judged.
BOUNDARY, IS_SHARP, RESPONSE_COUNT, PROBLEM_SIZE = range(19, 23)

# The unknowns that are iterated on, which are always the first columns of an answer.
MH_COLUMN, QH_COLUMN, VH_COLUMN, INTERCEPT_COLUMN = range(4)


def field_deviation(problem: np.ndarray) -> float:
    """The standard deviation of the true field h."""
    return problem[TRUE_SIZE] * math.sqrt(problem[MEAN_EIGENVALUE])


def noise_scale(problem: np.ndarray) -> float:
    return max(problem[NOISE_SCALE], problem[OUTLIER_SCALE])


def choose_responses(problem: np.ndarray, responses: np.ndarray) -> None:
    """Values of y that span all but about 1e-9 of the teacher's, at which to judge the shape of a loss."""
    field = field_deviation(problem)
    if problem[IS_BINARY] or problem[IS_OF_RESIDUAL]:
        responses[0], responses[1], problem[RESPONSE_COUNT] = -problem[IS_BINARY], 1.0, 2.0
    elif problem[IS_COUNT]:
        most = -np.floor(-_rounded_up(math.exp(min(problem[TRUE_INTERCEPT] + 6.0 * field, 30.0))))
        responses[0], responses[1], responses[2], responses[3], responses[4] = 0.0, 1.0, 2.0, 30.0, most
        problem[RESPONSE_COUNT] = 5.0
    else:
        noise = noise_scale(problem) * max(problem[NOISE_REACH], 1e9 ** min(1.0, 1.0 / problem[TAIL_INDEX]))
        most = _rounded_up(abs(problem[TRUE_INTERCEPT]) + math.sqrt(36.0 * field * field + noise * noise))
        responses[0], responses[1], responses[2] = _rounded_up(field / 8.0), _rounded_up(field), most
        for k in range(3):
            responses[3 + k] = -responses[k]
        problem[RESPONSE_COUNT] = 6.0


def _rounded_up(size: float) -> float:
    """To a power of 1.2, so that the points of a sweep share their scans."""
    return 1.2 ** -np.floor(-math.log(size + 1e-300) / math.log(1.2))
