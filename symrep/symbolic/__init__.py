"""The language of free energies and its calculus. No numba."""
