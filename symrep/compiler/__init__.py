"""From SymPy expressions to compiled kernels."""
