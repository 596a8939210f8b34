"""A catalog: the same data under a range of assumptions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandviz.analysis.catalogs.ask import answer_text
from bandviz.analysis.catalogs.base import Catalog, Entry
from bandviz.analysis.catalogs.pairs import PairCatalog
from bandviz.analysis.catalogs.study import CatalogStudy
from bandviz.errors import InputError
from bandviz.figures.catalog import Frames
from bandviz.figures.look import Figure, Look
from bandviz.figures.pairs import pairs_figure
from bandviz.figures.sheet import Size, steady
from bandviz.library.arguments import Curve, resolve, warn_of_unused, with_non_defaults
from bandviz.library.catalog_views import CatalogCount, CatalogFrame
from bandviz.library.fit import Fit
from bandviz.library.origin import Origin
from bandviz.library.result import FORMATS, Result
from bandviz.library.tables import Columns
from bandviz.reading.loading import Loaded
from bandviz.sets.base import Claim
from bandviz.sets.results import Band


@dataclass(frozen=True, eq=False, repr=False)
class CatalogResult(Result):
    """A sequence of entries, from the weakest assumption to the strongest."""

    catalog: Catalog

    formats = (*FORMATS, "gif")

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
        """Which assumptions support the statement that the setting `claim` names."""
        return answer_text(self.catalog)

    @property
    def claim(self) -> Claim:
        """That of the first entry."""
        return self.catalog.claim(self.catalog.values[0])

    def fit_at(self, value: float) -> Fit:
        """The set under one value of the assumption."""
        setup = replace(self.setup, method=self.catalog.method_at(value))
        found = self.catalog.entry(value).result
        return Fit(
            self.scene, setup, found if isinstance(found, Band) else setup.method.build(self.sample)
        )

    def frame(self, index: int) -> CatalogFrame:
        """One entry as a result of its own, counted from 0."""
        if not 0 <= index < len(self):
            raise InputError(f"frame must be from 0 to {len(self) - 1}; got {index}.")
        return CatalogFrame(self.scene, self.setup, self, index)

    def count(self, reps: int = 500) -> CatalogCount:
        """Every entry's size, and its coverage in `reps` replicates."""
        study = self.scene.replace(reps=reps).build(CatalogStudy, catalog=self.catalog)
        return CatalogCount(self.scene, self.setup, self, study.run())

    def origin(self) -> Origin:
        catalog = self.catalog
        return Origin(
            self.scene,
            self.setup,
            f"Catalog: {catalog.label}",
            f"catalog {catalog.name}",
            {*catalog.keys(), "catalog", "reveal"},
            "bandviz.catalog({data}{settings})",
            stated={"catalog", "truth"},
            page="catalog",
        )

    def sheets(self, kind: str, look: Look, size: Size) -> list[Figure]:
        """A GIF shows every entry in turn, and any other image the one that `frame` names."""
        if kind == "html":
            return super().sheets(kind, look, size)
        shown = range(len(self)) if kind == "gif" else [min(self.scene.frame, len(self) - 1)]
        return steady([self.frame(index).sheets("png", look, size)[0] for index in shown])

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
        return self._in_own_x(columns)

    def summary(self) -> str:
        frames = Frames(self.catalog, self.scene.replace(published=True), Look())
        return "\n".join([*(str(frames.caption(entry)) for entry in self), self._study.summary()])

    def _draw(self, look: Look) -> Figure:
        """Every entry's traces, and a slider that shows one entry's at a time."""
        frames = Frames(self.catalog, self.scene, look)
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
        return CatalogStudy(catalog=self.catalog, reps=0)


@dataclass(frozen=True, eq=False, repr=False)
class PairCatalogResult(CatalogResult):
    """Its table, figure and summary cover every pair of L and ρ; its entries, the assumed ρ."""

    catalog: PairCatalog

    def fit_at(self, value: float, correlation: float | None = None) -> Fit:
        """The band under L = `value` and that `correlation`, by default the assumed one."""
        if correlation is None:
            return super().fit_at(value)
        scene, row = (
            self.scene.replace(assume_correlation=correlation),
            self.catalog.row_at(correlation),
        )
        return CatalogResult(scene, row.setup, row).fit_at(value)

    def columns(self) -> Columns:
        rows = self.catalog.rows()
        kinds = {name: str if isinstance(cell, str) else float for name, cell in rows[0].items()}
        return {name: np.array([row[name] for row in rows], kind) for name, kind in kinds.items()}

    def summary(self) -> str:
        return self.catalog.summary()

    def sheets(self, kind: str, look: Look, size: Size) -> list[Figure]:
        drawn = CatalogResult if kind == "gif" else Result
        return drawn.sheets(self, kind, look, size)

    def _in_own_units(self, figure: Figure) -> Figure:
        # Neither axis is the data's x, so dates and column names stay off them.
        return figure

    def _draw(self, look: Look) -> Figure:
        return pairs_figure(self.catalog, [pair.verdict for pair in self.catalog.pairs()], look)


def catalog(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    truth: Curve | None = None,
    catalog: str = "lipschitz",
    entries: str | Sequence[float] | None = None,
    level: float = 0.95,
    **settings: Any,
) -> CatalogResult:
    """Show one sample under a range of assumptions.

    Parameters
    ----------
    x : array_like or Loaded
        Numbers or dates, in any order and with any ties; or what `read` returned.
    y : array_like, optional
        One value for each x. Rows with a missing value are dropped and counted.
    error : array_like, optional
        The standard deviation of each y, or of all. Without it the noise is estimated.
    truth : str or callable, optional
        A built-in truth's name, or a function on [0, 1], to simulate from in place of data.
    catalog : str, default "lipschitz"
        The assumption to vary; "lipschitz-correlation" varies two.
    entries : sequence of float, optional
        Its values. By default they are chosen to fit the data.
    level : float, default 0.95
        The confidence or credibility.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    CatalogResult

    Examples
    --------
    >>> [entry.label for entry in bandviz.catalog(truth="wave", entries=[2, 8])]
    ['L = 8', 'L = 2']
    """
    settings = with_non_defaults(settings, catalog=catalog, entries=entries, level=level)
    scene, data = resolve(x, y, error, truth, settings)
    planned = scene.plan_catalog(data)
    warn_of_unused(scene, {*planned.keys(), "catalog", "reveal"})
    if isinstance(planned, PairCatalog):
        return PairCatalogResult(scene, planned.setup, planned)
    return CatalogResult(scene, planned.setup, planned)
