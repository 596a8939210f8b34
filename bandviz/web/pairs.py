"""The Catalog page's map of two assumptions. The browser keeps the verdicts found so far."""

import time
from typing import cast

from bandviz.catalogs import plan_catalog
from bandviz.catalogs.base import Verdict
from bandviz.catalogs.pairs import CORRELATIONS, VERDICTS, PairCatalog, pairs_figure
from bandviz.catalogs.result import PairCatalogResult
from bandviz.errors import InputError
from bandviz.scene import Scene
from bandviz.web.api import Progress, Reply, Request, endpoint
from bandviz.web.saves import saves
from bandviz.web.timetable import TIMETABLE


def pairs_work(scene: Scene) -> str | None:
    return "catalog-pairs" if scene.catalog == PairCatalog.name else None


def _so_far(request: Request) -> tuple[PairCatalog, list[Verdict], int]:
    """The catalog, the verdicts that the browser has sent back, and how many there are to be."""
    catalog = plan_catalog(request.scene.replace(catalog=PairCatalog.name), request.data)
    assert isinstance(catalog, PairCatalog)
    verdicts, total = (request.progress.saved or "").split(), len(CORRELATIONS) * len(catalog)
    if len(verdicts) > total or not set(verdicts) <= set(VERDICTS):
        raise InputError("The saved progress does not belong to this catalog; start again.")
    return catalog, cast(list[Verdict], verdicts), total


@endpoint("catalog-pairs-step")
def next_pairs(request: Request) -> Reply:
    deadline = time.perf_counter() + 2 * TIMETABLE.slice_seconds()
    catalog, verdicts, total = _so_far(request)
    for pair in catalog.pairs(len(verdicts)):
        verdicts.append(pair.verdict)
        if time.perf_counter() > deadline:
            break
    return Reply(progress=Progress(done=len(verdicts), total=total, saved=" ".join(verdicts)))


@endpoint("catalog-pairs")
def view(request: Request) -> Reply:
    catalog, verdicts, total = _so_far(request)
    reading = catalog.reading(verdicts) if len(verdicts) == total else "Trying each pair…"
    figure = pairs_figure(catalog, verdicts, request.look, request.scene.frame)
    return Reply(figures={"catalog-pairs": figure}, text={"catalog-reading": reading})


@saves("catalog-pairs")
def shown_pairs(request: Request) -> PairCatalogResult:
    catalog, *_ = _so_far(request)
    return PairCatalogResult(request.scene, catalog.setup, catalog)
