"""The posterior mean of a generalised linear model, and the message passing that tries to compute it."""
