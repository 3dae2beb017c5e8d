"""When a point is refused. `refusals.py` gives the account, and the other files supply its parts.

Exported solvers carry this code, so it keeps to the subset of Python that `symrep.export` translates.
"""
