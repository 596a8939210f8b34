"""Every name of the `bandviz` namespace."""

from bandviz.coverage import Coverage
from bandviz.data.loading import Loaded
from bandviz.diagnostics.coefficients import TruthCoefficients
from bandviz.diagnostics.error import ErrorSplit
from bandviz.diagnostics.misses import MissRate
from bandviz.diagnostics.pivot import BallPivot
from bandviz.diagnostics.scale import ScaleChoice
from bandviz.diagnostics.weights import SmootherWeights
from bandviz.errors import InputError
from bandviz.library.calls import count_coverage, example, fit, read, simulate
from bandviz.library.result import Fit
from bandviz.sampling.truths import Truth
from bandviz.scene import Scene
from bandviz.studies.map import CoverageMap
from bandviz.studies.sets import SetComparison
from bandviz.studies.sweep import Sweep
from bandviz.studies.tables import TalkTables

__all__ = [
    "BallPivot",
    "Coverage",
    "CoverageMap",
    "ErrorSplit",
    "Fit",
    "InputError",
    "Loaded",
    "MissRate",
    "ScaleChoice",
    "Scene",
    "SetComparison",
    "SmootherWeights",
    "Sweep",
    "TalkTables",
    "Truth",
    "TruthCoefficients",
    "count_coverage",
    "example",
    "fit",
    "read",
    "simulate",
]
