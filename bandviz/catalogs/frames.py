"""A catalog's entries as the frames of an animation: the same axes, one entry each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

import numpy as np

from bandviz.arrays import evenly_spread
from bandviz.catalogs.base import VERDICT_STYLES, Catalog, Entry, Verdict
from bandviz.catalogs.claims import BandCatalog, Statement
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.catalogs.pairs import PairCatalog
from bandviz.catalogs.peaks import PeakCatalog
from bandviz.catalogs.slopes import Canvas
from bandviz.fitting.figures import band_figure
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import ON_PAPER, label, veil, verdict_banner
from bandviz.plotting.traces import (
    curve,
    curves,
    data_points,
    polyline,
    ribbon,
    roomy_side,
    sample_layout,
    sample_range,
    truth_curve,
    unkeyed,
    x_range,
)
from bandviz.probes.peaks import Peak
from bandviz.scene import Scene
from bandviz.sets.results import Band

_MOST_TICKS = 16


@dataclass(frozen=True)
class Caption:
    """An entry in words: "L = 2", "w = 0.087", and remarks such as "covers the truth"."""

    value: str
    size: str
    remarks: str

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.value, self.size, self.remarks)))


@dataclass(frozen=True)
class Stop:
    """One entry's place on the strip. `verdict` and `words` are empty until it is built."""

    frame: int
    value: float
    # Such as "L = 0.4", and "0.4".
    label: str
    tick: str
    verdict: Verdict | Literal[""]
    words: str


def strip_of(catalog: Catalog, verdicts: Mapping[int, Verdict]) -> list[Stop]:
    """By rising value, as the charts run. `verdicts` holds those that are known, by frame."""
    stops = []
    for frame, value in sorted(enumerate(catalog.values), key=lambda pair: pair[1]):
        verdict = verdicts.get(frame)
        words = VERDICT_STYLES[verdict][1] if verdict else ""
        stops.append(
            Stop(
                frame, value, catalog.label_of(value), catalog.tick_of(value), verdict or "", words
            )
        )
    return stops


