"""The finite-size theory: a Monte Carlo scheme around the equations of state."""
