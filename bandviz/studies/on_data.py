"""Several sets on a user's data. With no truth there is nothing to count, only sizes and claims."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil
from typing import Self

import numpy as np

from bandviz.coverage.rate import SIZE_NAMES
from bandviz.coverage.study import Study
from bandviz.errors import InputError, in_keys
from bandviz.fitting.figures import band_figure
from bandviz.fitting.fit import Fit
from bandviz.model.designs import Observed
from bandviz.model.sample import Sample
from bandviz.plotting.charts import log_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import ON_PAPER, banner, label
from bandviz.plotting.traces import (
    curve,
    data_points,
    dots,
    sample_layout,
    sample_range,
    truth_curve,
)
from bandviz.plotting.units import of_observations
from bandviz.results.origin import Origin
from bandviz.results.tables import Row
from bandviz.scene import Scene
from bandviz.scene.setup import Setup
from bandviz.scene.sources import OwnData
from bandviz.sets.base import Claim, Method
from bandviz.sets.requirements import missing_from
from bandviz.sets.results import Ball, Band
from bandviz.settings.configurable import HasSettings
from bandviz.studies.sets import GUARANTEE_ROLES, SETS_TO_COMPARE, guarantee_name
from bandviz.wording import count

# The columns of the tally: whether the set was tried, its size, and whether it has one.
_TRIED, _SIZE, _SIZED = range(3)


@dataclass(frozen=True)
class Entry:
    """One set on the data. It has a size, unless it is withheld or refuted or not yet built."""

    method: Method
    claim: Claim | None = None
    size: float | None = None
    withheld: str | None = None
    refuted: str | None = None


@lru_cache(maxsize=64)
def _built(setup: Setup) -> Entry:
    method = setup.method
    try:
        sample = setup.sample()
        result, claim = method.set_for(sample), method.claim(sample)
    except InputError as error:
        return Entry(method, withheld=error.message)
    refuted = result.refuted if isinstance(result, Band) else None
    return Entry(method, claim, None if refuted else result.size, refuted=refuted)


class ComparisonResult(Study):
    """A row for each set: its size and claim, or why it is refuted or withheld."""

    name = "sets"
    label = "Sets on your data"
    of_one_set = False

    # Each set is a part, and its one step is to build it.
    reps = 1
    sets: tuple[Method, ...] = SETS_TO_COMPARE.default("all")

    @cached_property
    def setups(self) -> list[Setup]:
        return [Setup(method=method, source=self.source) for method in self.sets]

    @property
    def wanted(self) -> list[int]:
        return [1] * len(self.sets)

    @property
    def source(self) -> OwnData:
        assert isinstance(self.setup.source, OwnData)
        return self.setup.source

    def parts(self) -> list[HasSettings]:
        return [self.source, *(s for s in self.setups if not missing_from(Observed(), s.method))]

    @property
    def overridden(self) -> set[str]:
        return {"set"}

    def width(self) -> int:
        return 2

    def advance(self, seconds: float) -> None:
        self.interrupted, deadline = True, time.perf_counter() + seconds
        for setup, row in zip(self.setups, self.tally, strict=True):
            if not row[_TRIED]:
                size = _built(setup).size
                row[[_TRIED, _SIZE, _SIZED]] = 1, size or 0, size is not None
                if time.perf_counter() >= deadline:
                    return

    def run(
        self, progress: Callable[[int], object] | None = None, *, executor: Executor | None = None
    ) -> Self:
        """It has no replicates to report, or to spread over an executor."""
        self.advance(float("inf"))
        return self

    def entries(self) -> list[Entry]:
        """Sizes come from the tally, so that another worker need not build those sets again."""
        entries = []
        for setup, row in zip(self.setups, self.tally, strict=True):
            method = setup.method
            if row[_SIZED]:
                entries.append(Entry(method, method.claim(setup.sample()), float(row[_SIZE])))
            else:
                entries.append(_built(setup) if row[_TRIED] else Entry(method))
        return entries

    def rows(self) -> list[Row]:
        return [
            {
                "set": entry.method.name,
                "shape": entry.method.shape,
                "size": entry.size,
                "guarantee": entry.claim and entry.claim.guarantee.value,
                "claim": entry.claim and entry.claim.text,
                "refuted": entry.refuted,
                "withheld": entry.withheld and in_keys(entry.withheld),
            }
            for entry in self.entries()
        ]

    def sentence(self) -> str:
        entries = self.entries()
        counts = [f"{count(sum(e.size is not None for e in entries), 'set')} built"]
        for state in ("refuted", "withheld"):
            if number := sum(bool(getattr(entry, state)) for entry in entries):
                counts.append(f"{number} {state}")
        caveat = (
            "The truth is unknown, so no coverage can be counted. A smaller set is not thereby "
            "better: it may assume more, or claim less."
        )
        source, rows = self.source, "your data"
        if source.given.groups:
            rows = f"the group {source.group_name!r} of {rows}"
        return " ".join([f"On {rows}: {', '.join(counts)}.", caveat, *source.remarks()])

    @cached_property
    def fits(self) -> dict[str, Fit]:
        """The sets that are not withheld, by name."""
        return {
            setup.method.name: Fit(self.scene, setup, setup.method.set_for(setup.sample()))
            for setup, entry in zip(self.setups, self.entries(), strict=True)
            if not entry.withheld
        }

    def summary(self) -> str:
        lines = [
            f"{_title(entry)}. {entry.refuted or entry.claim.text}"
            if entry.claim
            else in_keys(entry.withheld or "")
            for entry in self.entries()
        ]
        return "\n".join([*filter(None, lines), self.sentence()])

    def origin(self) -> Origin:
        return Origin(
            self.scene,
            self.setup,
            "Sets on the same data",
            "sets",
            self.acting(),
            "bandviz.compare({data}{settings})",
            page="compare",
            note=self.partial_note,
        )

    def _draw(self, look: Look) -> Figure:
        assert self.observations
        pictures = [
            (_title(entry), thumbnail(fit.sample, fit.region, self.scene, look))
            for entry in self.entries()
            if (fit := self.fits.get(entry.method.name))
        ]
        if not pictures:
            return self.charts(look)[0]
        return picture_grid([(t, of_observations(f, self.observations)) for t, f in pictures], look)

    def charts(self, look: Look) -> list[Figure]:
        """Half-widths and radii measure different things, so each has its own chart."""
        sized = [entry for entry in self.entries() if entry.size is not None]
        groups = {shape: [e for e in sized if e.method.shape == shape] for shape in SIZE_NAMES}
        figures = [_sizes(entries, shape, look) for shape, entries in groups.items() if entries]
        hidden = {"visible": False}
        words = "No set can be shown on these data." if self.done == self.total else "Building…"
        empty = look.layout(xaxis=hidden, yaxis=hidden, annotations=[banner(words, look, "muted")])
        return figures or [{"data": [], "layout": empty}]


def _sizes(entries: list[Entry], shape: str, look: Look) -> Figure:
    sizes = np.array([entry.size for entry in entries])
    # The axis is logarithmic, and a size that has no place on it stands at its end.
    placed = sizes[(sizes > 0) & (sizes < np.inf)].tolist() or [1.0]
    x, places = sizes.clip(min(placed), max(placed)), np.argsort(np.argsort(sizes, kind="stable"))
    room = 1.2 * (max(placed) / min(placed)) ** 0.08
    guarantees = np.array([entry.claim.guarantee for entry in entries if entry.claim], object)
    texts = [f"  {size:.3g}" if size < np.inf else "  unbounded" for size in sizes]
    words = {"mode": "text", "text": texts, "textposition": "middle right", "cliponaxis": False}
    traces = [dots(x, places.astype(float), look, "ink") | words]
    for guarantee in dict.fromkeys(guarantees):
        role, these = GUARANTEE_ROLES[guarantee], guarantees == guarantee
        name = guarantee_name(guarantee)
        traces.append(dots(x[these], places[these].astype(float), look, role, name, size=11))
    names = {
        "tickvals": places.tolist(),
        "ticktext": [entry.method.plain_name() for entry in entries],
    }
    layout = look.layout(
        xaxis=log_axis(look, SIZE_NAMES[shape], min(placed) / room, max(placed) * room**2),
        yaxis=look.axis(range=[len(entries) - 0.5, -0.5], automargin=True, **names),
    )
    return {"data": traces, "layout": layout}


def picture_grid(pictures: Sequence[tuple[str, Figure]], look: Look) -> Figure:
    """Small figures of the same data, each under its title, on axes that zoom together."""
    columns = ceil(len(pictures) ** 0.5)
    rows, traces = ceil(len(pictures) / columns), []
    layout = look.layout(font=look.font(size=11))
    for index, (title, figure) in enumerate(pictures):
        row, column = divmod(index, columns)
        number, own = str(index + 1) if index else "", figure["layout"]
        left, top = column / columns, 1 - row / rows - 0.04
        outer = {"x": index + columns >= len(pictures), "y": column == 0}
        domains = {"x": [left, left + 0.96 / columns], "y": [1.02 - (row + 1) / rows, top]}
        for axis, other in ("xy", "yx"):
            place = {"domain": domains[axis], "anchor": other + number, "visible": outer[axis]}
            linked = {"matches": axis} if index else {}
            layout[f"{axis}axis{number}"] = (
                own[f"{axis}axis"] | place | linked | {"fixedrange": False, "showgrid": False}
            )
        # A column's name is often taller than one picture, so it is given once.
        if row != rows // 2:
            layout[f"yaxis{number}"]["title"] = {"text": ""}
        axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        traces += [trace | axes for trace in figure["data"]]
        corner = {"xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(label(title, left, top, look, "ink", 12, **corner) | ON_PAPER)
    return {"data": traces, "layout": layout}


def thumbnail(sample: Sample, result: Band | Ball, scene: Scene, look: Look) -> Figure:
    y_range = sample_range(sample)
    if isinstance(result, Band):
        figure = band_figure(sample, result, scene.replace(draws=0), look, y_range)
        if result.refuted:
            figure["layout"]["annotations"] = [banner("Refuted by this sample", look)]
    else:
        figure = _ball_figure(sample, result, scene, look, y_range)
    layout = figure["layout"]
    layout["margin"] = {"l": 2, "r": 2, "t": 2, "b": 2}
    for axis in ("xaxis", "yaxis"):
        layout[axis] |= {"visible": False, "fixedrange": True}
    return figure


def _ball_figure(
    sample: Sample, ball: Ball, scene: Scene, look: Look, y_range: tuple[float, float]
) -> Figure:
    """A ball has no edges to draw: its centre, and in words how far the truth is from it."""
    traces = [
        data_points(sample.x, sample.y, look, y_range),
        curve(ball.x, ball.centre, look, "estimate", width=1.5),
        *truth_curve(sample, look, scene.reveal),
    ]
    words, role = f"radius {ball.radius:.3g}", "muted"
    if scene.reveal and sample.truth is not None:
        distance, covers = ball.distance(sample.truth_at(ball.x)), ball.covers(sample)
        words = f"distance {distance:.3g} {'≤' if covers else '>'} {words}"
        role = "muted" if covers else "miss"
    note = banner(words, look, role) | {"font": look.font(role, 12), "borderpad": 2, "y": 1}
    layout = sample_layout(sample, look, y_range)
    return {"data": traces, "layout": layout | {"annotations": [note]}}


def _title(entry: Entry) -> str:
    size = f"{SIZE_NAMES[entry.method.shape].removeprefix('mean ')} {entry.size or 0:.3g}"
    return f"{entry.method.name}: {'refuted' if entry.refuted else size}"
