"""A catalog as a result: the same data under a range of assumptions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bandviz.catalogs import plan_catalog
from bandviz.catalogs.base import Catalog, Entry
from bandviz.catalogs.claims import answer_text
from bandviz.catalogs.count import CatalogCount
from bandviz.catalogs.frames import Caption, Frames, Stop, strip_of, with_strip
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.catalogs.pairs import PairCatalog, pairs_figure
from bandviz.catalogs.slopes import Cone, Tent
from bandviz.errors import InputError, MissingPartError
from bandviz.fitting.fit import Fit
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.sheet import Captions, Size, steady
from bandviz.results.origin import Origin
from bandviz.results.result import FORMATS, Result
from bandviz.results.tables import Columns, rows_columns
from bandviz.scene.model import Data, Scene
from bandviz.sets.assuming.lipschitz import Refutation
from bandviz.sets.base import Claim
from bandviz.sets.results import Band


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
        return f"{self.caption}\n{self.claim.text}"

    def origin(self) -> Origin:
        whole = self.whole.origin()
        return replace(
            whole,
            title=f"{self.setup.method.label} · {self.caption}",
            name=f"{whole.name} {self.entry.label}",
            call=f"{whole.call}.frame({self.index})",
            view={"frame": self.index},
        )

    @property
    def caption(self) -> Caption:
        return self.whole.frames(Look()).caption(self.entry)

    @property
    def cone(self) -> Cone:
        """The slopes that L allows at `mark_at`: its `x`, `y`, `rise` and `fall`."""
        return self._slopes.cone_at(self.entry.value, self.whole.frames(Look()).shows_truth)

    @property
    def tent(self) -> Tent:
        """The tallest tent that the noise can hide at `mark_at`: its `x`, `height` and `slope`."""
        return self._slopes.tent_at(self.entry.value)

    @property
    def refutation(self) -> Refutation | None:
        """Where the data demand more than L: two places' `x` and `y`, and the `slope`."""
        return self._slopes.refutation_at(self.entry.value)

    @property
    def _slopes(self) -> LipschitzCatalog:
        if not isinstance(self.whole.catalog, LipschitzCatalog):
            raise MissingPartError("Only a Lipschitz catalog has cones, tents and refuting places.")
        return self.whole.catalog

    def finding(self) -> str:
        """What the band shows of the truth; failing that, what the data say of the assumption."""
        band, catalog = self.entry.result, self.whole.catalog
        if isinstance(band, Band) and (found := Fit(self.scene, self.setup, band).finding()):
            return found
        if not catalog.lower_bound:
            return self.standing
        least = f"{catalog.lower_bound:.3g}{catalog.unit}"
        return f"The data reject every {catalog.symbol} below {least}."

    @property
    def standing(self) -> str:
        """What the data say of this entry's assumption."""
        unopposed = "The data do not refute this assumption, but they cannot confirm it either."
        return self.entry.refuted or self.entry.rejected or unopposed

    def assumptions(self) -> str:
        """Whether the truth meets the entry's assumption, or what was found of a user's noise."""
        if self.sample.truth is None or not self.scene.reveal:
            return " ".join(self.setup.source.remarks())
        return self.whole.catalog.assumptions(self.entry.value, self.setup.experiment()).text

    @cached_property
    def sample(self) -> Sample:
        return self.whole.catalog.sample

    def _draw(self, look: Look) -> Figure:
        return self.whole.frames(look).figure(self.entry)

    def _plot(self, ax: Any, line: dict[str, Any]) -> None:
        if isinstance(self.entry.result, Band):
            self._plot_band(ax, line)
        else:
            super()._plot(ax, line)


