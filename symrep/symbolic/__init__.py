"""The language of free energies, and its calculus."""

# These register what `rules.py` declares, so that a node has all its methods however it was imported or unpickled.
from symrep.symbolic import averages, closed, exact, joint, log_integrals, sampling, solutions, vectors  # noqa: F401
