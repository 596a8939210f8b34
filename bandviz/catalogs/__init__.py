"""Confidence catalogs: maps from an assumption to the inference that it buys."""

from bandviz.catalogs.bands import (
    BesovCatalog,
    ConvexCatalog,
    CosineCatalog,
    ExtremesCatalog,
    MonotoneCatalog,
)
from bandviz.catalogs.base import Catalog
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.catalogs.pairs import PairCatalog
from bandviz.catalogs.peaks import PeakCurvatureCatalog, PeakTermsCatalog
from bandviz.scene.model import Data, Scene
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


def plan_catalog(scene: Scene, data: Data = None) -> Catalog:
    kind = CATALOGS[scene.catalog]
    return scene.build(kind, setup=scene.replace(set=kind.set_name).setup(data))
