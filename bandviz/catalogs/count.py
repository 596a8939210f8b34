"""A catalog as a table: each entry in a few numbers, with its simulated coverage."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field

from bandviz.catalogs.base import Catalog, Entry, Status, Verdict, verdict_of
from bandviz.catalogs.claims import answer_text
from bandviz.coverage.rate import wilson_interval
from bandviz.coverage.runner import Task
from bandviz.coverage.study import Study
from bandviz.plotting.charts import in_a_row, log_axis
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import guide, top_label
from bandviz.plotting.traces import curve, dots, level_line
from bandviz.probes.peaks import Peak
from bandviz.results.origin import Origin
from bandviz.results.tables import Row
from bandviz.sets.base import Claim

if TYPE_CHECKING:
    from bandviz.catalogs.result import CatalogResult

_Amount = Annotated[float, Field(ge=0, le=1e200)]


@dataclass(frozen=True)
class Summary:
    """The browser holds these between requests, so their types say what may come back."""

    value: float
    size: _Amount | None
    status: Status
    published: _Amount | None = None
    # The interval for a peak's location.
    location: tuple[float, float] | None = None
    supports: bool | None = None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.status, self.supports)

    @classmethod
    def of(cls, entry: Entry) -> "Summary":
        result = entry.result
        location = result.location if isinstance(result, Peak) and not result.refuted else None
        return cls(
            entry.value, entry.shown_size, entry.status, entry.published, location, entry.supports
        )


class CatalogCount(Study):
    """A row for each entry. On your own data it counts how often the fitted curve is held."""

    # Entries take short turns, so that all their rates firm up together.
    turn = 100

    def __init__(self, whole: "CatalogResult", reps: int, known: tuple[Summary, ...] = ()) -> None:
        """`reps` may be 0. `known` holds the entries' summaries, as some take long to work out."""
        super().__init__(whole.scene, setup=whole.setup)
        self.whole, self.catalog, self.reps, self.known = whole, whole.catalog, reps, known

    def acting(self) -> set[str]:
        return self.whole.acting() | ({"reps"} if self.reps else set())

    @property
    def claim(self) -> Claim:
        return self.whole.claim

    def origin(self) -> Origin:
        whole = self.whole.origin()
        return replace(
            whole,
            name=f"{whole.name} entries",
            call=f"{whole.call}.count({self.reps})",
            view={"reps": self.reps} if self.reps else {},
            note=self.partial_note,
        )

    def charts(self, look: Look) -> list[Figure]:
        shown = self.scene.reveal and not self.observations
        own = self.catalog.own_value(self.setup.experiment()) if shown else None
        return [_sizes(self, look, own), _coverages(self, look, own)]

    def _draw(self, look: Look) -> Figure:
        rate = "holds the fitted curve" if self.observations else "coverage"
        return in_a_row(self.charts(look), [self.catalog.size_title, rate])

    @cached_property
    def entries(self) -> list[Summary]:
        return list(self.known or map(Summary.of, self.catalog))

    @property
    def wanted(self) -> list[int]:
        return [self.reps] * len(self.catalog)

    def width(self) -> int:
        return 1

    def task(self, part: int) -> Task:
        catalog, value = self.catalog, self.catalog.values[part]
        return Task(
            catalog.setup.experiment(),
            lambda batch: catalog.hits(value, batch)[:, None].astype(float),
        )

    def rows(self) -> list[Row]:
        own = self.catalog.sample.axes.own
        claimed = any(entry.supports is not None for entry in self.entries)
        return [
            {
                "entry": self.catalog.label_of(entry.value),
                "value": entry.value,
                "size": entry.size,
                "talk": entry.published,
                "peak_from": entry.location and float(own(entry.location[0])),
                "peak_to": entry.location and float(own(entry.location[1])),
                "status": entry.status,
                **({"verdict": entry.verdict} if claimed else {}),
                "reps": int(reps) or None,
                "coverage": hits / reps if reps else None,
            }
            for entry, (reps, hits, _) in zip(self.entries, self.tally.tolist(), strict=True)
        ]

    def sentence(self) -> str:
        catalog, sentences = self.catalog, [self.catalog.claim(self.entries[0].value).text]
        if catalog.lower_bound is not None:
            sentences.append(
                f"The lower confidence bound on {catalog.symbol} is {catalog.lower_bound:.3g}"
                f"{catalog.unit}; the data can give no upper one."
            )
        return " ".join(
            filter(None, [*sentences, answer_text(catalog), *catalog.setup.source.remarks()])
        )


