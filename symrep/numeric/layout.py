"""How a kernel is called: `kernel(settings, work, count)`, with two arrays of floats and an integer.

`settings` holds the parameters, then a refinement level for each variable of integration, then the offset and
length of each table, then the tables: each its points and then its weights.

`work` is a stack of rows of ROW floats. A row kernel reads `count` entries of one row for each input and writes
the next rows. A system's kernel takes one of the modes below as `count`, and uses the first row: its n unknowns,
the n sides of their equations, the n x n partial derivatives of those, the results, and for each side and result the
size whose last digit is its rounding error. That is negative if an average in it has failed. Other rows are scratch.
"""

# Not a power of two, so that the rows do not compete for the same cache lines.
ROW = 32_776

RULE_ROWS, PANEL_ROWS, ROOT_ROWS = 5, 11, 4
# A rule's rows: each node and its weight, what a flanking node gains as its kink moves and which kink that is, the
# cuts, and for an adaptive rule the cut or end that each node is measured from, and its offset from that.
POINT, WEIGHT, FLUX, KINK, CUTS, ANCHOR, OFFSET = range(7)
# Where in a term's row its adaptive integral is left.
MANTISSA, EXPONENT = ROW - 1, ROW - 2
# The standard normal density underflows before this.
FARTHEST_KINK = 39.0
# Its square does not underflow.
TINY = 1e-150

START, EVALUATE, CHECK = range(3)
# CHECK writes only these entries: the chance that a minimum or a root is not the only one, and that a law is invalid.
RIVALS, INVALID_LAWS = ROW - 1, ROW - 2
# The entry that counts the nodes of one run's adaptive averages, and how many that may be.
SPENT, MAX_NODES = ROW - 3, 1e9

REAL, POSITIVE, NONNEGATIVE = 0, 1, 2  # POSITIVE serves for any unknown that keeps its sign
