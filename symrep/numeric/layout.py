"""How a kernel is called: `kernel(settings, work, count)`, with two arrays of floats and an integer.

`settings` holds the parameters, then a level of refinement for each axis, which is a variable of integration. Then
come the offset and the length of each table, and then the tables, each as its points followed by its weights.

`work` is a stack of rows of ROW floats. A row kernel reads `count` entries of one row for each input, and writes one
row for each output after those. A system's kernel takes one of the modes below as `count`. Its first row holds:

    n unknowns       the caller sets the m that it iterates on, and the kernel computes the others
    n sides          the value that each unknown's equation gives it, or for an implicit equation what must vanish
    n x n partials   of each side in each unknown
    the results
    the roundings    for each side and result, a number whose last digit is its error, or -1 if an average has failed
    n factors        if a user's system iterates on all its unknowns: see `Condition`
    the slopes       if they were asked for: see `compiler.modules.Slopes`

The other rows are the kernel's scratch.
"""

# Not a power of two, so that the rows do not compete for the same cache lines.
ROW = 32_776

# How many rows a fixed rule, an adaptive rule and the search for a root take.
RULE_ROWS, PANEL_ROWS, ROOT_ROWS = 5, 11, 4
# The entries that come before the iterate of a search in several variables. See `joint_roots.py`.
JOINT_HEADER = 4
# A Gaussian vector with more coordinates is sampled, from the table whose name is SAMPLE and its size.
MOST_QUADRATURE_DIMENSIONS, SAMPLE = 4, "sample of "
# A rule's rows: its nodes and their weights; for the nodes that flank a kink, the density that crosses it as it moves,
# and which kink it is; the places at which the range is cut; and for an adaptive rule, the cut or end that each node
# is measured from, and its offset from there.
POINT, WEIGHT, FLUX, KINK, CUTS, ANCHOR, OFFSET = range(7)
# Where in a term's row its adaptive integral is left, as mantissa * exp(exponent).
MANTISSA, EXPONENT = ROW - 1, ROW - 2
# The standard normal density underflows before this.
FARTHEST_KINK = 39.0
# Its square does not underflow.
TINY = 1e-150

# START writes the m starting values, EVALUATE all that is listed above, and CHECK only the next two entries.
START, EVALUATE, CHECK = range(3)
# The chance, under the averages, that a `Minimum` or `Root` has a second solution, and that a law is invalid.
NOT_UNIQUE, INVALID_LAWS = ROW - 1, ROW - 2
# The entry in which a run counts the nodes of its adaptive averages, and how many those may be.
SPENT, MAX_NODES = ROW - 3, 1e9
# The relative error that the driver can accept in the sides, which is 0 near a solution, and the part of it that the
# kernel has taken. Only a kernel with an inner iteration has a use for it.
SLACK, SLACK_USED = ROW - 4, ROW - 5
# START may write an easy value for parameter k at EASY_POINT - k, if what is easy depends on the other parameters.
EASY_POINT = ROW - 6

# An unknown's domain. POSITIVE serves for any unknown that keeps its sign.
REAL, POSITIVE, NONNEGATIVE = 0, 1, 2
