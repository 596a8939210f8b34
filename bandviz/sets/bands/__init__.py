"""Confidence bands: the classical ones, and the entries of catalogs."""

from bandviz.sets.base import SetType

BANDS: tuple[SetType, ...] = ()
