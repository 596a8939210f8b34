"""`Scene` holds flat keys, and builds from them the objects that declare those keys."""

import difflib
import reprlib
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

from bandviz.errors import InputError, UnusedSettingWarning, warn
from bandviz.model.observations import Observations
from bandviz.model.truths import TRUTHS, TruthFamily
from bandviz.scene.pin import Pinned, parse_pin, pin_text
from bandviz.scene.plugins import Plugins, holds_function
from bandviz.scene.setup import Setup
from bandviz.scene.sources import OwnData, Simulation, Source, defaults_on
from bandviz.sets.registry import SETS
from bandviz.settings.configurable import HasSettings, Kind, Menu, MenuList
from bandviz.settings.kinds import Declaration, Setting

# The features declare settings of their own, and build on the scene. So they are named here, and
# imported only when a setting is first looked up.
_ROOTS = (
    "bandviz.scene.setup:Setup",
    "bandviz.scene.sources:Simulation",
    "bandviz.scene.sources:OwnData",
    "bandviz.view:View",
    "bandviz.cmb.options:CmbOptions",
)

# Keys that frame a page (lesson, presenter, embed, zoom) and say nothing of its scene.
FRAME_KEYS = ("deck", "step", "scene", "stage", "mode", "zoom")
# What takes the place of the scene's simulated truth, if anything does.
Data = Observations | TruthFamily | None


@cache
def _declarations() -> dict[str, Declaration]:
    found: dict[str, Declaration] = {}
    for root in map(resolve_name, _ROOTS):
        for key, declaration in root.possible_settings():
            if key in found and found[key].setting is not declaration.setting:
                raise TypeError(f"Two different settings have the key {key!r}.")
            found[key] = declaration
    return found


@dataclass(frozen=True)
class _ByKey(Mapping[str, Any]):
    """One part of every setting's declaration."""

    part: str

    def __getitem__(self, key: str) -> Any:
        return getattr(_declarations()[key], self.part)

    def __iter__(self) -> Iterator[str]:
        return iter(_declarations())

    def __len__(self) -> int:
        return len(_declarations())


SETTINGS: Mapping[str, Setting] = _ByKey("setting")
DEFAULTS: Mapping[str, Any] = _ByKey("default")
# Call it after adding to a registry, or taking from one.
collect_settings = _declarations.cache_clear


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
    # Whether `on` has given it the defaults for a user's data.
    _on_data = False

    def __init__(self, /, **settings: Any) -> None:
        self.__dict__["_given"] = with_implied(_checked(settings))

    def __getattr__(self, key: str) -> Any:
        if key not in _declarations():
            raise AttributeError(f"A scene has no setting {key!r}.")
        return self._value_for(SETS[self._given.get("set", DEFAULTS["set"])], key)

    def __setattr__(self, key: str, value: object) -> None:
        raise AttributeError("A scene cannot be changed; use replace().")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._in_effect() == other._in_effect()

    def __hash__(self) -> int:
        return hash(tuple(self._in_effect().values()))

    def __repr__(self) -> str:
        return f"Scene({', '.join(f'{key}={value!r}' for key, value in self.given().items())})"

    def replace(self, /, **changes: Any) -> "Scene":
        return self._of_checked(with_implied(self._given | _checked(changes)), self._on_data)

    def given(self) -> dict[str, Any]:
        """The settings that were stated, as opposed to left at their defaults."""
        return {key: self._given[key] for key in _declarations() if key in self._given}

    def warn_of_unused(self, acting: set[str]) -> None:
        for key in sorted(self._given.keys() - acting):
            warn(f"{key} has no effect here.", UnusedSettingWarning)

    def build(self, kind: type[Kind], /, **others: Any) -> Kind:
        """A `kind` with the `others` as fields, and the rest of its settings from the scene."""
        return kind(**self.fields_of(kind, without=others), **others)

    def fields_of(self, kind: type[HasSettings], without: Container[str] = ()) -> dict[str, Any]:
        """The value of each field that `kind` declares as a setting."""
        return {
            name: self._built(setting, self._value_for(kind, key))
            for key, (name, setting, _) in kind.declared().items()
            if name not in without
        }

    def source(self, data: Data = None) -> Source:
        if isinstance(data, Observations):
            return self.build(OwnData, given=data)
        if data is None:
            return self.build(Simulation)
        stated = {key: self._given[key] for key in data.keys() & self._given.keys()}
        return self.build(Simulation, truth=data.changed(**stated))

    def on(self, data: Data) -> "Scene":
        """With the defaults that suit these data."""
        if isinstance(data, Observations):
            return self._of_checked(defaults_on(data) | self._given, on_data=True)
        return self._of_checked((data or TRUTHS[self.truth]).defaults() | self._given)

    def with_defaults_of(self, source: Source) -> "Scene":
        return self._of_checked(source.defaults() | self._given, isinstance(source, OwnData))

    def setup(self, data: Data = None) -> Setup:
        scene = self.on(data)
        return scene.build(Setup, source=scene.source(data))

    def pinned(self, shown: Setup) -> Pinned | None:
        """The band that `pin` describes. Settings that it leaves out have their defaults."""
        if not (own := parse_pin(self.pin)):
            return None
        scene = self._of_checked(own).with_defaults_of(shown.source)
        return scene.build(Pinned, source=shown.source, shown=shown)

    def as_pin(self, data: Data = None) -> str:
        """The value of `pin` that keeps this scene's band."""
        scene, setup = self.on(data), self.setup(data)
        usual, keys = setup.source.defaults(), setup.method.keys()
        usual |= setup.method.defaults_on_data if setup.observations else {}
        own = {
            key: value
            for key, value in scene.given().items()
            if key in keys
            and not SETTINGS[key].display_only
            and not value == DEFAULTS[key] == usual.get(key, value)
        }
        return str(SETTINGS["pin"].checked("pin", pin_text({"set": scene.set} | own)))

    @classmethod
    def _of_checked(cls, settings: dict[str, Any], on_data: bool = False) -> "Scene":
        scene = cls.__new__(cls)
        scene.__dict__.update(_given=settings, _on_data=on_data)
        return scene

    def _in_effect(self) -> dict[str, Any]:
        return {**DEFAULTS, **self.on(None)._given}

    def _value_for(self, kind: type[HasSettings], key: str) -> Any:
        if self._on_data and key in kind.defaults_on_data:
            return self._given.get(key, kind.defaults_on_data[key])
        return self._given.get(key, _declarations()[key].default)

    def _built(self, setting: Setting, value: Any) -> Any:
        if isinstance(setting, MenuList):
            return tuple(self.build(setting.kinds[name]) for name in setting.parse(value))
        return self.build(setting.kinds[value]) if isinstance(setting, Menu) else value


PLUGINS = Plugins(SETTINGS, collect_settings, {*FRAME_KEYS, *dir(Scene), "v", "x", "y", "error"})


def setting_of(key: str) -> Setting:
    if key in SETTINGS:
        return SETTINGS[key]
    close = difflib.get_close_matches(key[:40].lower(), SETTINGS, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(SETTINGS)}."
    raise InputError(f"Unknown setting {reprlib.repr(key)}. {hint}")


def _checked(settings: dict[str, Any]) -> dict[str, Any]:
    if holds_function(settings):
        settings = PLUGINS.named(settings)
    return {key: setting_of(key).checked(key, value) for key, value in settings.items()}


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
            complaints.append(error.message)
    return with_implied(valid), complaints
