"""Confidence catalogs: maps from an assumption to the inference that it buys."""

from contextlib import suppress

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
from bandviz.errors import InputError
from bandviz.scene.model import Data, Scene
from bandviz.scene.setup import Setup
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import check, check_correlation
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
    return scene.build(kind, setup=scene.replace(set=kind.set_name).setup(data)).with_own_truth()


def catalogs_for(setup: Setup) -> list[str]:
    """The names of the catalogs that can act on this source's samples."""
    sample, names = setup.sample(), []
    for name, kind in CATALOGS.items():
        method, n = SETS[kind.set_name](), sample.n
        if method.needs_power_of_two and not setup.observations:
            # The page moves a simulation's n to a power of two.
            n = 1 << (n.bit_length() - 1)
        with suppress(InputError):
            check(method, sample.design, n, sample.design.equally_spaced)
            if sample.correlation:
                check_correlation(method, n, "")
            names.append(name)
    return names
