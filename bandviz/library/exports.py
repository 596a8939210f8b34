"""Every name of the `bandviz` namespace."""

from bandviz.errors import InputError, UnusedSettingWarning
from bandviz.library.answers import AnswerTable
from bandviz.library.calls import example, fit, read, simulate
from bandviz.library.catalog import CatalogResult, catalog
from bandviz.library.comparing import ComparisonResult, compare
from bandviz.library.counting import CoverageResult, count_coverage
from bandviz.library.fit import Fit
from bandviz.library.groups import GroupFits
from bandviz.library.plugins import register
from bandviz.library.probe import ProbeResult, probe
from bandviz.library.result import Result
from bandviz.library.slope import SlopeFit
from bandviz.library.spectrum import SpectrumResult, study_spectrum
from bandviz.library.studies import (
    BallPivot,
    CoverageMap,
    ErrorSplit,
    MissRate,
    ScaleChoice,
    SetComparison,
    SlopeCoverage,
    SmootherWeights,
    Sweep,
    TalkTables,
    TruthCoefficients,
)
from bandviz.model.truths import Truth
from bandviz.probes.linear import linear_probe
from bandviz.probes.models import check_family
from bandviz.reading.loading import Loaded
from bandviz.scene import Scene

__all__ = [
    "AnswerTable",
    "BallPivot",
    "CatalogResult",
    "ComparisonResult",
    "CoverageMap",
    "CoverageResult",
    "ErrorSplit",
    "Fit",
    "GroupFits",
    "InputError",
    "Loaded",
    "MissRate",
    "ProbeResult",
    "Result",
    "ScaleChoice",
    "Scene",
    "SetComparison",
    "SlopeCoverage",
    "SlopeFit",
    "SmootherWeights",
    "SpectrumResult",
    "Sweep",
    "TalkTables",
    "Truth",
    "TruthCoefficients",
    "UnusedSettingWarning",
    "catalog",
    "check_family",
    "compare",
    "count_coverage",
    "example",
    "fit",
    "linear_probe",
    "probe",
    "read",
    "register",
    "simulate",
    "study_spectrum",
]
