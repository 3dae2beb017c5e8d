"""The limit lam -> 0+, in which the estimate has the least penalty among the minimisers of the loss.

`regimes.py` gives the account. `shapes.py` finds what is left of the two formulas in the limit, `energy.py` and
`recovery.py` hold its free energies, and `fit.py` takes the same limit on a data set.
"""
