"""Rewrites of an expression into equal ones that are easier to read."""
