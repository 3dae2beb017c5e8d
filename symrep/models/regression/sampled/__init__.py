"""The coefficient side under a covariance matrix, which is one p-dimensional minimum averaged by sampling.

draws.py          true coefficients and Gaussian fields, and the controls that take out their luck
fits.py           the minimum of each draw, and the means over them
local_model.py    the overlaps near given conjugates, as numbers
side.py           the minimum in a free energy, with that model for its slopes; `stated.py` prints it
rows.py           a model's own equations, which the driver solves with that model
iteration.py      sample, solve, and repeat
answer.py         the results, with their errors
theory.py         all this at each of a table's points
"""
