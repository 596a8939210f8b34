"""Credible bands and confidence sets in nonparametric regression."""
