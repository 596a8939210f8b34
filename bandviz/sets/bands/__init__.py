"""Confidence bands: the classical ones, and the entries of catalogs."""
