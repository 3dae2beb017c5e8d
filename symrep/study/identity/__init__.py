"""Telling whether a user's code, and all that it reads, is the same as before."""
