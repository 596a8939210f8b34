"""Two views of a catalog, each a result of its own: one entry, and all entries counted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bandviz.analysis.catalogs.base import Entry
from bandviz.analysis.catalogs.study import CatalogStudy
from bandviz.analysis.work import Row
from bandviz.figures.catalog import Frames
from bandviz.figures.catalog_charts import coverage_figure, size_figure
from bandviz.figures.look import Figure, Look
from bandviz.figures.work import in_a_row
from bandviz.library.origin import Origin, partial_note
from bandviz.library.result import Result
from bandviz.library.tables import Columns, rows_columns
from bandviz.sets.base import Claim
from bandviz.sets.results import Band

if TYPE_CHECKING:
    from bandviz.library.catalog import CatalogResult


@dataclass(frozen=True, eq=False, repr=False)
class CatalogFrame(Result):
    """Its table is the entry's band, or for a peak the entry's row of the catalog."""

    whole: "CatalogResult"
    index: int

    @cached_property
    def entry(self) -> Entry:
        return self.whole[self.index]

    @property
    def claim(self) -> Claim:
        return self.whole.catalog.claim(self.entry.value)

    def columns(self) -> Columns:
        entry = self.entry
        if isinstance(entry.result, Band):
            return self.whole.fit_at(entry.value).columns()
        x_from, x_to = (np.nan, np.nan) if entry.refuted else entry.result.location
        row = {"value": entry.value, "status": entry.status, "x_from": x_from, "x_to": x_to}
        return self._in_own_x(rows_columns([row]))

    def summary(self) -> str:
        return f"{self._caption()}\n{self.claim.text}"

    def origin(self) -> Origin:
        whole = self.whole.origin()
        return replace(
            whole,
            title=f"{self.setup.method.label} · {self._caption()}",
            name=f"{whole.name} {self.entry.label}",
            call=f"{whole.call}.frame({self.index})",
            view={"frame": self.index},
        )

    def _caption(self) -> str:
        return str(Frames(self.whole.catalog, self.scene, Look()).caption(self.entry))

    def _draw(self, look: Look) -> Figure:
        return Frames(self.whole.catalog, self.scene, look).figure(self.entry)


@dataclass(frozen=True, eq=False, repr=False)
class CatalogCount(Result):
    """A row for each entry. On your own data it counts how often the fitted curve is held."""

    whole: "CatalogResult"
    study: CatalogStudy

    def columns(self) -> Columns:
        return rows_columns(self.study.rows())

    def summary(self) -> str:
        return self.study.summary()

    def origin(self) -> Origin:
        whole, reps = self.whole.origin(), self.study.reps
        return replace(
            whole,
            name=f"{whole.name} entries",
            call=f"{whole.call}.count({reps})",
            view={"reps": reps} if reps else {},
            note=partial_note(self.study),
        )

    def _draw(self, look: Look) -> Figure:
        catalog, shown = self.study.catalog, self.scene.reveal and not self.observations
        own = catalog.own_value(self.setup.experiment()) if shown else None
        charts = [chart(self.study, look, own) for chart in (size_figure, coverage_figure)]
        rate = "holds the fitted curve" if self.observations else "coverage"
        return in_a_row(charts, [catalog.size_axis, rate])

    def _in_own_units(self, figure: Figure) -> Figure:
        return figure

    def _rows(self) -> list[Row]:
        return self.study.rows()
