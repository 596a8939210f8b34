"""The values that a setting steps through in an export."""

from typing import Any

import numpy as np

from bandviz.decks.model import MOST_SLIDER_VALUES
from bandviz.scene import SETTINGS, Scene
from bandviz.settings.kinds import Choice, Number, Switch

_SPREAD = 9
_MOST_LISTED = 4


def slider_values(key: str, scene: Scene, chosen: list[Any]) -> list[Any]:
    """The author's `chosen` values, or some across the slider, with the scene's own."""
    own = getattr(scene, key)
    offered = chosen or _spread(key, scene)
    values = list(dict.fromkeys(offered if own in offered else [own, *offered]))
    if isinstance(SETTINGS[key], Number):
        values.sort(key=lambda value: (not isinstance(value, str), value))
    return values


def value_label(key: str, value: Any) -> str:
    setting = SETTINGS[key]
    if isinstance(setting, Choice):
        return setting.labels()[value]
    if isinstance(setting, Switch):
        return "on" if value else "off"
    if isinstance(setting, Number):
        return setting.words[value] if isinstance(value, str) else f"{value:,.6g}"
    # A long list would crowd out the scene's words.
    items = str(value).count(",") + 1
    return f"{items} items" if items > _MOST_LISTED else str(value)


def _spread(key: str, scene: Scene) -> list[Any]:
    setting = SETTINGS[key]
    if isinstance(setting, Choice):
        return list(setting.labels())[:MOST_SLIDER_VALUES]
    if not isinstance(setting, Number):
        return [False, True]
    if not setting.slider and setting.whole:
        return [int(min(getattr(scene, key) + step, setting.high)) for step in range(_SPREAD)]
    low, high = setting.span
    if key == "n":
        kind = scene.setup().method
        high = min(high, kind.largest_n() or high)
        if kind.needs_power_of_two:
            return [n for n in (2**power for power in range(4, 17)) if n <= high]
    spread = (np.geomspace if setting.log else np.linspace)(low, high, _SPREAD)
    rounded = [float(np.clip(float(f"{value:.2g}"), low, high)) for value in spread]
    return [round(value) for value in rounded] if setting.whole else rounded
