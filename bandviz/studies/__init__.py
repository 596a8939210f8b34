"""Coverage over many scenes: one study for each value of the setting `study`."""

from bandviz.settings.configurable import by_name
from bandviz.studies.cells import CellStudy
from bandviz.studies.map import CoverageMap
from bandviz.studies.sets import SetComparison
from bandviz.studies.sweep import Sweep
from bandviz.studies.tables import TalkTables

STUDIES: dict[str, type[CellStudy]] = by_name(SetComparison, CoverageMap, Sweep, TalkTables)
