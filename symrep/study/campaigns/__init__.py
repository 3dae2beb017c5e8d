"""Simulating a model at many points, and judging its theory by the result."""
