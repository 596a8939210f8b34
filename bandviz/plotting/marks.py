"""Shapes and words that are laid over a plot."""

import textwrap
from typing import Any

from bandviz.plotting.look import Figure, Look, Trace

Mark = dict[str, Any]
ON_PAPER = {"xref": "paper", "yref": "paper"}

# The radius sits here along the strip, unless the distance needs the room.
_RADIUS_AT = 0.6


def label(
    text: str, x: float, y: float, look: Look, role: str = "muted", size: float = 13, **more: Any
) -> Mark:
    return {"text": text, "x": x, "y": y, "showarrow": False, "font": look.font(role, size), **more}


def top_label(text: str, share: float, look: Look, role: str, **more: Any) -> Mark:
    """Words at a `share` of the way along the top edge, which stay within the plot's width."""
    anchor = "left" if share < 0.2 else "right" if share > 0.8 else "center"
    return label(text, share, 1, look, role, xanchor=anchor, **more) | ON_PAPER


def banner(text: str, look: Look, role: str = "miss") -> Mark:
    """Words in a frame across the top of the plot."""
    frame = {"bgcolor": look.colour("paper", 0.9), "bordercolor": look.colour(role)}
    return label(text, 0.5, 0.97, look, role, 15, borderpad=6) | frame | ON_PAPER


def verdict_banner(title: str, reason: str, look: Look, role: str = "miss") -> Mark:
    """A banner with a heading, in lines short enough for a phone."""
    return banner("<br>".join([f"<b>{title}</b>", *textwrap.wrap(reason, 32)]), look, role)


def shade(left: float, right: float, colour: str, layer: str = "below") -> Mark:
    """A tint over a stretch of x, at the plot's full height."""
    place = {"yref": "paper", "x0": left, "x1": right, "y0": 0, "y1": 1, "layer": layer}
    return {"type": "rect", "fillcolor": colour, "line": {"width": 0}} | place


def veil(left: float, right: float, look: Look) -> Mark:
    """Greys out a stretch of x about which nothing is said."""
    return shade(left, right, look.colour("muted", 0.13), "above")


def guide(
    axis: str, at: float, look: Look, role: str = "muted", text: str = "", dash: str = "dash"
) -> Mark:
    """The line across the plot where `axis`, "x" or "y", equals `at`."""
    across = "y" if axis == "x" else "x"
    words = {"text": text, "font": look.font(role, 12), "textangle": 0}
    place = {"textposition": "end", "xanchor": "left", "yanchor": "top"} if axis == "x" else {}
    ends = {
        f"{axis}0": at,
        f"{axis}1": at,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
    }
    return {"type": "line", "line": look.line(role, 1.2, dash=dash), "label": words | place} | ends


def add_gauge(
    layout: dict[str, Any], radius: float, distance: float | None, name: str, role: str, look: Look
) -> None:
    """`name` is the curve's and `role` its colour. With no `distance`, show the radius alone."""
    pixel = look.scale
    layout["margin"] = layout["margin"] | {"t": 58 * pixel}
    full = max(radius / _RADIUS_AT, (distance or 0) / 0.97) or 1.0

    def bar(start: float, end: float, half: float, **style: Any) -> dict[str, Any]:
        place = {"xref": "paper", "yref": "paper", "ysizemode": "pixel", "yanchor": 1}
        corners = {"x0": start, "x1": end, "y0": (30 - half) * pixel, "y1": (30 + half) * pixel}
        return {"type": "rect", "line": {"width": 0}} | place | corners | style

    def label(text: str, at: float, lift: float, colour: str) -> dict[str, Any]:
        return top_label(text, at, look, colour, yanchor="middle", yshift=lift * pixel)

    edge = radius / full
    layout["shapes"] += [
        bar(0, 1, 4, fillcolor=look.colour("grid")),
        bar(0, edge, 4, fillcolor=look.colour("estimate", 0.45)),
        bar(edge, edge, 7, type="line", line=look.line("estimate")),
    ]
    layout["annotations"].append(label(f"radius {radius:.3g}", edge, 14, "estimate"))
    if distance is None:
        return
    inside, at = distance <= radius, distance / full
    colour, verdict = (role, "inside") if inside else ("miss", "✕ outside")
    layout["shapes"].append(bar(at, at, 8, type="line", line=look.line(colour, 4)))
    text = f"{name} at distance {distance:.3g}: <b>{verdict}</b>"
    layout["annotations"].append(label(text, at, 48, colour))


def add_lower_panel(figure: Figure, traces: list[Trace], share: float, axis: Trace) -> None:
    """A second y axis that takes a `share` of the height, over the same x."""
    figure["data"] += [trace | {"yaxis": "y2"} for trace in traces]
    layout = figure["layout"]
    layout["xaxis"]["anchor"] = "y2"
    layout["yaxis"]["domain"] = [share + 0.03, 1]
    layout["yaxis2"] = axis | {"domain": [0, share], "fixedrange": True}
