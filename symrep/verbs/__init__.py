"""What can be done with any model."""
