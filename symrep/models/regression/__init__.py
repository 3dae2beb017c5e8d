"""What all regressions share: the coefficients' side of a free energy, and how data is drawn."""
