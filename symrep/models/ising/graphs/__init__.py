"""Interaction graphs (`families`), reading and writing them (`files`), and their spins (`sampler`, `correlations`)."""
