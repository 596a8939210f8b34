"""The study for each value of the `study` setting."""

from collections.abc import Callable

from bandviz.scene import Scene
from bandviz.studies.map import CoverageMap
from bandviz.studies.sets import SetComparison
from bandviz.studies.study import Study
from bandviz.studies.sweep import Sweep
from bandviz.studies.tables import TalkTables

STUDIES: dict[str, Callable[[Scene], Study]] = {
    "sets": SetComparison,
    "map": CoverageMap,
    "sweep": Sweep,
    "tables": TalkTables,
}
