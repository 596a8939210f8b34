"""What x and y are called, and whether x counts days or decades."""

import math
import re
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandviz.arrays import Array
from bandviz.wording import rounded

_MICROSECONDS_A_DAY = 86_400_000_000
_YEAR_NAME = re.compile(r"(decimal.?)?(year|yr|date|time|jahr|ann[ée]e|a[ñn]n?o)", re.IGNORECASE)


@dataclass(frozen=True)
class Axes:
    """The names are a user's text: escape them wherever markup is read."""

    x: str = "x"
    y: str = "y"
    # Whether x is a date, held as days since 1970-01-01.
    dates: bool = False
    # Where x is held as its logarithm to base 10: the ascending values that it was taken from.
    written: Array | None = field(default=None, compare=False, repr=False)
    # On a logarithmic axis with a control at x = 0: where that is held, left of all other x.
    zero_at: float | None = None

    @property
    def log(self) -> bool:
        return self.written is not None

    @property
    def unit(self) -> str:
        """What one step of the held x is, where that is not a step of its owner's."""
        return "day" if self.dates else "decade" if self.log else ""

    def per_unit(self, power: str = "") -> str:
        """To follow a slope, or with the `power` ² a curvature."""
        if self.log and not power:
            # "Per decade" would read as ten years.
            return " per tenfold x"
        return f" per {self.unit}{power}" if self.unit else ""

    def own(self, x: ArrayLike) -> Array:
        """Held values on their owner's scale. Those of the data come back exactly."""
        held = np.asarray(x, dtype=float)
        if self.written is None:
            return held
        logs = self.logarithms(self.written)
        nearest = np.minimum(np.searchsorted(logs, held), len(logs) - 1)
        return np.where(logs[nearest] == held, self.written[nearest], 10.0**held)

    def logarithms(self, x: Array) -> Array:
        """Of x from 0 up, as they are held."""
        return np.where(x > 0, np.log10(np.where(x > 0, x, 1)), self.zero_at or 0.0)

    def held(self, x: float) -> float:
        """The inverse of `own`. On a logarithmic axis, less than 0 lies left of all data."""
        if x == 0 and self.zero_at is not None:
            return self.zero_at
        return float(np.log10(max(x, 1e-300))) if self.log else x

    def counts_years(self, first: float, last: float) -> bool:
        """Whether x that run from `first` to `last` are years of the calendar."""
        plain = not (self.dates or self.log)
        return plain and bool(_YEAR_NAME.fullmatch(self.x)) and first >= 1000 and last < 2500

    def x_text(self, x: float) -> str:
        """One x as its owner would write it."""
        if self.log:
            return f"{self._raised(x):.6g}"
        return str(date_texts(np.array([x]), "s")[0]) if self.dates else f"{x:.10g}"

    def x_rounded(self, x: float, span: float) -> str:
        """To about a thousandth of the `span` of the data, or as a date."""
        if self.dates:
            # A typed end may lie beyond any calendar.
            x = min(max(x, -700_000), 2_900_000)
            return self.x_text(math.floor(x) if span > 200 else x)
        value = self._raised(x) if self.log else x
        if not value:
            return "0"
        text = rounded(value, value * min(span, 1) if self.log else span / 2)
        return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text

    def _raised(self, x: float) -> float:
        return 0.0 if self.zero_at is not None and x <= self.zero_at else round(10**x, 200)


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
