"""What x and y are called, and whether x counts days."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandviz.arrays import Array

_MICROSECONDS_A_DAY = 86_400_000_000


@dataclass(frozen=True)
class Axes:
    """The names are a user's text: escape them wherever markup is read."""

    x: str = "x"
    y: str = "y"
    # Whether x is a date, held as days since 1970-01-01.
    dates: bool = False

    def x_text(self, x: float) -> str:
        """One x as its owner would write it."""
        return str(date_texts(np.array([x]), "s")[0]) if self.dates else f"{x:.10g}"


def to_days(moments: ArrayLike) -> Array:
    """Dates as days since 1970-01-01; NaT becomes NaN."""
    since = np.asarray(moments, dtype="datetime64[us]") - np.datetime64(0, "us")
    return np.asarray(since / np.timedelta64(1, "D"), dtype=float)


def to_moments(days: Array) -> NDArray[np.datetime64]:
    """The inverse of `to_days`; whole milliseconds come back exactly."""
    ticks = np.asarray(days, dtype=float) * _MICROSECONDS_A_DAY
    milliseconds = np.round(ticks, -3)
    # Days hold a moment only to their own rounding error.
    close = np.abs(ticks - milliseconds) <= 2 * np.spacing(np.abs(ticks))
    return np.asarray(np.where(close, milliseconds, np.round(ticks)).astype("datetime64[us]"))


def coarsest_moments(days: Array, finest: str = "us") -> NDArray[np.datetime64]:
    """Moments in the coarsest unit that loses nothing above the `finest` one."""
    moments = to_moments(days).astype(f"datetime64[{finest}]")
    known = moments[~np.isnat(moments)]
    for unit in ("D", "m", "s", "ms"):
        if (known.astype(f"datetime64[{unit}]") == known).all():
            return moments.astype(f"datetime64[{unit}]")
    return moments


def date_texts(days: Array, finest: str = "us") -> NDArray[np.str_]:
    """ISO 8601 texts, all with the fewest digits that will do."""
    return np.datetime_as_string(coarsest_moments(days, finest))
