"""Kernels of the built-in models. Written by scripts/generate.py: do not edit."""
