"""`Scene` holds flat keys, and builds from them the objects that declare those keys."""

import difflib
import reprlib
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, cast

from bandviz.analysis.catalogs.base import Catalog
from bandviz.analysis.catalogs.registry import CATALOGS
from bandviz.analysis.diagnostics.base import Diagnostic
from bandviz.analysis.pinned import Pinned, parse_pin, pin_text
from bandviz.analysis.setup import Setup
from bandviz.analysis.sources import OwnData, Simulation, Source
from bandviz.cmb.options import CmbOptions
from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.model.truths import TruthFamily
from bandviz.scene.plugins import Plugins, holds_function
from bandviz.scene.view import View
from bandviz.settings.configurable import Kind, Menu, MenuList
from bandviz.settings.kinds import Setting

SETTINGS: dict[str, Setting] = {}
DEFAULTS: dict[str, Any] = {}
# Keys that frame a page (lesson, presenter, embed, zoom) and say nothing of its scene.
FRAME_KEYS = ("deck", "step", "scene", "stage", "mode", "zoom")
# What takes the place of the scene's simulated truth, if anything does.
Data = Observations | TruthFamily | None


def collect_settings() -> None:
    """Fill `SETTINGS` and `DEFAULTS`; call it again after adding to a registry."""
    for root in (Setup, Simulation, OwnData, View, CmbOptions):
        for key, (_, setting, default) in root.possible_settings():
            if SETTINGS.setdefault(key, setting) is not setting:
                raise TypeError(f"Two different settings have the key {key!r}.")
            DEFAULTS[key] = default


collect_settings()


class Scene:
    """Every setting of a view, checked and immutable; each is an attribute.

    Parameters
    ----------
    **settings
        Any of the keys of links and flags. Values may be text, as they are there.
        `set` and `sets` also take functions, of the kind that `register` does.

    Examples
    --------
    >>> Scene(set="posterior", n="200").n
    200
    """

    _given: dict[str, Any]

    def __init__(self, /, **settings: Any) -> None:
        if holds_function(settings):
            settings = PLUGINS.named(settings)
        given = {key: setting_of(key).checked(key, value) for key, value in settings.items()}
        self.__dict__["_given"] = with_implied(given)

    def __getattr__(self, key: str) -> Any:
        if key not in SETTINGS:
            raise AttributeError(f"A scene has no setting {key!r}.")
        return self._given.get(key, DEFAULTS[key])

    def __setattr__(self, key: str, value: object) -> None:
        raise AttributeError("A scene cannot be changed; use replace().")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._in_effect() == other._in_effect()

    def __hash__(self) -> int:
        return hash(tuple(self._in_effect().values()))

    def __repr__(self) -> str:
        return f"Scene({', '.join(f'{key}={value!r}' for key, value in self.given().items())})"

    def replace(self, /, **changes: Any) -> "Scene":
        return Scene(**self._given | changes)

    def given(self) -> dict[str, Any]:
        """The settings that were stated, as opposed to left at their defaults."""
        return {key: self._given[key] for key in SETTINGS if key in self._given}

    def build(self, kind: type[Kind], /, **others: Any) -> Kind:
        """A `kind` with its settings from the scene, and those `others` that it has fields for."""
        values = {part.name: others[part.name] for part in fields(kind) if part.name in others}
        for key, (name, setting, _) in kind.declared().items():
            if name not in values:
                values[name] = self._value(key, setting)
        return kind(**values)

    def source(self, data: Data = None) -> Source:
        if isinstance(data, Observations):
            return self.build(OwnData, given=data)
        if data is None:
            return self.build(Simulation)
        stated = {key: self._given[key] for key in data.keys() & self._given.keys()}
        return self.build(Simulation, truth=data.changed(**stated))

    def on(self, data: Data) -> "Scene":
        """With the defaults that suit these data."""
        return Scene(**self.source(data).defaults() | self._given)

    def setup(self, data: Data = None) -> Setup:
        scene = self.on(data)
        return scene.build(Setup, source=scene.source(data))

    def pinned(self, data: Data = None) -> Pinned | None:
        """The band that `pin` describes. Settings that it leaves out have their defaults."""
        if not (own := parse_pin(self.pin)):
            return None
        shown = self.setup(data)
        return Scene(**shown.source.defaults() | own).build(
            Pinned, source=shown.source, shown=shown
        )

    def as_pin(self, data: Data = None) -> str:
        """The value of `pin` that keeps this scene's band."""
        scene, setup = self.on(data), self.setup(data)
        usual, keys = setup.source.defaults(), setup.method.keys()
        own = {
            key: value
            for key, value in scene.given().items()
            if key in keys
            and not SETTINGS[key].display_only
            and not value == DEFAULTS[key] == usual.get(key, value)
        }
        return str(SETTINGS["pin"].checked("pin", pin_text({"set": scene.set} | own)))

    def plan(self, kind: type[Kind], data: Data = None) -> Kind:
        """A study, a diagnostic or a catalog."""
        setup = self.setup(data)
        variant = kind.variant_for(setup.method) if issubclass(kind, Diagnostic) else kind
        return self.on(data).build(cast(type[Kind], variant), setup=setup, source=setup.source)

    def plan_catalog(self, data: Data = None) -> Catalog:
        kind = CATALOGS[self.catalog]
        return self.replace(set=kind.set_name).plan(kind, data)

    def _in_effect(self) -> dict[str, Any]:
        return DEFAULTS | self.source().defaults() | self._given

    def _value(self, key: str, setting: Setting) -> Any:
        value = getattr(self, key)
        if isinstance(setting, MenuList):
            return tuple(self.build(setting.kinds[name]) for name in setting.parse(value))
        return self.build(setting.kinds[value]) if isinstance(setting, Menu) else value


PLUGINS = Plugins(
    SETTINGS, DEFAULTS, collect_settings, {*FRAME_KEYS, *dir(Scene), "v", "x", "y", "error"}
)


def setting_of(key: str) -> Setting:
    if key in SETTINGS:
        return SETTINGS[key]
    close = difflib.get_close_matches(key[:40].lower(), SETTINGS, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(SETTINGS)}."
    raise InputError(f"Unknown setting {reprlib.repr(key)}. {hint}")


def with_implied(settings: dict[str, Any]) -> dict[str, Any]:
    """With what they imply and do not state, as a formula implies that it is the truth."""
    implied = {key: value for stated in settings for key, value in SETTINGS[stated].implies.items()}
    return implied | settings


def keep_valid(settings: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The settings that pass, parsed, and a message for each one that does not."""
    valid, complaints = {}, []
    for key, value in settings.items():
        try:
            valid[key] = setting_of(key).checked(key, value)
        except InputError as error:
            complaints.append(str(error))
    return with_implied(valid), complaints
