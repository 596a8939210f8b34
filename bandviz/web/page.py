"""What a page declares, how pages are found, and the question and examples that open one."""

import importlib
import math
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlencode

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from bandviz.scene import Scene
from bandviz.web.parts import attributes, link


@dataclass(frozen=True)
class Save:
    """An entry of the Save menu for the main plot: the result that `@saves(name)` gives."""

    name: str
    label: str
    # Further items of the menu that apply to it.
    items: Sequence[str] = ()
    # It is listed only while this field of the view's `data` is true.
    when: str | None = None


@dataclass(frozen=True)
class Page:
    # Its path, "explore" being the root, and its name in `bandviz.pages.register`.
    name: str
    title: str
    order: int
    # The same for every scene: replies fill it in.
    layout: Callable[[], Component]
    # Where this page opens differently from the settings' own defaults.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # If it shows a user's data only under some settings, those; under others it simulates.
    data_when: Mapping[str, Any] = field(default_factory=dict)
    # Whether the browser asks the endpoint `name` after each change. If not, a script does.
    followed: bool = True
    saves: Sequence[Save] = ()
    # The endpoint behind its counter, if it has one.
    counter: str | None = None
    # An export reads the rest. This is the id of the line of facts about the picture.
    facts: str = "facts"
    # Whether the setting `frame` steps through pictures; the view's `data["frames"]` counts them.
    animated: bool = False
    # The endpoint, and the element, of an answer that holds for all frames of an animation.
    answer: str | None = None
    # The name under which `serve_in_steps` serves a scene's long work, if it has any.
    work: Callable[[Scene], str | None] = lambda _: None
    # Whether a scene shows one simulated sample, so that there are others to show.
    samples: Callable[[Scene], bool] = lambda _: True
    # What it opens with: its question, a line that sets the scene, and perhaps the examples.
    question: str = ""
    setting: str = ""
    has_examples: bool = False
    # What the menu's link states. Unlike `defaults`, it leaves the meaning of other links alone.
    from_menu: Mapping[str, Any] = field(default_factory=dict)

    @property
    def menu_address(self) -> str:
        return f"{self.path}?{urlencode(self.from_menu)}".removesuffix("?")

    def shows_data(self, scene: Scene) -> bool:
        return all(getattr(scene, key) == value for key, value in self.data_when.items())

    @property
    def path(self) -> str:
        return "" if self.name == "explore" else self.name


@cache
def all_pages() -> dict[str, Page]:
    """The `PAGE` of each module in `pages`. Importing one registers its endpoints."""
    pages = importlib.import_module("bandviz.web.pages")
    found = [
        importlib.import_module(f"{pages.__name__}.{module.name}").PAGE
        for module in pkgutil.iter_modules(pages.__path__)
    ]
    return {page.name: page for page in sorted(found, key=lambda page: page.order)}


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
# Its handles are close together, so that one pull makes a narrow bump.
_GENTLE_WAVE = " ".join(f"{i / 20:g}_{math.sin(math.pi * i / 10) / 2:z.2f}" for i in range(21))
EXAMPLES = {
    "fails": Example(
        "A 95% band that fails",
        "A Bayesian band smooths over a sharp tip, and misses it in most samples. Raise α to blunt "
        "the tip.",
        {"set": "posterior", **_CUSP},
    ),
    "ribbon": Example(
        "ggplot's ribbon, counted",
        "Below 1,000 rows, geom_smooth draws this 95% ribbon. It is made for one x at a time, and "
        "ignores bias. See how seldom it holds the whole curve.",
        {"set": "loess", "truth": "sigmoid", "n": 200, "sigma": 0.3},
    ),
    "by-hand": Example(
        "Break the band by hand",
        "The band holds this gentle curve. Pull any handle up or down, and watch the count.",
        {"set": "posterior", "prior": "spline", "truth": "drawn", "handles": _GENTLE_WAVE}
        | {"n": 200, "sigma": 0.3},
    ),
    "oversmooth": Example(
        "A prior that oversmooths",
        "The prior expects a smoother curve than this one, and the band all but never covers. "
        "Lower the prior's order to 1.",
        {"set": "posterior", "prior": "series", "prior_order": 2, "c": 1}
        | {"truth": "self-similar", "n": 1000},
    ),
    "lipschitz": Example(
        "The Lipschitz animation",
        "Assume an ever gentler slope. The band narrows, until the data refute the assumption.",
        {"catalog": "lipschitz", "truth": "wave", "n": 500, "sigma": 0.1},
        "catalog",
        "play",
    ),
}


def opening(page: Page) -> Component:
    """What stands above the page's plot. The browser writes the `setting`, to mark its terms."""
    setting = html.P(id="setting", **attributes(data_text=page.setting))
    parts = [html.H2(page.question), setting, *([_examples()] if page.has_examples else [])]
    return html.Div(parts, className="opening")


def _examples() -> Component:
    links = [
        link(
            [html.Strong(example.title), html.Span(example.hint)],
            f"{example.path}?{urlencode(example.settings)}",
            "dropdown-item",
            id=f"example-{name}",
            **attributes(data_action=example.action),
        )
        for name, example in EXAMPLES.items()
    ]
    return dbc.DropdownMenu(links, id="examples", label="Examples", size="sm", align_end=True)  # type: ignore[no-any-return]
