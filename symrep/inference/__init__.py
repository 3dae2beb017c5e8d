"""Fits of users' own tables."""
