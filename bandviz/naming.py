"""Messages that name a setting or an option: by its key in a terminal, by its label in a page."""

from collections.abc import Iterable
from typing import Self


class Worded(str):
    """Text that names keys, with its version for the pages.

    Both versions survive `+` and `joined`. An f-string keeps only the keys.
    """

    on_screen: str
    # The keys of the settings that it names, whose controls a page must then show.
    settings: tuple[str, ...]

    def __new__(cls, text: str, on_screen: str = "", settings: tuple[str, ...] = ()) -> Self:
        worded = super().__new__(cls, text)
        worded.on_screen, worded.settings = on_screen or text, settings
        return worded

    def __add__(self, other: str) -> "Worded":
        return joined("", [self, other])

    def __radd__(self, other: str) -> "Worded":
        return joined("", [other, self])


def joined(separator: str, parts: Iterable[str]) -> Worded:
    parts = list(parts)
    settings = tuple(key for part in parts for key in settings_named(part))
    return Worded(separator.join(parts), separator.join(map(on_screen, parts)), settings)


def on_screen(text: str) -> str:
    return text.on_screen if isinstance(text, Worded) else text


def settings_named(text: str) -> tuple[str, ...]:
    return text.settings if isinstance(text, Worded) else ()
