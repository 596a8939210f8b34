"""The study for each value of the `study` setting."""

from bandviz.analysis.studies.map import CoverageMap
from bandviz.analysis.studies.sets import SetComparison
from bandviz.analysis.studies.sweep import Sweep
from bandviz.analysis.studies.tables import TalkTables
from bandviz.settings.configurable import by_name

STUDIES = by_name(SetComparison, CoverageMap, Sweep, TalkTables)
