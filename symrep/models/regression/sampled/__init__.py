"""The coefficient side under a covariance matrix, which is one p-dimensional minimum averaged by sampling.

draws.py          true coefficients and Gaussian fields, and the weights that take out their luck
fits.py           the minimum of each draw, and what it shows
local_model.py    the overlaps near given conjugates, as numbers; `side.py` has them in a free energy
theory.py         sample, let the driver solve the local model with the rows' equations, and repeat
"""
