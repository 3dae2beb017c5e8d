"""A point as the checks in `existence`, `wells` and `refusals` read it: one vector, with these entries."""

ALPHA, TRUE_SIZE, NOISE_SIZE, OUTLIER_SIZE, TRUE_INTERCEPT = range(5)
# The degrees of freedom of Student noise, or inf; the covariance's least and mean eigenvalues.
TAIL_INDEX, LEAST_EIGENVALUE, MEAN_EIGENVALUE = range(5, 8)
# 1 or 0. A loss that is of the residual is a function of y - u, under the linear teacher.
HAS_INTERCEPT, IS_BINARY, IS_COUNT, IS_OF_RESIDUAL, IS_KINKED_LOSS = range(8, 13)
# The columns of a solver's answer that hold these results.
M_COLUMN, Q_COLUMN, V_COLUMN, STABILITY_COLUMN, ENERGY_COLUMN = range(13, 18)
# What the checks find: the alpha up to which no unpenalised estimate exists, whether one exists beyond it, the
# power of a far outlier's size with which its pull grows, and how many responses stand for the teacher's.
BOUNDARY, IS_SHARP, PULL_GROWTH, RESPONSE_COUNT = range(18, 22)
# How many times its size the noise can be, if its tails are light.
NOISE_REACH = 22
SETTING_SIZE = 23

# The unknowns that are iterated on. They are the first columns of an answer too.
MH_COLUMN, QH_COLUMN, VH_COLUMN, INTERCEPT_COLUMN = range(4)
