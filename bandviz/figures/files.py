"""Figures as files that stand alone."""

from typing import Any

from bandviz.errors import InputError
from bandviz.figures.encode import packed
from bandviz.figures.look import PLOT_CONFIG, Figure

IMAGE_SIZE = {"width": 1000, "height": 560}
# Pixels of a PNG to each unit of IMAGE_SIZE.
PNG_SCALE = 2


def standalone(figure: Figure) -> Figure:
    """With a legend in place of the page's coloured words."""
    layout = figure["layout"]
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
    margin = layout.get("margin", {}) | {"t": 80 if "title" in layout else 40}
    return figure | {"layout": layout | {"showlegend": True, "legend": legend, "margin": margin}}


def figure_html(figure: Figure) -> str:
    """A page that holds Plotly itself, and so works offline."""
    import plotly.io

    return str(plotly.io.to_html(packed(figure), PLOT_CONFIG, validate=False, div_id="bandviz"))


def figure_image(figure: Figure, kind: str) -> bytes:
    """`kind` is "svg" or "png". A headless Chrome or Chromium draws it."""
    import kaleido
    from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    options: dict[str, Any] = IMAGE_SIZE | {"format": kind}
    options["scale"] = PNG_SCALE if kind == "png" else 1
    try:
        # Left on, MathJax would be fetched from the network.
        return bytes(kaleido.calc_fig_sync(packed(figure), opts=options, kopts={"mathjax": False}))
    except ChromeNotFoundError:
        raise InputError(
            f"Writing .{kind} needs Chrome or Chromium: install one, or write .html."
        ) from None
    except (BrowserClosedError, BrowserFailedError):
        raise InputError(
            f"Chrome, which draws the .{kind}, stopped: check that it starts, or write .html."
        ) from None
