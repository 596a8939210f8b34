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
from bandviz.analysis.catalogs.peaks import PeakCurvatureCatalog, PeakTermsCatalog
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.analysis.setup import scene_experiment

_KINDS: tuple[type[Catalog], ...] = (
    LipschitzCatalog,
    ExtremesCatalog,
    MonotoneCatalog,
    ConvexCatalog,
    BesovCatalog,
    CosineCatalog,
    PeakTermsCatalog,
    PeakCurvatureCatalog,
)
CATALOGS = {kind.name: kind for kind in _KINDS}


def with_catalog_set(scene: Scene) -> Scene:
    """The scene with the set type of its catalog, which decides the design and the size limits."""
    return scene.replace(set=CATALOGS[scene.catalog].set_name)


def build_catalog(scene: Scene, sample: Sample | None = None) -> Catalog:
    """The scene's catalog on `sample`, or else on the scene's simulated replicate."""
    sample = sample or scene_experiment(with_catalog_set(scene)).sample(scene.replicate)
    return CATALOGS[scene.catalog](scene, sample)
