"""Bands for curves of a given shape."""
