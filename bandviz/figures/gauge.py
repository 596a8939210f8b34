"""A strip above a plot that sets one curve's distance from a ball's centre against the radius."""

from typing import Any

from bandviz.figures.look import Look
from bandviz.figures.marks import top_label

# The radius sits here along the strip, unless the distance needs the room.
_RADIUS_AT = 0.6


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
