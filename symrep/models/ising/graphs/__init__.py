"""Interaction graphs: their families, their files, and samples of the spins on them."""
