"""Confidence catalogs: maps from an assumption to the inference that it buys."""
