"""Which settings belong to the experiment, to a page or to the data. The scripts read this.

A setting of the experiment goes along to every page that has a control for it. A page's own
setting waits for the user's return to that page. Either kind may also belong to the data, and then
returns to its default when the data change.
"""

from collections.abc import Mapping
from typing import Any

from dash.development.base_component import Component
from pydantic import BaseModel

from bandviz.scene import SETTINGS
from bandviz.scene.model import keep_valid
from bandviz.scene.setup import Setup
from bandviz.scene.sources import OwnData, Simulation
from bandviz.web.page import Page
from bandviz.web.parts import controls_in

_IN_DATA_UNITS = {
    "c",
    "entries",
    "variance",
    "length_scale",
    "claim_value",
    "x_from",
    "x_to",
    "mark_at",
    "tent",
}
_ASSUMED_OF_THE_CURVE = {
    "lipschitz",
    "trend",
    "extremes",
    "mirror",
    "terms",
    "besov",
    "besov_order",
}
_CHOSEN_IN_THE_DATA = {"replicate", "frame", "probes", "windows", "troughs", "focus"}


def data_keys() -> set[str]:
    how_they_are_taken = set(OwnData.possible_keys()) - {"seed"}
    return how_they_are_taken | _IN_DATA_UNITS | _ASSUMED_OF_THE_CURVE | _CHOSEN_IN_THE_DATA


def page_keys() -> set[str]:
    """All but the experiment's: the set, the truth, the noise and how data are taken."""
    experiment = {key for kind in (Setup, Simulation, OwnData) for key in kind.possible_keys()}
    return SETTINGS.keys() - experiment - {"reveal"}


def shared_keys(layout: Component) -> set[str]:
    """The experiment's settings that this page takes and hands on.

    A menu that the page narrows is its own: the choice of a ball must not replace a band elsewhere.
    """
    keys = {key for key, options in controls_in(layout).items() if not options}
    # A drawn truth is set on the plot, with no control.
    return (keys | ({"handles"} if "truth" in keys else set())) - page_keys()


class Carried(BaseModel):
    """The settings that the browser remembers from other pages: see carried.js."""

    experiment: dict[str, Any]
    pages: dict[str, dict[str, Any]]

    def settings_for(self, page: Page, layout: Component) -> dict[str, Any]:
        """What the page opens with when its tab is pressed."""
        shared, menus = shared_keys(layout), controls_in(layout)
        taken = {
            key: value
            for key, value in self.experiment.items()
            if key in shared or value in menus.get(key, ())
        }
        settings, _ = keep_valid({**page.from_menu, **self.pages.get(page.name, {}), **taken})
        return _with_set_compared(settings)


def _with_set_compared(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The set that the user comes with is among those that are compared."""
    compared = settings.get("sets", "all").replace(",", " ").split()
    if "set" not in settings or {"all", settings["set"]}.intersection(compared):
        return dict(settings)
    return {**settings, "sets": ",".join([*compared, settings["set"]])}
