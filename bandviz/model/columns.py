"""Lists, arrays and data-frame columns as numbers, and as the labels of groups."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.model.subjects import Subjects

_ISO_DATE = re.compile(r"\d{4}-\d\d")

MOST_GROUPS = 8
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Column:
    role: str
    name: str
    # NaN where a value is missing.
    values: Array
    dates: bool
    # The row labels of a pandas column.
    labels: Any

    def check_aligned(self, other: "Column") -> None:
        if len(self.values) != len(other.values):
            raise InputError(
                f"{other.role} has {len(other.values):,} values, "
                f"but {self.role} has {len(self.values):,}."
            )
        # Pandas would pair such columns by label and NumPy by position: neither is safe to assume.
        if not (self.labels is None or other.labels is None or self.labels.equals(other.labels)):
            raise InputError(
                f"{other.role} and {self.role} have different row labels: align them, "
                "or pass .to_numpy() to pair them by position."
            )


def as_column(given: Any, role: str, dates: bool = False) -> Column:
    """`role` names the column in messages; `dates` says whether it may hold dates."""
    name = getattr(given, "name", None)
    labels = given.index if hasattr(given, "iloc") else None
    wanted = "numbers or dates" if dates else "numbers"
    try:
        array = np.asarray(given)
        if array.ndim == 2 and array.shape[1] == 1:
            array = array[:, 0]
        if array.ndim != 1:
            draws = ". For posterior draws, use from_draws" * (role == "y" and array.ndim > 1)
            raise ValueError(f"its shape is {array.shape}{draws}")
        if array.dtype.kind in "OU":
            array = _from_objects(array.astype(object))
        if array.dtype.kind not in ("biufmM" if dates else "biuf"):
            raise ValueError(f"it holds {'text' if array.dtype.kind in 'USO' else array.dtype}")
    except (TypeError, ValueError) as error:
        raise InputError(f"{role} must be one column of {wanted}, but {error}.") from None
    name = role if name is None else str(name)
    if array.dtype.kind == "m":
        name, values = f"{name} (seconds)", array / np.timedelta64(1, "s")
    else:
        values = to_days(array) if array.dtype.kind == "M" else array.astype(float)
    values[_masked(given)] = np.nan
    return Column(role, name, values, array.dtype.kind == "M", labels)


def counts_draws(name: str) -> bool:
    """Whether a sampler's output has a column of this name."""
    return name.strip("._ ").casefold() in ("draw", "chain")


def draws_refusal(name: str) -> InputError:
    return InputError(
        f"The column {name!r} suggests posterior draws, and as observations those give far too "
        "narrow a band. In Python, pass them to bandviz.from_draws(x, draws), with a row for each "
        "draw. If these are observations, rename the column."
    )


def refuse_repeated_draws(name: str, x: Array) -> None:
    """Beside a column of this `name`, x that repeat are those of one curve after another."""
    if 2 * len(np.unique(x)) <= len(x):
        raise draws_refusal(name)


def _masked(given: Any) -> Any:
    """Which rows are masked. astropy's `Masked` has a mask, but is no NumPy masked array."""
    return np.ravel(given.mask) if np.ndim(getattr(given, "mask", False)) else False


def _from_objects(array: Any) -> Any:
    import pandas as pd

    missing = pd.isna(array)
    present = array[~missing]
    if len(present) and all(isinstance(v, str) and _ISO_DATE.match(v) for v in present):
        moments = pd.to_datetime(array, utc=True, format="ISO8601", errors="coerce")
        return moments.tz_localize(None).to_numpy() if moments[~missing].notna().all() else array
    if any(isinstance(value, str | bytes) for value in present):
        return array
    if len(present) and isinstance(present[0], pd.Period):
        return pd.PeriodIndex(array).to_timestamp().to_numpy()
    if len(present) and isinstance(present[0], datetime.date):
        return pd.to_datetime(array, utc=True).tz_localize(None).to_numpy()
    if len(present) and isinstance(present[0], datetime.time):
        return pd.to_timedelta(np.where(missing, "NaT", array.astype(str))).to_numpy()
    if len(present) and isinstance(present[0], datetime.timedelta):
        return pd.to_timedelta(array).to_numpy()
    return np.where(missing, np.nan, array).astype(float)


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

    def __init__(self, name: object, given: Any, role: str = "group") -> None:
        import pandas as pd

        array = np.asarray(given, dtype=object)
        if array.ndim != 1:
            raise InputError(f"{role} must be one label for each row; its shape is {array.shape}.")
        pairs = zip(array, pd.isna(array) | _masked(given), strict=True)
        self.texts = ["" if missing else label_text(value) for value, missing in pairs]
        present = np.array([0.0 if text else np.nan for text in self.texts])
        rows = given.index if hasattr(given, "iloc") else None
        # It is NaN where a row has no label, so that such a row is dropped like any other.
        self.column = Column(role, str(name), present, False, rows)

    def groups(self, rows: Index) -> Groups:
        return Groups.of(self.column.name, [self.texts[row] for row in rows.tolist()])

    def subjects(self, rows: Index) -> Subjects:
        numbers: dict[str, int] = {}
        index = [numbers.setdefault(self.texts[row], len(numbers)) for row in rows.tolist()]
        return Subjects(self.column.name, np.array(index, np.intp))


def label_text(value: object) -> str:
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return " ".join(text.split())[:_LONGEST_NAME]


def _natural_order(name: str) -> tuple[list[str | float], str]:
    """Whatever the case, with "dose 2" before "dose 10"."""
    pieces = re.split(r"((?:^-)?\d+(?:\.\d+)?)", name.casefold())
    return [float(piece) if i % 2 else piece for i, piece in enumerate(pieces)], name
