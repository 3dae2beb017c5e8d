"""`fit cox`: a ridge Cox fit with de-biased coefficients and intervals."""
