"""`fit ising`: the graph behind a table of binary samples."""
