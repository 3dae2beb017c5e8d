"""The limit lam -> 0+, in which the estimate has the least penalty among the minimisers of the loss.

`regimes.py` gives the account, and `limit.py` the results. `shapes.py` finds what is left of the two formulas,
`energy.py` and `recovery.py` hold the free energies, and `fit.py` takes the same limit on a data set.
"""
