"""Mean-field spin models: Gaussian couplings, random patterns, a signal and a site term."""
