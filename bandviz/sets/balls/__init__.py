"""Confidence balls."""

from bandviz.sets.balls.baraud import BaraudBall
from bandviz.sets.balls.chi2 import Chi2Ball
from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.balls.wavelet_ball import WaveletBall
from bandviz.sets.base import SetType

BALLS: tuple[SetType, ...] = (PivotBall(), WaveletBall(), BaraudBall(), Chi2Ball())