def _sizes(study: CatalogCount, look: Look, own: float | None) -> Figure:
    """`own` is the strongest assumption that the truth meets."""
    catalog, rows = study.catalog, study.entries
    sizes = [row.size for row in rows if row.size]
    logarithmic = catalog.logarithmic and bool(sizes) and all(row.size != 0 for row in rows)
    top = max(sizes, default=1.0)
    low, high = (min(sizes) / 1.5, top * 1.2) if logarithmic else (-0.08 * top, 1.12 * top)
    # An empty result has no size, and is marked along the bottom.
    floor = low * (high / low) ** 0.06 if logarithmic else 0.0

    def marks(status: str, name: str, role: str, symbol: str) -> Trace:
        chosen = [row for row in rows if row.status == status]
        x, y = [row.value for row in chosen], [row.size or floor for row in chosen]
        return dots(x, y, look, role, name, symbol=symbol, size=7)

    sized = np.array([(row.value, row.size) for row in rows if row.size is not None]).reshape(-1, 2)
    published = {
        row.value: row.published for row in rows if row.published and study.scene.published
    }
    x, y = list(published), list(published.values())
    markers = [
        dots(x, y, look, "draws", "talk", symbol="circle-open", size=8),
        marks("stands", "ours" if published else "entry", "estimate", "circle"),
        marks("rejected", "rejected", "probe", "diamond"),
        marks("refuted", "✕ refuted", "miss", "x"),
    ]
    traces = [curve(sized[:, 0], sized[:, 1], look, "estimate", width=1.4)]
    traces += [trace for trace in markers if trace["x"]]
    y_axis = _axis(look, catalog.size_title, low, high, logarithmic)
    return {"data": traces, "layout": _layout(catalog, look, own, y_axis)}


def _coverages(study: CatalogCount, look: Look, own: float | None) -> Figure:
    catalog, counted = study.catalog, study.tally[:, 0] > 0
    x, tally = np.array(catalog.values, dtype=float)[counted], study.tally[counted]
    rate = tally[:, 1] / tally[:, 0]
    low, high = np.array([wilson_interval(hits, reps) for reps, hits, _ in tally]).reshape(-1, 2).T
    bars = {"array": high - rate, "arrayminus": rate - low, "width": 0, "thickness": look.scale}
    rates = curve(x, rate, look, "estimate", "covered", width=1.4) | {
        "mode": "lines+markers",
        "marker": {"size": 6 * look.scale},
        "error_y": bars | {"color": look.colour("estimate")},
    }
    ends = list(_extent(catalog, own))
    target = level_line(ends, catalog.level, look, "muted", "level", width=1, dash="dash")
    y_axis = _axis(look, "", -0.06, 1.06, False) | {"tickformat": ".0%", "dtick": 0.5}
    return {"data": [rates, target], "layout": _layout(catalog, look, own, y_axis)}


def _axis(look: Look, title: str, low: float, high: float, logarithmic: bool) -> dict[str, Any]:
    if not logarithmic:
        return look.axis(title, range=[low, high], fixedrange=True, nticks=4 if look.large else 7)
    return log_axis(look, title, low, high, ticks=4 if look.large else 6) | {
        "fixedrange": True,
        "tickangle": 0,
    }


def _extent(catalog: Catalog, own: float | None) -> tuple[float, float]:
    """The entries' range, stretched to the truth's own value if that is near."""
    low, high = min(catalog.values), max(catalog.values)
    if own is not None and low / 3 <= own <= 3 * high:
        low, high = min(low, own), max(high, own)
    return (low / 1.2, high * 1.2) if catalog.logarithmic else (low - 0.5, high + 0.5)


def _layout(
    catalog: Catalog, look: Look, own: float | None, y_axis: dict[str, Any]
) -> dict[str, Any]:
    low, high = _extent(catalog, own)
    x_axis = _axis(look, catalog.axis + catalog.unit, low, high, catalog.logarithmic)
    if not catalog.logarithmic:
        labels = list(map(catalog.tick_of, catalog.values))
        x_axis |= {"tickvals": list(catalog.values), "ticktext": labels}
    layout = look.layout(xaxis=x_axis, yaxis=y_axis)
    layout["margin"] |= {"t": 20 * look.scale, "l": 56 * look.scale}
    for axis in (x_axis, y_axis):
        axis["title"]["font"] = look.font()
    if own is None:
        return layout
    text, share = f"true {catalog.label_of(float(f'{own:.3g}'))}", float(own > high)
    if low <= own <= high:
        scale = np.log if catalog.logarithmic else float
        share = float((scale(own) - scale(low)) / (scale(high) - scale(low)))
        layout["shapes"].append(guide("x", own, look, "truth", dash="dot"))
    else:
        text = f"{text} →" if own > high else f"← {text}"
    layout["annotations"].append(top_label(text, share, look, "truth", size=12, yanchor="bottom"))
    return layout