@dataclass(frozen=True, eq=False, repr=False)
class CatalogResult(Result):
    """A sequence of entries, from the weakest assumption to the strongest."""

    catalog: Catalog

    formats = (*FORMATS, "gif")

    @staticmethod
    def of(scene: Scene, data: Data = None) -> "CatalogResult":
        catalog = plan_catalog(scene, data)
        if isinstance(catalog, PairCatalog):
            return PairCatalogResult(scene, catalog.setup, catalog)
        return CatalogResult(scene, catalog.setup, catalog)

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
        """Which assumptions support the setting `claim`. The data can confirm none of them."""
        return answer_text(self.catalog)

    @property
    def strip(self) -> list[Stop]:
        """Each entry's `label` and `verdict`, by rising value."""
        return strip_of(self.catalog, dict(enumerate(row.verdict for row in self._study.entries)))

    @property
    def claim(self) -> Claim:
        """That of the first entry."""
        return self.catalog.claim(self.catalog.values[0])

    def fit_at(self, value: float) -> Fit:
        """The set under one value of the assumption."""
        setup = replace(self.setup, method=self.catalog.method_at(value))
        found = self.catalog.entry(value).result
        return Fit(
            self.scene,
            setup,
            found if isinstance(found, Band) else setup.method.set_for(self.sample),
        )

    def frame(self, index: int) -> CatalogFrame:
        """One entry as a result of its own, counted from 0."""
        if not 0 <= index < len(self):
            raise InputError(f"frame must be from 0 to {len(self) - 1}; got {index}.")
        return CatalogFrame(self.scene, self.setup, self, index)

    @property
    def shown(self) -> CatalogFrame:
        """The entry that the setting `frame` names, or else the last."""
        return self.frame(min(self.scene.frame, len(self) - 1))

    def count(self, reps: int = 500) -> CatalogCount:
        """Every entry's size, and its coverage in `reps` replicates."""
        return CatalogCount(self, self.scene.replace(reps=reps).reps).run()

    def acting(self) -> set[str]:
        return self.catalog.keys() | {"catalog", "reveal"}

    def frames(self, look: Look) -> Frames:
        """They are kept, since finding their common axes builds the widest band."""
        return self._frames.setdefault(look, Frames(self.catalog, self.scene, look))

    @cached_property
    def _frames(self) -> dict[Look, Frames]:
        return {}

    def origin(self) -> Origin:
        catalog = self.catalog
        return Origin(
            self.scene,
            self.setup,
            f"Catalog: {catalog.label}",
            f"catalog {catalog.name}",
            self.acting(),
            "bandviz.catalog({data}{settings})",
            stated={"catalog", "truth"},
            page="catalog",
        )

    def sheets(self, kind: str, look: Look, size: Size, own: Captions) -> list[Figure]:
        """A GIF shows every entry in turn, and any other image the one that `frame` names."""
        if kind == "html":
            return super().sheets(kind, look, size, own)
        if kind != "gif":
            return self.shown.sheets(kind, look, size, own)
        sheets, verdicts = [], {}
        for frame in map(self.frame, range(len(self))):
            sheets += frame.sheets("png", look, size, own)
            verdicts[frame.index] = frame.entry.verdict
        stops = strip_of(self.catalog, verdicts)
        return [with_strip(sheet, stops, i, look) for i, sheet in enumerate(steady(sheets))]

    def columns(self) -> Columns:
        entries = self._study.entries
        columns: Columns = {
            "value": np.array([entry.value for entry in entries], dtype=float),
            "size": np.array([entry.size for entry in entries], dtype=float),
            "status": np.array([entry.status for entry in entries]),
        }
        if self.answer:
            columns["verdict"] = np.array([entry.verdict for entry in entries])
        if any(entry.location for entry in entries):
            ends = np.array([entry.location or (np.nan, np.nan) for entry in entries])
            columns |= {"x_from": ends[:, 0], "x_to": ends[:, 1]}
        return self._in_own_x(columns)

    def summary(self) -> str:
        frames = Frames(self.catalog, self.scene.replace(published=True), Look())
        return "\n".join([*(str(frames.caption(entry)) for entry in self), self._study.summary()])

    def _draw(self, look: Look) -> Figure:
        """Every entry's traces, and a slider that shows one entry's at a time."""
        frames = self.frames(look)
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
            for i, value in sorted(enumerate(self.catalog.values), key=lambda pair: pair[1])
        ]
        traces = [
            t | {"visible": i == 0} for i, figure in enumerate(figures) for t in figure["data"]
        ]
        first = sorted(self.catalog.values).index(self.catalog.values[0])
        slider = {"steps": steps, "active": first, "pad": {"t": 45}, "len": 0.96}
        return {"data": traces, "layout": figures[0]["layout"] | {"sliders": [slider]}}

    def _plot(self, ax: Any, line: dict[str, Any]) -> None:
        self.shown.plot(ax, **line)

    @cached_property
    def _study(self) -> CatalogCount:
        return CatalogCount(self, 0)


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

    def origin(self) -> Origin:
        return replace(super().origin(), varied={"assume_correlation"})

    def sheets(self, kind: str, look: Look, size: Size, own: Captions) -> list[Figure]:
        drawn = CatalogResult if kind == "gif" else Result
        return drawn.sheets(self, kind, look, size, own)

    def _in_own_units(self, figure: Figure) -> Figure:
        # Neither axis is the data's x, so dates and column names stay off them.
        return figure

    def _draw(self, look: Look) -> Figure:
        return pairs_figure(self.catalog, [pair.verdict for pair in self.catalog.pairs()], look)

    def _plot(self, ax: Any, line: dict[str, Any]) -> None:
        Result._plot(self, ax, line)
