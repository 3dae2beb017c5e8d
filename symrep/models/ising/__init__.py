"""l1-regularised Ising model selection."""
