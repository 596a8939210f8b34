"""Confidence balls."""

from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.base import SetType

BALLS: tuple[SetType, ...] = (PivotBall(),)
