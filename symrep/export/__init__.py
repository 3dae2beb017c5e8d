"""Stand-alone solvers in numba, mpmath and C."""
