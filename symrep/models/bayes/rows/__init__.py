"""One row of the data, for each kind of response: a few values, a count, or a real number."""