def with_strip(figure: Figure, stops: Sequence[Stop], frame: int, look: Look) -> Figure:
    """For an animation: the strip above the plot, with a frame around the entry on show."""
    layout, width = figure["layout"], 1 / len(stops)
    shapes, notes = list(layout["shapes"]), list(layout["annotations"])

    def box(first: int, count: int, **style: Any) -> dict[str, Any]:
        place = {"x0": first * width, "x1": (first + count) * width, "y0": 26, "y1": 46}
        return {"type": "rect", "ysizemode": "pixel", "yanchor": 1} | ON_PAPER | place | style

    def words(text: str, middle: float, lift: int, role: str) -> dict[str, Any]:
        centred = {"xanchor": "center", "yanchor": "middle", "yshift": lift}
        return label(text, middle * width, 1, look, role, 11, **centred) | ON_PAPER

    first = 0
    for verdict, run in groupby(stop.verdict for stop in stops):
        count, (sign, text, role, opacity) = len(list(run)), VERDICT_STYLES[verdict or "stands"]
        shapes.append(box(first, count, fillcolor=look.colour(role, opacity), line={"width": 0}))
        notes.append(
            words(text if count * width > len(text) / 120 else sign, first + count / 2, 36, "ink")
        )
        first += count
    for place, stop in enumerate(stops):
        if stop.frame == frame:
            shapes.append(box(place, 1, line=look.line("ink")))
        if stop.frame == frame or len(stops) <= _MOST_TICKS:
            notes.append(
                words(stop.tick, place + 0.5, 16, "ink" if stop.frame == frame else "muted")
            )
    margin = layout["margin"] | {"t": layout["margin"]["t"] + 44}
    return figure | {"layout": layout | {"shapes": shapes, "annotations": notes, "margin": margin}}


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
    def canvas(self) -> Canvas:
        left, right = x_range(self.sample)
        return Canvas(self.look, (left, right), self.y_range)

    @property
    def shows_truth(self) -> bool:
        return bool(self.scene.reveal) and self.sample.truth is not None

    def figure(self, entry: Entry) -> Figure:
        catalog = self.catalog
        if isinstance(entry.result, Peak):
            figure = self._peak_figure(entry.result)
        else:
            figure = band_figure(self.sample, entry.result, self.scene, self.look, self.y_range)
        notes = figure["layout"]["annotations"]
        if isinstance(catalog, BandCatalog) and catalog.statement:
            figure["data"] += self._gap_traces(catalog.statement, entry)
            figure["data"] += self._claim_traces(catalog, catalog.statement)
        if isinstance(catalog, LipschitzCatalog):
            # The refuting places carry the words, so no banner need cover the data.
            notes.clear()
            figure["data"] += self._slope_traces(catalog, entry)
            figure["data"] += self._refuting_traces(catalog, entry)
        elif entry.status == "rejected":
            notes.append(verdict_banner("Rejected", entry.rejected or "", self.look, "probe"))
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
        if self.shows_truth and not entry.refuted:
            remarks.append("covers the truth" if self.catalog.covers(entry) else "misses the truth")
        if entry.status == "stands" and entry.supports is not None:
            remarks.append("supports the claim" if entry.supports else "cannot tell")
        symbol, unit = self.catalog.size_symbol, self.catalog.size_unit
        size = "" if entry.shown_size is None else f"{symbol} = {entry.size:.3g}{unit}"
        return Caption(entry.label, size, " · ".join(remarks))

    def _claim_traces(self, catalog: BandCatalog, claim: Statement) -> list[Trace]:
        """Dashed lines at its two places or at its value, each with its label."""
        words, ends, (bottom, top) = self.canvas.words, [claim.start, claim.end], self.y_range
        if claim.compares:
            x, y = np.repeat(ends, 3), np.tile([bottom, top, np.nan], 2)
            start, end = map(catalog.place_text, ends)
            first = "higher at" if claim.kind == "higher" else "not constant from"
            second = "than at" if claim.kind == "higher" else "to"
            ways = [roomy_side(self.sample, place) for place in ends]
            # One label is at the top and one at the bottom, so that near places leave both legible.
            labels = [
                words(f"{first} {start}", claim.start, top, "model", "bottom", ways[0]),
                words(f"{second} {end}", claim.end, bottom, "model", "top", ways[1]),
            ]
        else:
            x, y, (side, where) = np.array(ends), np.full(2, claim.value), claim.kind.split("-")
            text, away = (
                f"{where} {side} {claim.value:.10g}",
                "bottom" if side == "above" else "top",
            )
            labels = [words(text, x.mean(), claim.value, "model", away)]
        return [unkeyed(polyline(x, y, self.look, "model", "claim", width=2, dash="dash")), *labels]

    def _gap_traces(self, claim: Statement, entry: Entry) -> list[Trace]:
        """By how much the band's floor at the higher place clears its ceiling at the other."""
        band = entry.result
        if claim.kind != "higher" or entry.verdict != "supported" or not isinstance(band, Band):
            return []
        band = band.shape or band
        floor = np.interp(claim.start, band.x, band.lower)
        ceiling = np.interp(claim.end, band.x, band.upper)
        x, y = [claim.start, claim.end, claim.end, claim.start], [floor, floor, ceiling, ceiling]
        # By its uid, a style sheet hides the box while a deck asks for a prediction.
        fill = {"fill": "toself", "fillcolor": self.look.colour("model", 0.35), "uid": "gap"}
        return [unkeyed(polyline(x, y, self.look, "model", "gap", width=0) | fill)]

    def _slope_traces(self, catalog: LipschitzCatalog, entry: Entry) -> list[Trace]:
        """The cone or the tent. A tent in a hidden truth is for the viewer to find."""
        sample, added = self.sample, catalog.added_tent
        if added and not self.shows_truth:
            return []
        if added:
            x = sample.grid[(added.corners[0] <= sample.grid) & (sample.grid <= added.corners[2])]
            x = np.union1d(x[evenly_spread(len(x), 60)], added.x)
            return self.canvas.tent(x, sample.truth_at(x) - added.at(x), added, "added tent")
        if catalog.mark == "cone":
            return self.canvas.cone(catalog.cone_at(entry.value, self.shows_truth))
        if catalog.mark == "none" or entry.refuted:
            return []
        tent, fit = catalog.tent_at(entry.value), catalog.fit(entry.value)
        floor = np.full(3, np.interp(tent.x, fit.envelope.knots, fit.centre))
        return self.canvas.tent(tent.corners, floor, tent, f"hidden tent, {tent.height:.3g} tall")

    def _refuting_traces(self, catalog: LipschitzCatalog, entry: Entry) -> list[Trace]:
        if not (found := catalog.refutation_at(entry.value)):
            return []
        limits, rises = catalog.fit(entry.value).envelope.limits, found.y[1] > found.y[0]
        verb, allowed = ("rise", limits.rise) if rises else ("fall", -limits.fall)
        text = f"{entry.status.capitalize()}: f must {verb}<br>with slope {found.slope:.3g} or more"
        return self.canvas.refutation(found, allowed, text, VERDICT_STYLES[entry.verdict][2])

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
