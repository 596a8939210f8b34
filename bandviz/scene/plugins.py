"""Names and keys for users' methods. Only Python code can add one: no link, deck or upload can."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from bandviz.errors import InputError, warn
from bandviz.scene.sources import OwnData, Simulation
from bandviz.sets.plugin import (
    BandFunction,
    Definition,
    Plugin,
    Ranges,
    plugin_kind,
    read_signature,
)
from bandviz.sets.registry import SETS
from bandviz.settings.configurable import Menu
from bandviz.settings.kinds import Setting


@dataclass
class Plugins:
    settings: Mapping[str, Setting]
    # It brings `settings` up to date with the registries.
    collect: Callable[[], None]
    # Words that are no setting, and yet mean something in a link, a call or a command.
    reserved: set[str]

    def add(
        self,
        function: BandFunction,
        name: str | None = None,
        label: str | None = None,
        ranges: Ranges | None = None,
        max_n: int | None = None,
        listed: bool = True,
    ) -> str:
        """Its name. It replaces a plug-in of that name, as when a notebook's cell is run again."""
        name = name or _name_of(function)
        if not re.fullmatch(r"[a-z][a-z0-9-]*", name):
            raise InputError(f"A plug-in's name takes a to z, digits and hyphens; got {name!r}.")
        if name == "all" or not issubclass(SETS.get(name, Plugin), Plugin):
            raise InputError(
                f"The name {name} is bandviz's own. Rename the function, or write "
                f"@bandviz.register(name='my-{name}')."
            )
        supplied, options = read_signature(function, name, ranges or {})
        self.remove(name)
        keys: list[str] = []
        for option in options:
            key = option.parameter
            while key in self.settings or key in self.reserved or key in keys or key[0] == "_":
                key = f"{name.replace('-', '_')}_{key}"
            keys.append(key)
            if key != option.parameter and not self._can_lend(option.parameter):
                words = f"{option.parameter} has its own meaning here, so set {name}'s as {key}."
                warn(words)
        label = label or name.replace("-", " ").capitalize()
        keyed = tuple(zip(keys, options, strict=True))
        SETS[name] = plugin_kind(Definition(name, label, supplied, keyed, max_n, listed), function)
        self.collect()
        return name

    def remove(self, name: str) -> None:
        if name in registered():
            del SETS[name]
            self.collect()

    def named(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """`settings` with names for the functions in them, and with each plug-in's own keys.

        A parameter whose name is another set's key has a longer key. While its plug-in is
        chosen, the plain name reaches it too.
        """
        found, chosen = dict(settings), []
        for key in found.keys() & {"set", "sets"}:
            several = isinstance(found[key], list | tuple)
            values = found[key] if several else [found[key]]
            names = [self._name(value) if callable(value) else value for value in values]
            found[key] = names if several else names[0]
            chosen += [word for name in names for word in re.split(r"[\s,]+", str(name))]
        lent = set()
        for name in registered().keys() & set(chosen):
            for plain, key in self.borrowed(name).items():
                if plain in settings:
                    found.setdefault(key, settings[plain])
                    lent.add(plain)
        kinds = SETS.values() if "all" in chosen else [SETS[n] for n in chosen if n in SETS]
        lent -= {key for kind in kinds for key in kind.possible_keys()}
        return {key: value for key, value in found.items() if key not in lent}

    def borrowed(self, name: str) -> dict[str, str]:
        """From the plain names that reach a plug-in's longer keys, to those keys."""
        options = registered()[name].definition.options
        return {
            o.parameter: k for k, o in options if o.parameter != k and self._can_lend(o.parameter)
        }

    def _can_lend(self, key: str) -> bool:
        """Whether a setting has no other job in a call that builds or counts a plug-in."""
        busy = {*Simulation.possible_keys(), *OwnData.possible_keys(), "set", "reveal"}
        studies = self.settings["study"]
        assert isinstance(studies, Menu)
        busy.update(*(study.declared() for study in studies.kinds.values()))
        return key in self.settings and key not in busy

    def _name(self, function: BandFunction) -> str:
        """A function that was never registered gets a free name, and replaces nothing."""
        for name, kind in registered().items():
            if kind.function == function:
                return name
        stem = _name_of(function)
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        free = next(name for name in names if name not in SETS and name != "all")
        return self.add(function, free, listed=False)


def holds_function(settings: Mapping[str, Any]) -> bool:
    sets = settings.get("sets")
    values = [settings.get("set"), *(sets if isinstance(sets, list | tuple) else [sets])]
    return any(map(callable, values))


def registered() -> dict[str, type[Plugin]]:
    return {name: kind for name, kind in SETS.items() if issubclass(kind, Plugin)}


def _name_of(function: BandFunction) -> str:
    own = getattr(function, "__name__", type(function).__name__)
    return "-".join(re.findall(r"[a-z0-9]+", own.lower())).lstrip("0123456789-") or "plugin"
