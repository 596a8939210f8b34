"""A figure laid out to stand alone, at a slide's or a paper's size, with a title and a key."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass
from typing import Any

from bandviz.errors import InputError
from bandviz.plotting.look import FONT, Figure, Look, Trace
from bandviz.plotting.units import as_plotly_text

# These share their letters' widths, so text that a browser has placed fits in any other program.
PORTABLE_FONT = 'Arial, Helvetica, "Liberation Sans", sans-serif'
_NEAREST_LETTERS = str.maketrans("✕◆", "×♦", "\N{COMBINING TILDE}")
_SUBSCRIPTS = re.compile("[₀-₉ₐ-ₜᵢⱼ]+")


@dataclass(frozen=True)
class Size:
    label: str
    # In the figure's own units, in which its type is 13 high.
    width: int
    height: int
    # A PNG's pixels to each unit.
    scale: float
    # A PDF's width.
    inches: float


SIZES = {
    "slide": Size("Slide, 16:9", 960, 540, 2, 40 / 3),
    "paper": Size("Paper, 6.5 in wide", 720, 480, 3, 6.5),
}


@dataclass(frozen=True)
class Captions:
    """An author's own words for a figure. None keeps ours, and empty text leaves it bare."""

    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None


def size_of(name: object) -> Size:
    if not isinstance(name, str) or name not in SIZES:
        raise InputError(f"size must be {' or '.join(SIZES)}; got {name!r:.40}.")
    return SIZES[name]


def standalone(
    figure: Figure, title: str, facts: str, look: Look, size: Size, own: Captions
) -> Figure:
    """With plain-text `title` and `facts` above, and a key below in place of coloured words."""
    layout = dict(figure["layout"])
    if own.title is not None:
        title, facts = own.title, ""
    for axis, text in (("xaxis", own.xlabel), ("yaxis", own.ylabel)):
        if text is not None:
            layout[axis] = layout[axis] | {"title": {"text": as_plotly_text(text), "standoff": 8}}
    lines, small = _wrapped(title, size, 17), _wrapped(facts, size, 12)
    layout["title"] = {
        "text": "<br>".join(lines),
        "subtitle": {"text": "<br>".join(small), "font": look.font("muted", 12)},
        "font": look.font("ink", 17),
        **{"x": 12 / size.width, "y": 1, "yanchor": "top", "pad": {"t": 26 if lines[1:] else 12}},
    }
    margin = layout["margin"]
    # A figure's own top margin may hold a gauge, so the heading goes above it.
    heading = 26 + 22 * len(lines) + 16 * len(small) if lines else 0
    layout["margin"] = margin | {"t": margin["t"] + heading, "r": max(margin["r"], 24)}
    for name, axis in layout.items():
        if name.startswith(("xaxis", "yaxis")):
            # Otherwise the key takes the room of the axis' labels.
            layout[name] = axis | {"automargin": True}
    place = {"xref": "container", "x": 0.5, "xanchor": "center", "yref": "container", "y": 0.005}
    key = {
        "orientation": "h",
        "yanchor": "bottom",
        "traceorder": "normal",
        "font": look.font("ink"),
    }
    layout |= {"showlegend": True, "legend": key | place}
    return {"data": _keyed_once(figure["data"]), "layout": layout}


def steady(frames: list[Figure]) -> list[Figure]:
    """The same margins for all, so that a longer title or key does not shake an animation."""
    top = max(frame["layout"]["margin"]["t"] for frame in frames)
    keyed = {t["name"]: t for frame in frames for t in frame["data"] if t.get("showlegend")}
    blank = {"x": [None], "y": [None]}
    key = [trace | blank for trace in keyed.values() if trace["type"] == "scatter"]
    return [
        {
            "data": [trace | {"showlegend": False} for trace in frame["data"]] + key,
            "layout": frame["layout"] | {"margin": frame["layout"]["margin"] | {"t": top}},
        }
        for frame in frames
    ]


def sized(figure: Figure, size: Size) -> Figure:
    """As an image is to be drawn."""
    layout = figure["layout"] | {"width": size.width, "height": size.height}
    return dict(_portable(figure | {"layout": layout}))


def _wrapped(text: str, size: Size, type_size: float) -> list[str]:
    letters = int((size.width - 24) / (0.52 * type_size))
    return list(map(as_plotly_text, textwrap.wrap(text, letters, max_lines=2, placeholder=" …")))


def _keyed_once(traces: list[Trace]) -> list[Trace]:
    seen, keyed = {""}, []
    for trace in traces:
        name = trace.get("name", "")
        # A slider's frames each keep a whole key, since one shows at a time.
        repeated = name in seen and "visible" not in trace
        keyed.append(trace | {"showlegend": False} if repeated else dict(trace))
        seen.add(name if keyed[-1].get("showlegend") else "")
        if trace.get("marker", {}).get("symbol") == "x":
            # The legend draws the cross itself.
            keyed[-1]["name"] = name.removeprefix("✕ ")
        if name and trace.get("mode") == "text":
            # A legend would put the letters "Aa" before words that belong to no one trace.
            keyed[-1]["mode"] = "none"
    return keyed


def _portable(part: Any) -> Any:
    """In the portable font, and in its own letters: one that it lacks changes a whole label's."""
    if isinstance(part, dict):
        return {key: _portable(value) for key, value in part.items()}
    if isinstance(part, list):
        return [_portable(value) for value in part]
    if not isinstance(part, str):
        return part
    text = _SUBSCRIPTS.sub(lambda low: f"<sub>{unicodedata.normalize('NFKC', low[0])}</sub>", part)
    return PORTABLE_FONT if part == FONT else text.translate(_NEAREST_LETTERS)
