"""Plotly figures as plain dictionaries: building `go.Figure` would cost more than the fit."""
