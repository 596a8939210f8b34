"""What a page declares, and how pages are found."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlencode

from dash.development.base_component import Component

from bandviz.scene import Scene
from bandviz.web import pages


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
    found = [
        importlib.import_module(f"{pages.__name__}.{module.name}").PAGE
        for module in pkgutil.iter_modules(pages.__path__)
    ]
    return {page.name: page for page in sorted(found, key=lambda page: page.order)}
