"""`symrep fit glm`: any convex loss on a user's table."""
