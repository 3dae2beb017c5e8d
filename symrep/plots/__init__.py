"""Figures. Each is drawn from plain numbers and names."""
