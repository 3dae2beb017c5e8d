"""How far beyond a float the arithmetic goes. The library's is a float's; an exported mpmath solver raises this."""

# The log of how much smaller than 1e-9 the tolerance is. A rule that must grow with the digits adds a multiple of it.
EXTRA_PRECISION = 0.0
