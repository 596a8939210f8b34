"""Which group each row belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandviz.arrays import Index
from bandviz.errors import InputError
from bandviz.model.columns import Column

MOST_GROUPS = 8
_LONGEST_NAME = 100


@dataclass(frozen=True, eq=False)
class Groups:
    """The names are a user's text: escape them wherever markup is read."""

    column: str
    # In ascending order, so that the order of the rows changes nothing.
    names: tuple[str, ...]
    # For each row, the place of its group in `names`.
    index: Index

    @classmethod
    def of(cls, column: str, labels: Sequence[str]) -> "Groups":
        names = sorted(set(labels), key=_natural_order)
        if len(names) > MOST_GROUPS:
            raise InputError(
                f"{column!r} has {len(names):,} different values, and at most {MOST_GROUPS} groups "
                "can be compared: choose another column, or merge some."
            )
        places = {name: place for place, name in enumerate(names)}
        return cls(column, tuple(names), np.array([places[label] for label in labels], np.intp))

    def labels(self) -> list[str]:
        return [self.names[place] for place in self.index]


class Labels:
    """A label for each row, as it was given."""

    def __init__(self, name: object, given: Any) -> None:
        import pandas as pd

        array = np.asarray(given, dtype=object)
        if array.ndim != 1:
            raise InputError(f"group must be one label for each row; its shape is {array.shape}.")
        pairs = zip(array, pd.isna(array), strict=True)
        self.texts = ["" if missing else label_text(value) for value, missing in pairs]
        present = np.array([0.0 if text else np.nan for text in self.texts])
        rows = given.index if hasattr(given, "iloc") else None
        # It is NaN where a row has no label, so that such a row is dropped like any other.
        self.column = Column("group", str(name), present, False, rows)

    def groups(self, rows: Index) -> Groups:
        return Groups.of(self.column.name, [self.texts[row] for row in rows.tolist()])


def label_text(value: object) -> str:
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return " ".join(text.split())[:_LONGEST_NAME]


def _natural_order(name: str) -> tuple[list[str | float], str]:
    """Whatever the case, with "dose 2" before "dose 10"."""
    pieces = re.split(r"((?:^-)?\d+(?:\.\d+)?)", name.casefold())
    return [float(piece) if i % 2 else piece for i, piece in enumerate(pieces)], name
