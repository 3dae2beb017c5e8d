"""Quadrature, special functions and the solver. No SymPy."""
