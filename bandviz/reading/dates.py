"""Dates as days since 1970, and times as hours."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.reading.numbers import shapes
from bandviz.sampling.axes import to_days

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_CALENDAR = rf"""
    \d{{1,4}}(?P<sep>[-/.])\ ?\d\d?(?P=sep)\ ?\d{{1,4}} | \d{{4}}[-/m]\d\d? | \d\d?[-/]\d{{4}}
    | (?:{_DAY}[-/\ ]?{_MONTH} | {_MONTH}[-/\ ]{_DAY}),?[-/\ ]?\d\d(?:\d\d)?
    | {_MONTH}[-/\ ]\d{{4}} | \d{{4}}[-/\ ]{_MONTH}(?:[-/\ ]\d\d?)?
    | \d{{4}}[-\ ]?q[1-4] | q[1-4][-\ ]\d{{4}}"""
_CLOCK = r"""(?P<hour>\d{1,4}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?
    (?:\s?(?P<half>[ap])\.?m\.?)?\ ?(?:z|utc|gmt)?\ ?(?P<zone>[-+]\d\d(?::?\d\d)?)?"""
_FLAGS = re.VERBOSE | re.IGNORECASE
_TIME = re.compile(_CLOCK, _FLAGS)
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?(?P<day>{_CALENDAR})"
    rf"(?:(?:t|,?\ +)(?P<clock>{_CLOCK}))?",
    _FLAGS,
)
_ISO_SHAPE = re.compile(r"(1111-11-11([T ]11:11(:11(\.1{1,6})?)?Z?)?)?")

# Formats of a date's parts once they are joined by spaces.
_PLAIN = ("%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%Y %b")
_NAMED_SHORT = ("%d %b %y", "%b %d %y")
_ORDERED = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}
# Two-digit years up to 68 are read as 20yy; from this one on, 19yy is as likely.
_FIRST_DOUBTFUL_DAY = float(to_days(np.datetime64("2045-01-01")))


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def is_time(text: str) -> bool:
    return bool(_TIME.fullmatch(text))


def read_times(cells: Sequence[str]) -> Array:
    """Hours, from h:mm or h:mm:ss; NaN for anything else."""
    return _each_distinct(cells, lambda texts: np.array([_hours(text.strip()) for text in texts]))


def read_dates(cells: Sequence[str], lines: Sequence[int], order: str) -> Array:
    """Days; NaN for a cell that is no date. A moment with an offset is moved to UTC."""
    if all(map(_ISO_SHAPE.fullmatch, shapes("\n".join(cells)))):
        # NumPy reads these many times faster, but stops at a day that does not exist.
        with suppress(ValueError):
            return to_days([cell.removesuffix("Z") for cell in cells])
    days, clocks = [], []
    for cell in cells:
        found = _DATE.fullmatch(cell.strip())
        days.append(found["day"] if found else "")
        clocks.append((found and found["clock"]) or "0:00")

    def locate(day: str) -> str:
        return f"{day!r} on line {lines[days.index(day)]}"

    midnight = _each_distinct(days, lambda texts: _calendar_days(texts, order, locate))
    return midnight + read_times(clocks) / 24


def compact_dates(values: Array) -> Array | None:
    """Days, if every number is a date written as 20240131, or a month as 202401."""
    known = values[np.isfinite(values)]
    if not known.size or (known % 1).any():
        return None
    if known.min() >= 1800_01 and known.max() <= 2100_12 and np.ptp(known // 100) > 0:
        return compact_dates(values * 100 + 1)
    if known.min() < 1800_01_01 or known.max() > 2100_12_31:
        return None
    distinct, position = np.unique(values, return_inverse=True)
    days = _parse([f"{value:.0f}" for value in distinct], ["%Y%m%d"])[position]
    return days if np.isfinite(days).sum() == known.size else None


def _each_distinct(texts: Sequence[str], read: Callable[[list[str]], Array]) -> Array:
    places: dict[str, int] = {}
    positions = [places.setdefault(text, len(places)) for text in texts]
    return read(list(places))[positions]


def _hours(text: str) -> float:
    found = _TIME.fullmatch(text)
    if not found:
        return math.nan
    hour, minute, second, half, zone = found.groups()
    hours = int(hour) if not half else int(hour) % 12 + 12 * (half in "pP")
    minutes = 60 * hours + int(minute)
    if zone:
        offset = 60 * int(zone[1:3]) + int(zone[3:].lstrip(":") or 0)
        minutes += offset if zone[0] == "-" else -offset
    return (60 * minutes + float((second or "0").replace(",", "."))) / 3600


def _calendar_days(texts: list[str], order: str, locate: Callable[[str], str]) -> Array:
    parts = [_parts(text) for text in texts]
    days = _parse(parts, _PLAIN + _NAMED_SHORT)
    rest = [i for i in np.flatnonzero(np.isnan(days)) if re.fullmatch(r"\d\d? \d+ \d+", parts[i])]
    if rest:
        written, split = [texts[i] for i in rest], [parts[i] for i in rest]
        days[rest] = (
            _parse(split, _ORDERED[order]) if order else _only_order(written, split, locate)
        )
    for i in np.flatnonzero(days >= _FIRST_DOUBTFUL_DAY):
        if not re.search(r"\d{4}", texts[i]):
            raise InputError(f"The century of {locate(texts[i])} is unclear: write years in full.")
    return days


def _only_order(written: list[str], parts: list[str], locate: Callable[[str], str]) -> Array:
    """Days under the one order of day, month and year that fits every date."""
    readings = {order: _parse(parts, formats) for order, formats in _ORDERED.items()}
    possible = np.isfinite(list(readings.values())).any(axis=0)
    fitting = [order for order, days in readings.items() if np.isfinite(days[possible]).all()]
    if not fitting:
        first, second = (
            written[np.flatnonzero(possible & np.isnan(readings[order]))[0]]
            for order in ("dmy", "mdy")
        )
        raise InputError(
            f"{locate(first)} cannot have the day first, and {locate(second)} cannot have the "
            "month first: mend the file, or set --date-order to drop one kind."
        )
    # Custom settles these: points go with the day first, and only dashes with a short year first.
    if "." in written[0] and "dmy" in fitting:
        return readings["dmy"]
    if "-" not in written[0] and fitting != ["ymd"]:
        fitting = [order for order in fitting if order != "ymd"]
    one, other = readings[fitting[0]], readings[fitting[-1]]
    differing = np.flatnonzero(possible & (one != other))
    if differing.size:
        raise InputError(
            f"The order of day and month in {locate(written[differing[0]])} is unclear: "
            f"set --date-order to {' or '.join(fitting)}."
        )
    return one


def _parts(text: str) -> str:
    text = text.lower()
    if quarter := re.search(r"q(\d)", text):
        return f"{text.replace(quarter[0], '').strip('- ')} {3 * int(quarter[1]) - 2}"
    return " ".join(digits or name for digits, name in re.findall(r"(\d+)|([a-z]{3})[a-z]*", text))


def _parse(texts: list[str], formats: Sequence[str]) -> Array:
    """Days under the first of `formats` that fits each text."""
    import pandas as pd

    days, every = np.full(len(texts), np.nan), np.array(texts, dtype=object)
    for form in formats:
        left = np.isnan(days) & (every != "")
        if left.any():
            days[left] = to_days(pd.to_datetime(every[left], format=form, errors="coerce"))
    return days
