"""Why a set misses: one diagnostic for each value of the setting `panel`."""

from bandviz.diagnostics.base import Diagnostic
from bandviz.diagnostics.coefficients import TruthCoefficients
from bandviz.diagnostics.each_truth import EachTruth
from bandviz.diagnostics.error import ErrorSplit
from bandviz.diagnostics.misses import MissRate
from bandviz.diagnostics.pivot import BallPivot
from bandviz.diagnostics.scale import ScaleChoice
from bandviz.diagnostics.slope import SlopeCoverage
from bandviz.diagnostics.weights import SmootherWeights
from bandviz.settings.configurable import by_name

DIAGNOSTICS: dict[str, type[Diagnostic]] = by_name(
    *(ErrorSplit, MissRate, EachTruth, SlopeCoverage),
    *(ScaleChoice, SmootherWeights, TruthCoefficients, BallPivot),
)
