"""Marks, colours and files that all features share.

Figures are plain dictionaries: building a `go.Figure` would cost more than the fit.
"""
