"""Every name of the `bandviz` namespace."""

from bandviz.reading.loading import Loaded
from bandviz.analysis.diagnostics.coefficients import TruthCoefficients
from bandviz.analysis.diagnostics.error import ErrorSplit
from bandviz.analysis.diagnostics.misses import MissRate
from bandviz.analysis.diagnostics.pivot import BallPivot
from bandviz.analysis.diagnostics.scale import ScaleChoice
from bandviz.analysis.diagnostics.weights import SmootherWeights
from bandviz.errors import InputError
from bandviz.library.calls import example, fit, read, simulate
from bandviz.library.catalog import CatalogResult, catalog
from bandviz.library.counting import CoverageResult, count_coverage
from bandviz.library.probe import ProbeResult, probe
from bandviz.library.result import Fit
from bandviz.probes.linear import linear_probe
from bandviz.probes.models import check_family
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.analysis.studies.map import CoverageMap
from bandviz.analysis.studies.sets import SetComparison
from bandviz.analysis.studies.sweep import Sweep
from bandviz.analysis.studies.tables import TalkTables

__all__ = [
    "BallPivot",
    "CatalogResult",
    "CoverageMap",
    "CoverageResult",
    "ErrorSplit",
    "Fit",
    "InputError",
    "Loaded",
    "MissRate",
    "ProbeResult",
    "ScaleChoice",
    "Scene",
    "SetComparison",
    "SmootherWeights",
    "Sweep",
    "TalkTables",
    "Truth",
    "TruthCoefficients",
    "catalog",
    "check_family",
    "count_coverage",
    "example",
    "fit",
    "linear_probe",
    "probe",
    "read",
    "simulate",
]
