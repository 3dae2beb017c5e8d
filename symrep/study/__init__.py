"""A model, and what can be asked of any: solve, find, derive, check, generate."""
