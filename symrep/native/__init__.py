"""Machine code: how numba compiles it, and the cache that keeps it."""
