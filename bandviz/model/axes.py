"""What x and y are called, and whether x counts days or decades."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandviz.arrays import Array
from bandviz.wording import rounded

_MICROSECONDS_A_DAY = 86_400_000_000


@dataclass(frozen=True)
class Axes:
    """The names are a user's text: escape them wherever markup is read."""

    x: str = "x"
    y: str = "y"
    # Whether x is a date, held as days since 1970-01-01.
    dates: bool = False
    # Where x is held as its logarithm to base 10: the ascending values that it was taken from.
    written: Array | None = field(default=None, compare=False, repr=False)

    @property
    def log(self) -> bool:
        return self.written is not None

    @property
    def unit(self) -> str:
        """What one step of the held x is, where that is not a step of its owner's."""
        return "day" if self.dates else "decade" if self.log else ""

    def per_unit(self, power: str = "") -> str:
        """To follow a slope, or with the `power` ² a curvature."""
        return f" per {self.unit}{power}" if self.unit else ""

    def own(self, x: ArrayLike) -> Array:
        """Held values on their owner's scale. Those of the data come back exactly."""
        held = np.asarray(x, dtype=float)
        if self.written is None:
            return held
        logs = np.log10(self.written)
        nearest = np.minimum(np.searchsorted(logs, held), len(logs) - 1)
        return np.where(logs[nearest] == held, self.written[nearest], 10.0**held)

    def held(self, x: float) -> float:
        """The inverse of `own`. On a logarithmic axis, 0 and less lie to the left of all data."""
        return float(np.log10(max(x, 1e-300))) if self.log else x

    def x_text(self, x: float) -> str:
        """One x as its owner would write it."""
        if self.log:
            return f"{10**x:.6g}"
        return str(date_texts(np.array([x]), "s")[0]) if self.dates else f"{x:.10g}"

    def x_rounded(self, x: float, span: float) -> str:
        """To about a thousandth of the `span` of the data, or as a date."""
        if self.dates:
            # A typed end may lie beyond any calendar.
            x = min(max(x, -700_000), 2_900_000)
            return self.x_text(math.floor(x) if span > 200 else x)
        value = round(10**x, 200) if self.log else x
        text = rounded(value, value * min(span, 1) if self.log else span / 2)
        return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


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
