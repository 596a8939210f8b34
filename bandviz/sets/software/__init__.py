"""Bands from other software."""
