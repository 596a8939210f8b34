"""A catalog: the same data under a range of assumptions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandviz.analysis.catalogs.ask import answer_text
from bandviz.analysis.catalogs.base import Catalog, Entry
from bandviz.analysis.catalogs.registry import build_catalog, with_catalog_set
from bandviz.analysis.catalogs.study import CatalogStudy
from bandviz.reading.loading import Loaded
from bandviz.figures.catalog import Frames
from bandviz.figures.look import Figure, Look
from bandviz.library.calls import Curve, on_either, without_sigma
from bandviz.library.result import Fit, Result
from bandviz.library.tables import Columns
from bandviz.scene import Scene
from bandviz.sets.base import Claim
from bandviz.sets.results import Band


@dataclass(frozen=True, eq=False, repr=False)
class CatalogResult(Result):
    """A sequence of entries, from the weakest assumption to the strongest."""

    catalog: Catalog

    def __len__(self) -> int:
        return len(self.catalog)

    def __getitem__(self, index: int) -> Entry:
        return self.catalog[index]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.catalog)

    @property
    def lower_bound(self) -> float | None:
        """A lower confidence bound on the assumption's value, where there is one."""
        return self.catalog.lower_bound

    @property
    def answer(self) -> str:
        """Which assumptions support the setting `claim`."""
        return answer_text(self.catalog)

    @property
    def claim(self) -> Claim:
        """That of the first entry."""
        return self.catalog.claim(self.catalog.values[0])

    def fit_at(self, value: float) -> Fit:
        """The set under one value of the assumption."""
        scene, found = self.catalog.scene_at(value), self.catalog.entry(value).result
        if isinstance(found, Band):
            return Fit(scene, self.sample, self.observations, found)
        return Fit.of(scene, self.sample, self.observations)

    def columns(self) -> Columns:
        entries = self._study.entries
        columns: Columns = {
            "value": np.array([entry.value for entry in entries], dtype=float),
            "size": np.array([entry.size for entry in entries], dtype=float),
            "status": np.array([entry.status for entry in entries]),
        }
        if any(entry.location for entry in entries):
            ends = np.array([entry.location or (np.nan, np.nan) for entry in entries])
            columns |= {"x_from": ends[:, 0], "x_to": ends[:, 1]}
        return columns

    def summary(self) -> str:
        frames = Frames(self.catalog, Look())
        return "\n".join([*(str(frames.caption(entry)) for entry in self), self._study.summary()])

    def _draw(self, look: Look) -> Figure:
        """Every entry's traces, and a slider that shows one entry's at a time."""
        frames = Frames(self.catalog, look)
        figures = [frames.figure(entry) for entry in self]
        owners = [i for i, figure in enumerate(figures) for _ in figure["data"]]
        steps = [
            {
                "label": self.catalog.label_of(value),
                "method": "update",
                "args": [
                    {"visible": [owner == i for owner in owners]},
                    {"annotations": figures[i]["layout"]["annotations"]},
                ],
            }
            for i, value in enumerate(self.catalog.values)
        ]
        traces = [
            t | {"visible": i == 0} for i, figure in enumerate(figures) for t in figure["data"]
        ]
        slider = {"steps": steps, "pad": {"t": 45}, "len": 0.96}
        return {"data": traces, "layout": figures[0]["layout"] | {"sliders": [slider]}}

    @cached_property
    def _study(self) -> CatalogStudy:
        return CatalogStudy(self.catalog)


def catalog(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    truth: Curve | None = None,
    **settings: Any,
) -> CatalogResult:
    """A catalog of your data, as for `fit`, or of one sample simulated from `truth`.

    `settings` are scene keys, such as catalog (by default "lipschitz"), entries and claim.
    """
    stated = settings | with_catalog_set(Scene(**without_sigma(settings))).given()
    scene, sample, observations = on_either(x, y, error, truth, stated)
    return CatalogResult(scene, sample, observations, build_catalog(scene, sample))
