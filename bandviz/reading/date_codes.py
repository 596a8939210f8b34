"""Dates that look like numbers."""

import re

import numpy as np

from bandviz.arrays import Array

_YEARS = (1800, 2100)
# A spreadsheet's number for 1970-01-01, and the range that is taken for dates (1927 to 2064).
_SERIAL_EPOCH, _SERIALS = 25569, (10_000, 60_000)
_DATE_NAME = re.compile(r"date|date.?time|datum|fecha", re.IGNORECASE)


def coded_dates(values: Array, name: str) -> Array | None:
    """Days, if every value is a date in one of these forms.

    20240131, perhaps followed by hhmm or hhmmss; the months 202401, 2024.01 and 01.2024; and, under
    a name such as "date", a spreadsheet's count of days.
    """
    if not values.size or values.min() < 1 or values.max() > 1e14:
        return None
    named = _DATE_NAME.fullmatch(name)
    if named and _within(values, *_SERIALS):
        return values - _SERIAL_EPOCH
    whole, fraction = np.divmod(values, 1)
    if fraction.any():
        year, month = np.round(fraction * 1e4, 6), np.round(fraction * 100, 6)
        # 1.2, 2.2, 3.2 are no months of 2000, and 2000.1, 2001.1 no Octobers.
        if np.ptp(whole) >= 4 and (year % 10).any():
            return _months(year, whole)
        return _months(whole, month) if np.ptp(whole) and np.ptp(month) else None
    length = len(f"{values[0]:.0f}")
    if length == 6:
        days = _months(*np.divmod(values, 100))
        return days if named or np.ptp(values // 100) else None
    return _moments(values * 10.0 ** (14 - length)) if length in (8, 12, 14) else None


def are_short_dates(values: Array, name: str) -> bool:
    """Whether every value may be a date such as 240131."""
    if not values.size or (values % 1).any() or not _within(values, 10101, 999_999):
        return False
    days = _moments((values + 2e7) * 1e6) is not None and np.ptp(values // 100)
    return bool(days or (_DATE_NAME.fullmatch(name) and values.min() >= 1e5))


def _within(values: Array, low: float, high: float) -> bool:
    return bool(low <= values.min() and values.max() <= high)


def _months(year: Array, month: Array) -> Array | None:
    """The first day of each."""
    if (year % 1).any() or (month % 1).any():
        return None
    if not (_within(year, *_YEARS) and _within(month, 1, 12)):
        return None
    return first_days(12 * (year - 1970) + month - 1)


def _moments(stamps: Array) -> Array | None:
    month, day, hour, minute, second = (stamps // 10**place % 100 for place in (8, 6, 4, 2, 0))
    first = _months(stamps // 1e10, month)
    if first is None or hour.max() > 24 or max(minute.max(), second.max()) > 59:
        return None
    following = first_days(12 * (stamps // 1e10 - 1970) + month)
    if day.min() < 1 or (first + day > following).any():
        return None
    return first + day - 1 + (3600 * hour + 60 * minute + second) / 86400


def first_days(months: Array) -> Array:
    """Months since 1970 as days since 1970."""
    return months.astype(int).astype("datetime64[M]").astype("datetime64[D]").astype(float)
