"""Confidence balls."""

from bandviz.sets.base import SetType

BALLS: tuple[SetType, ...] = ()
