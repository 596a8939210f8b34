"""Objects whose fields are settings, and which of those settings act."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform, final

from bandviz.settings.kinds import Choice, Declaration, Declared, Text


class HasSettings:
    """A class attribute whose value is a setting's declaration is a key of the scene."""

    # Where it is one of a menu's options: the menu's key, its own value there, and its words.
    menu: ClassVar[str]
    name: ClassVar[str]
    label: ClassVar[str]
    # Defaults that differ, for this option alone, on a user's data.
    defaults_on_data: ClassVar[Mapping[str, Any]] = {}
    # Words for the choices of its settings, by key, where they say more than the usual ones.
    own_words: ClassVar[Mapping[str, Mapping[str, str]]] = {}

    _declared_here: ClassVar[dict[str, Declared]] = {}

    def __init_subclass__(cls) -> None:
        cls._declared_here = {n: v for n, v in vars(cls).items() if isinstance(v, Declared)}
        for name, declared in cls._declared_here.items():
            setattr(cls, name, declared.default)

    @classmethod
    @cache
    def _declared_fields(cls) -> dict[str, Declared]:
        """A subclass that gives a field a plain value takes that setting away."""
        found: dict[str, Declared | None] = {}
        for base in reversed(cls.__mro__):
            found |= dict.fromkeys(found.keys() & vars(base)) | vars(base).get("_declared_here", {})
        return {name: declared for name, declared in found.items() if declared}

    @classmethod
    @cache
    def declared(cls) -> dict[str, Declaration]:
        """Its own settings, by key."""
        return {
            # A menu's default is an instance, which links and flags know by its name.
            setting.key or name: Declaration(name, setting, getattr(default, "name", default))
            for name, (setting, default, _) in cls._declared_fields().items()
        }

    @classmethod
    def named(cls) -> str:
        """This option of a menu, as a message names it."""
        return f"⟨{cls.menu}={cls.name}⟩"

    @classmethod
    def possible_settings(cls) -> list[tuple[str, Declaration]]:
        """Its own settings, and those of every option in its menus."""
        found = list(cls.declared().items())
        for menu in cls._menus():
            for kind in menu.kinds.values():
                found += kind.possible_settings()
        return found

    @classmethod
    @cache
    def _menus(cls) -> list["Menu | MenuList"]:
        settings = (setting for _, setting, _ in cls.declared().values())
        return [setting for setting in settings if isinstance(setting, Menu | MenuList)]

    @classmethod
    def possible_keys(cls) -> list[str]:
        return list(dict(cls.possible_settings()))

    def parts(self) -> Iterable["HasSettings"]:
        """The objects whose settings act through this one."""
        return ()

    @property
    def overridden(self) -> Set[str]:
        """The settings of its parts that it decides itself."""
        return frozenset()

    @final
    def keys(self) -> set[str]:
        """The settings that act here. Controls, warnings, links and captions all ask this."""
        own = {
            setting.key or name
            for name, (setting, _, condition) in self._declared_fields().items()
            if condition is None or condition(self)
        }
        return own | (set().union(*(part.keys() for part in self.parts())) - self.overridden)


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True)
class Configurable(HasSettings):
    """Every subclass is a frozen dataclass, whose fields may be settings."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, kw_only=True)(cls)

    def parts(self) -> Iterable["Configurable"]:
        return self._parts().values()

    def value_of(self, key: str) -> Any:
        """The value of one of its `keys`."""
        if key in self.declared():
            return getattr(self, self.declared()[key].field)
        return next(part.value_of(key) for part in self.parts() if key in part.keys())  # noqa: SIM118

    def changed(self, **values: Any) -> Self:
        """With new values for these keys, wherever it or one of its parts declares them."""
        parts: dict[str, Any] = {
            name: part.changed(**values) for name, part in self._parts().items()
        }
        for key, (name, setting, _) in self.declared().items():
            if key in values:
                value = setting.checked(key, values[key])
                parts[name] = setting.kinds[value]() if isinstance(setting, Menu) else value
        return replace(self, **parts)

    def _parts(self) -> dict[str, "Configurable"]:
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, Configurable)}


Kind = TypeVar("Kind", bound=HasSettings)


def by_name(*kinds: type[Kind]) -> dict[str, type[Kind]]:
    """A registry, in the order in which menus list it."""
    return {kind.name: kind for kind in kinds}


@dataclass(frozen=True, eq=False)
class Menu(Choice):
    """A choice among the classes of a registry. Its field holds an instance of the chosen one."""

    options: Mapping[str, str] = field(init=False, default_factory=dict)
    kinds: Mapping[str, type[HasSettings]]

    def labels(self) -> Mapping[str, str]:
        return {name: kind.label for name, kind in self.kinds.items()}


@dataclass(frozen=True, eq=False)
class MenuList(Text):
    """Several classes of a registry, whose names `parse` gives. Its field holds their instances."""

    parse: Callable[[str], list[str]]
    kinds: Mapping[str, type[HasSettings]] = field(kw_only=True)
