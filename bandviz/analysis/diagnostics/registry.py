"""The diagnostic for each value of the `panel` setting."""

from bandviz.analysis.diagnostics.coefficients import TruthCoefficients
from bandviz.analysis.diagnostics.error import ErrorSplit
from bandviz.analysis.diagnostics.misses import MissRate
from bandviz.analysis.diagnostics.pivot import BallPivot
from bandviz.analysis.diagnostics.scale import ScaleChoice
from bandviz.analysis.diagnostics.slope import Slope
from bandviz.analysis.diagnostics.weights import SmootherWeights
from bandviz.settings.configurable import by_name

DIAGNOSTICS = by_name(
    ErrorSplit, MissRate, Slope, ScaleChoice, SmootherWeights, TruthCoefficients, BallPivot
)
