"""The finite-size theories: a Monte Carlo scheme around the engine. docs/ising-finite.md has the equations.

    graph_statistics -> draws <-> self_consistency -> false_positives, graph_recovery -> batch -> prediction

A node's regressors are its neighbours, a few *near* non-neighbours that are fitted one by one, and the *bulk* of
the other non-neighbours, which enters only through the order parameters of the replica theory.
"""
