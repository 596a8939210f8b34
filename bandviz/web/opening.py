"""The question that opens a page, and Explore's one-click examples."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from dash import html
from dash.development.base_component import Component

from bandviz.web.page import Page
from bandviz.web.parts import attributes, link


@dataclass(frozen=True)
class Example:
    title: str
    # What to look for, or to do.
    hint: str
    settings: Mapping[str, Any]
    path: str = ""
    # The action that a click raises once the page is open.
    action: str | None = None


_CUSP = {"truth": "series", "alpha": 0.3, "sigma": 0.3}
EXAMPLES = {
    "fails": Example(
        "A 95% band that fails",
        "A Bayesian band smooths over a sharp tip, and misses it in most samples. Raise α to blunt "
        "the tip.",
        {"set": "posterior", **_CUSP},
    ),
    "ribbon": Example(
        "ggplot's ribbon, counted",
        "The 95% ribbon of geom_smooth is made for one x at a time, and ignores bias. See how "
        "seldom it holds the whole curve.",
        {"set": "loess", "truth": "sigmoid", "n": 200, "sigma": 0.3},
    ),
    "by-hand": Example(
        "Break the band by hand",
        "The band holds this gentle curve. Pull a narrow spike out of it, and watch the count.",
        {"set": "posterior", "truth": "drawn", "n": 200, "sigma": 0.3},
    ),
    "mended": Example(
        "The local band mends a cusp",
        "This band smooths less where the curve is sharp. The failing band of the first example is "
        "pinned beside it, on the same samples.",
        {"set": "local", **_CUSP, "pin": "posterior"},
    ),
    "lipschitz": Example(
        "The Lipschitz animation",
        "Assume an ever gentler slope. The band narrows, until the data refute the assumption.",
        {"catalog": "lipschitz", "truth": "wave", "n": 500, "sigma": 0.1},
        "catalog",
        "play",
    ),
}


def opening(page: Page) -> list[Component]:
    """What stands above the page's layout. The browser writes the `setting`, to mark its terms."""
    if not page.question:
        return []
    setting = html.P(id="setting", **attributes(data_text=page.setting))
    parts = [html.H2(page.question), setting, *([_examples()] if page.has_examples else [])]
    return [html.Div(parts, className="opening")]


def _examples() -> Component:
    links = [
        link(
            example.title,
            f"{example.path}?{urlencode(example.settings)}",
            id=f"example-{name}",
            **attributes(data_meaning=example.hint, data_action=example.action),
        )
        for name, example in EXAMPLES.items()
    ]
    named = attributes(aria_label="Examples")
    return html.Div(
        [html.Span("Try", className="quiet"), *links], id="examples", role="group", **named
    )
