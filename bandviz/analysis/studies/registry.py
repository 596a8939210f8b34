"""The study for each value of the `study` setting."""

from collections.abc import Callable

from bandviz.scene import Scene
from bandviz.analysis.studies.map import CoverageMap
from bandviz.analysis.studies.sets import SetComparison
from bandviz.analysis.studies.study import Study
from bandviz.analysis.studies.sweep import Sweep
from bandviz.analysis.studies.tables import TalkTables

STUDIES: dict[str, Callable[[Scene], Study]] = {
    "sets": SetComparison,
    "map": CoverageMap,
    "sweep": Sweep,
    "tables": TalkTables,
}
