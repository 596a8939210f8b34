"""Immutable objects whose fields are settings."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform

from bandviz.naming import Worded
from bandviz.settings.kinds import Choice, Declared, Setting, Text


class Declaration(NamedTuple):
    field: str
    setting: Setting
    default: Any


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True)
class Configurable:
    """Every subclass is a frozen dataclass. A field whose value is a setting is a scene key."""

    # Where it is one of a menu's options: its value in links and flags, and its words on the page.
    name: ClassVar[str]
    label: ClassVar[str]

    def __init_subclass__(cls) -> None:
        for name, value in list(vars(cls).items()):
            if isinstance(value, Declared):
                setattr(
                    cls, name, field(default=value.default, metadata={"setting": value.setting})
                )
        dataclass(frozen=True, kw_only=True)(cls)

    @classmethod
    @cache
    def declared(cls) -> dict[str, Declaration]:
        """Its own settings, by key."""
        return {
            # A menu's default is an instance, which links and flags know by its name.
            mark.key or part.name: Declaration(
                part.name, mark, getattr(part.default, "name", part.default)
            )
            for part in fields(cls)
            if (mark := part.metadata.get("setting"))
        }

    @classmethod
    def named(cls) -> Worded:
        """What a message calls this option of a menu."""
        return Worded(cls.name, f"“{cls.label}”")

    @classmethod
    def setting_named(cls, key: str) -> Worded:
        """What a message calls one of its own settings."""
        return cls.declared()[key].setting.named(key)

    @classmethod
    def possible_settings(cls) -> Iterator[tuple[str, Declaration]]:
        """Its own settings, and those of every option in its menus."""
        yield from cls.declared().items()
        for _, setting, _ in cls.declared().values():
            if isinstance(setting, Menu | MenuList):
                for kind in setting.kinds.values():
                    yield from kind.possible_settings()

    @classmethod
    def possible_keys(cls) -> list[str]:
        return list(dict(cls.possible_settings()))

    def keys(self) -> set[str]:
        """The settings that this object and its parts read."""
        return set(self.declared()).union(*(part.keys() for _, part in self._parts()))

    def value_of(self, key: str) -> Any:
        """The value of one of its `keys`."""
        if key in self.declared():
            return getattr(self, self.declared()[key].field)
        return next(part.value_of(key) for _, part in self._parts() if key in part.keys())  # noqa: SIM118

    def changed(self, **values: Any) -> Self:
        """With new values for these keys, wherever it or one of its parts declares them."""
        parts = {name: part.changed(**values) for name, part in self._parts() if name}
        for key, (name, setting, _) in self.declared().items():
            if key in values:
                parts[name] = setting.checked(key, values[key])
        return replace(self, **parts)

    def _parts(self) -> Iterator[tuple[str | None, "Configurable"]]:
        """Each with the name of its field, or with None if it is one of several there."""
        for part in fields(self):
            value = getattr(self, part.name)
            if isinstance(value, Configurable):
                yield part.name, value
            elif isinstance(value, tuple):
                yield from ((None, item) for item in value if isinstance(item, Configurable))


Kind = TypeVar("Kind", bound=Configurable)


def by_name(*kinds: type[Kind]) -> dict[str, type[Kind]]:
    """A registry, in the order in which menus list it."""
    return {kind.name: kind for kind in kinds}


@dataclass(frozen=True, eq=False)
class Menu(Choice):
    """A choice among the classes of a registry. Its field holds an instance of the chosen one."""

    options: Mapping[str, str] = field(init=False, default_factory=dict)
    kinds: Mapping[str, type[Configurable]]

    def labels(self) -> Mapping[str, str]:
        return {name: kind.label for name, kind in self.kinds.items()}


@dataclass(frozen=True, eq=False)
class MenuList(Text):
    """Several classes of a registry, whose names `parse` gives. Its field holds their instances."""

    parse: Callable[[str], list[str]]
    kinds: Mapping[str, type[Configurable]] = field(kw_only=True)
