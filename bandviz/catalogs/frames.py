"""A catalog's entries as the frames of an animation: the same axes, one entry each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandviz.catalogs.base import Catalog, Entry
from bandviz.catalogs.claims import Statement
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.catalogs.pairs import PairCatalog
from bandviz.catalogs.peaks import PeakCatalog
from bandviz.fitting.figures import band_figure
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import veil, verdict_banner
from bandviz.plotting.traces import (
    curve,
    curves,
    data_points,
    ribbon,
    sample_layout,
    sample_range,
    truth_curve,
)
from bandviz.probes.peaks import Peak
from bandviz.scene import Scene
from bandviz.sets.results import Band


@dataclass(frozen=True)
class Caption:
    """An entry in words: "L = 2", "w = 0.087", and remarks such as "covers the truth"."""

    value: str
    size: str
    remarks: str

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.value, self.size, self.remarks)))


class Frames:
    def __init__(self, catalog: Catalog, scene: Scene, look: Look) -> None:
        self.catalog, self.look = catalog, look
        self.sample, self.scene = catalog.sample, scene

    @cached_property
    def y_range(self) -> tuple[float, float]:
        """Room for the widest band, which is the first."""
        if isinstance(self.catalog, PeakCatalog):
            return sample_range(self.sample)
        widest = self.catalog[0].result
        assert isinstance(widest, Band)
        return sample_range(self.sample, widest.lower, widest.upper)

    @cached_property
    def statement(self) -> Statement | None:
        catalog = self.catalog
        if isinstance(catalog, LipschitzCatalog) and catalog.statement != "none":
            return Statement.of(catalog)
        return None

    def figure(self, entry: Entry) -> Figure:
        if isinstance(entry.result, Peak):
            figure = self._peak_figure(entry.result)
        else:
            figure = band_figure(self.sample, entry.result, self.scene, self.look, self.y_range)
        if entry.status == "rejected":
            figure["layout"]["annotations"].append(
                verdict_banner("Rejected", entry.rejected or "", self.look, "probe")
            )
        if self.statement:
            figure["data"].append(self._statement_trace(self.statement))
        return figure

    def caption(self, entry: Entry) -> Caption:
        published = self.scene.published and not entry.refuted and entry.published
        remarks = [f"published w = {published:g}"] if published else []
        if isinstance(self.catalog, PairCatalog):
            remarks.append(f"ρ = {self.sample.correlation:.2g}")
        if isinstance(entry.result, Peak) and not entry.refuted:
            remarks.append(f"peak from {entry.result.place(self.sample.x_text)}")
        if entry.status != "stands":
            remarks.append(entry.status)
        if self.scene.reveal and self.sample.truth is not None and not entry.refuted:
            remarks.append("covers the truth" if self.catalog.covers(entry) else "misses the truth")
        if self.statement and not entry.refuted:
            assert isinstance(self.catalog, LipschitzCatalog)
            follows = self.statement.follows_from(self.catalog.bands.fit(entry.value).envelope)
            remarks.append("supports the claim" if follows else "does not support the claim")
        symbol, unit = self.catalog.size_symbol, self.catalog.size_unit
        size = "" if entry.shown_size is None else f"{symbol} = {entry.size:.3g}{unit}"
        return Caption(entry.label, size, " · ".join(remarks))

    def _statement_trace(self, statement: Statement) -> Trace:
        ends = np.array([statement.start, statement.end])
        if statement.kind in ("higher", "not-constant"):
            x, y = np.repeat(ends, 3), np.tile([*self.y_range, np.nan], 2)
        else:
            x, y = ends, np.full(2, statement.value)
        return curve(x, y, self.look, "model", "claim", width=2.4, dash="dash")

    def _peak_figure(self, peak: Peak) -> Figure:
        assert isinstance(self.catalog, PeakCatalog)
        sample, look, (bottom, top) = self.sample, self.look, self.y_range
        layout = sample_layout(sample, look, self.y_range)
        traces = [
            data_points(sample.x, sample.y, look, self.y_range),
            curve(sample.x, self.catalog.ball.centre, look, "estimate", "ball's centre", width=2.4),
        ]
        left, right = layout["xaxis"]["range"]
        layout["shapes"] += [veil(left, peak.window[0], look), veil(peak.window[1], right, look)]
        if peak.refuted:
            layout["annotations"].append(verdict_banner("Refuted", peak.refuted, look))
        else:
            edges = np.full(2, bottom - (top - bottom)), np.full(2, top + (top - bottom))
            traces.append(ribbon(np.array(peak.location), *edges, look, "probe", "peak location"))
        if peak.curves:
            ends = np.stack([peak.curves["earliest"], peak.curves["latest"]])
            traces.append(curves(sample.x, ends, look, "draws", "earliest and latest", width=1.1))
        traces += truth_curve(sample, look, self.scene.reveal)
        return {"data": traces, "layout": layout}
