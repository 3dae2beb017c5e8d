"""The regularised Cox model."""
