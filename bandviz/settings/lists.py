"""Settings that hold a list, which is kept as text with commas between its items."""

import re
from collections.abc import Sequence

import numpy as np

from bandviz.errors import InputError

NO_GROUPING = "Write 1000, not 1,000, and put a space after each comma between values."

_LEADING_DIGITS = r"(?<![\d.])[1-9]\d{0,2}"
_GROUPED = re.compile(_LEADING_DIGITS + r"(?:,\d{3})+(?!\d)")
# No value of its own is written as 000 or 050.
_SURELY_GROUPED = re.compile(_LEADING_DIGITS + r"(?:,\d{3}){0,5}[, ]0\d\d(?!\d)")


def list_text(value: object) -> object:
    """A list, a tuple, a range or an array as text, with any pairs in brackets; else as it is."""
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(items, Sequence) and not isinstance(items, str | bytes):
        return ", ".join(map(_item_text, items))
    return value


def _item_text(item: object) -> str:
    if isinstance(item, tuple | list) and len(item) == 2:
        return f"({item[0]}, {item[1]})"
    return str(item)


def grouped_number(text: str, suspect: bool) -> str | None:
    """The first number in a list that has its thousands set apart.

    100,200,300 is three values, and so is 100, 1,500 unless the list is `suspect`.
    """
    found = _SURELY_GROUPED.search(text) or (_GROUPED.search(text) if suspect else None)
    return found[0][:40] if found else None


def refuse_grouped_number(key: str, text: str, suspect: bool = False) -> None:
    if number := grouped_number(text, suspect):
        raise InputError(key + f": {number} would be read as separate values. {NO_GROUPING}")
