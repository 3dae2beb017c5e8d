"""Finite-size fitters, used by simulations and on users' tables alike."""
