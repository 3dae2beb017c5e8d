"""Judging a theory to a stated resolution: simulating at three sizes, and extrapolating to an infinite one.

ladder (which sizes) -> rung (the means at one size) -> limit (their extrapolation) -> refinement (what to run next)
"""
