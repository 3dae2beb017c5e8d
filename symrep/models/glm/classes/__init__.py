"""Classification into K classes under a ridge, where the fields are vectors and the overlaps matrices."""
