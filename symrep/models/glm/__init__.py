"""Penalised M-estimation."""
