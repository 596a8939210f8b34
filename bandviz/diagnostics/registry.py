"""The diagnostic for each value of the `panel` setting."""

from bandviz.diagnostics.base import Diagnostic
from bandviz.diagnostics.coefficients import TruthCoefficients
from bandviz.diagnostics.error import ErrorSplit
from bandviz.diagnostics.misses import MissRate
from bandviz.diagnostics.pivot import BallPivot
from bandviz.diagnostics.scale import ScaleChoice
from bandviz.diagnostics.weights import SmootherWeights

DIAGNOSTICS: dict[str, type[Diagnostic]] = {
    "error": ErrorSplit,
    "misses": MissRate,
    "scale": ScaleChoice,
    "weights": SmootherWeights,
    "coefficients": TruthCoefficients,
    "pivot": BallPivot,
}
