"""Making frames small. assets/export/frames.js unpacks them."""

import base64
import gzip
import json
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.plotting.files import packed
from bandviz.plotting.look import PALETTES, Figure, Look, Trace
from bandviz.web.api import to_json

# Coordinates keep this many bits of their axis: the first that fits. The last is about a pixel.
_BITS = (13, 11, 9)
_LONG = 200
# Frames are drawn once, in the theme where every role has a colour of its own.
FRAME_THEME = "dark"


def recolourings() -> dict[str, dict[str, str]]:
    """For each theme, what replaces a frame's colours: "#rrggbb", and "rgba(r,g,b" of the faint."""

    def spellings(theme: str) -> list[str]:
        look, roles = Look(theme), PALETTES[FRAME_THEME]
        faint = (look.colour(role, 0).rpartition(",")[0] for role in roles)
        return [*map(look.colour, roles), *faint]

    drawn = spellings(FRAME_THEME)
    return {theme: dict(zip(drawn, spellings(theme), strict=True)) for theme in PALETTES}


def pack_frame(content: dict[str, Any], most_bytes: int) -> str:
    """The frame as base64 of gzipped JSON, as fine as `most_bytes` allow."""
    for bits in _BITS:
        text = zipped(to_json(_pooled(content, bits)))
        if len(text) <= most_bytes:
            break
    return text


def zipped(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


def _pooled(content: dict[str, Any], bits: int) -> dict[str, Any]:
    """Many traces are the same in several of a frame's pictures, so all point into a pool."""
    pool: list[Trace] = []

    def pointing(figure: Figure) -> Figure:
        traces = [packed(_coarse(trace, figure["layout"], bits)) for trace in figure["data"]]
        pool.extend(trace for trace in traces if trace not in pool)
        return {"data": list(map(pool.index, traces)), "layout": packed(figure["layout"])}

    def pictures(sample: dict[str, Any]) -> dict[str, Any]:
        return {
            name: sample[name] | {"figures": list(map(pointing, sample[name]["figures"]))}
            for name in ("shown", "hidden")
            if name in sample
        }

    samples = [sample | pictures(sample) for sample in content["samples"]]
    return content | {"samples": samples, "traces": pool}


def _coarse(trace: Trace, layout: dict[str, Any], bits: int) -> Trace:
    coarse = dict(trace)
    for name in ("x", "y"):
        # A trace on "y2" is drawn against "yaxis2".
        axis = layout.get(f"{name}axis{trace.get(f'{name}axis', name)[1:]}", {})
        if len(trace.get(name, ())) > _LONG and axis.get("type") in (None, "linear", "date"):
            coarse[name] = _in_steps(trace[name], axis, bits)
    counts = trace.get("z")
    if isinstance(counts, np.ndarray) and (counts % 1 == 0).all():
        coarse["z"] = counts.astype(int)
    return coarse


def _in_steps(coordinates: Any, axis: dict[str, Any], bits: int) -> Any:
    """Each coordinate's rise over the last, in whole steps, with None for a gap."""
    dates = axis.get("type") == "date"
    values = _numbers(coordinates, dates)
    finite = np.isfinite(values)
    span = np.ptp(values[finite]) if finite.any() else 0
    if "range" in axis:
        # An unbounded edge runs far off the plot.
        span = min(span, np.ptp(_numbers(axis["range"], dates)))
    if not span:
        return coordinates
    step = 2.0 ** (np.floor(np.log2(span)) - bits)
    rises = np.full(len(values), None)
    rises[finite] = np.diff(np.round(values[finite] / step).astype(np.int64), prepend=0)
    return {"step": step, "rises": rises.tolist(), "dates": dates}


def _numbers(coordinates: Any, dates: bool) -> Array:
    """Dates count milliseconds since 1970."""
    if dates:
        since = np.array(coordinates, "datetime64[ms]") - np.datetime64(0, "ms")
        return np.asarray(since / np.timedelta64(1, "ms"), dtype=float)
    return np.asarray(coordinates, dtype=float)


def unpacked(frame: str) -> dict[str, Any]:
    return dict(json.loads(gzip.decompress(base64.b64decode(frame))))


def coordinates_of(packed_values: Any) -> Array:
    """The numbers of a packed trace's x or y, with NaN for a gap."""
    if "rises" in packed_values:
        rises = np.array(packed_values["rises"], dtype=float)
        return np.where(np.isnan(rises), np.nan, np.nancumsum(rises) * packed_values["step"])
    if "bdata" in packed_values:
        return np.frombuffer(base64.b64decode(packed_values["bdata"]), f"<{packed_values['dtype']}")
    return np.array(packed_values, dtype=float)
