"""Credible bands."""
