"""How a kernel is called: `kernel(settings, work, count)`, with two arrays of floats and an integer.

`settings` holds the parameters, then a refinement level for each variable of integration, then the offset and
length of each table, then the tables: each its points and then its weights.

`work` is a stack of rows of ROW floats. A row kernel reads `count` entries of one row for each input and writes
the next rows. A system's kernel takes one of the modes below as `count`, and uses the first row: its n unknowns,
the n sides of their equations, the n x n partial derivatives of those, the results, and for each side and result the
size whose last digit is its rounding error. Other rows are scratch.
"""

# Not a power of two, so that the rows do not compete for the same cache lines.
ROW = 32_776

RULE_ROWS, ROOT_ROWS = 5, 4
# The standard normal density underflows before this.
FARTHEST_KINK = 39.0
# Its square does not underflow.
TINY = 1e-150

START, EVALUATE, CHECK = range(3)
# CHECK writes only this entry, which is 0 unless a minimum or a root is seen not to be the only one.
RIVALS = ROW - 1

REAL, POSITIVE, NONNEGATIVE = 0, 1, 2  # POSITIVE serves for any unknown that keeps its sign
