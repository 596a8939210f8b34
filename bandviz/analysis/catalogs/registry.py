"""Every catalog. The page, the command and the library read this list."""

from bandviz.analysis.catalogs.bands import (
    BesovCatalog,
    ConvexCatalog,
    CosineCatalog,
    ExtremesCatalog,
    MonotoneCatalog,
)
from bandviz.analysis.catalogs.base import Catalog
from bandviz.analysis.catalogs.lipschitz import LipschitzCatalog
from bandviz.analysis.catalogs.pairs import PairCatalog
from bandviz.analysis.catalogs.peaks import PeakCurvatureCatalog, PeakTermsCatalog
from bandviz.settings.configurable import by_name

CATALOGS: dict[str, type[Catalog]] = by_name(
    LipschitzCatalog,
    PairCatalog,
    ExtremesCatalog,
    MonotoneCatalog,
    ConvexCatalog,
    BesovCatalog,
    CosineCatalog,
    PeakTermsCatalog,
    PeakCurvatureCatalog,
)
