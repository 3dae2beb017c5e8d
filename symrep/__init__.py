"""Replica theory of high-dimensional estimators, derived from the free energy."""

__version__ = "0.1.0"
