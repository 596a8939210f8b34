"""Times of day and durations, as hours."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bandviz.arrays import Array
from bandviz.reading.numbers import shape_of

# Hours ahead of UTC.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2}
_ZONES |= {"eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11, "est": -5, "edt": -4}
_ZONES |= {"cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_AFTER = rf"""(?:\s?(?P<half>[ap])\.?m\.?)?\ ?(?P<zone>{"|".join(_ZONES)})?
    \ ?(?:(?P<sign>[-+])(?P<zone_hour>[0-9][0-9]??)(?::?(?P<zone_minute>[0-9]{{2}}))?)?"""
# Alone, a time needs its colons. A stopwatch's 12:30.5 has no hours.
_TIME = re.compile(
    rf"""(?:(?P<days>[0-9]{{1,5}})\ days?,?\ )?
    (?:(?P<hour>[0-9]{{1,4}}):)?(?P<minute>[0-9]{{1,2}})
    (?::(?P<second>[0-9]{{2}})(?:[.,](?P<fraction>[0-9]{{1,9}}))?)?{_AFTER}""",
    re.VERBOSE | re.IGNORECASE,
)
# After a date, 16.05.18, 16-05-18 and 160518 are times too.
CLOCK = rf"""(?P<hour>[0-9]{{1,2}})(?P<tick>[:.h]|-(?=[0-9]+-)|(?<=[0-9]{{2}}))
    (?P<minute>[0-9]{{2}})
    (?:(?P=tick)(?P<second>[0-9]{{2}})(?:[.,:](?P<fraction>[0-9]{{1,9}}))?)?{_AFTER}"""
_COLON = re.compile(r"[0-9]:[0-9]{2}")


def is_time(text: str) -> bool:
    return bool(_COLON.search(text) and _TIME.fullmatch(text))


def read_times(cells: Sequence[str]) -> Array:
    """NaN for a cell that is no time."""
    hours = np.full(len(cells), np.nan)
    for shape, rows in rows_by_shape(cells).items():
        if is_time(shape) and (found := _TIME.fullmatch(shape)):
            hours[rows] = read_clocks([cells[row] for row in rows], found)
    return hours


def rows_by_shape(cells: Sequence[str]) -> dict[str, list[int]]:
    """Cells that differ only in their digits need one match between them."""
    rows = defaultdict(list)
    for row, shape in enumerate(map(shape_of, cells)):
        rows[shape].append(row)
    return rows


def read_clocks(cells: list[str], found: re.Match[str]) -> Array:
    """Hours in UTC, for cells of the one shape that was `found`."""
    digits = np.array(cells).view(np.int32).reshape(len(cells), -1)
    parts = found.groupdict("")

    def number(part: str) -> Array:
        start, end = found.span(part) if parts.get(part) else (0, 0)
        return np.asarray((digits[:, start:end] - ord("0")) @ 10.0 ** np.arange(end - start)[::-1])

    hour, minute, second = number("hour"), number("minute"), number("second")
    valid = (second <= 60) & ((minute < 60) | (not parts["hour"]))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] in "pP")
    hour += 24 * number("days") - _ZONES.get(parts["zone"].lower(), 0)
    offset = 60 * number("zone_hour") + number("zone_minute")
    minute += offset if parts["sign"] == "-" else -offset
    second += number("fraction") / 10 ** len(parts["fraction"])
    return np.where(valid, (3600 * hour + 60 * minute + second) / 3600, np.nan)


def past_midnight(hours: Array) -> Array | None:
    """The times counted on past 24, if the rows run through midnight, forwards or backwards."""
    steps = np.diff(hours)
    if (steps < 0).sum() > (steps > 0).sum():
        return None if (later := past_midnight(hours[::-1])) is None else later[::-1]
    # In no order, half of the steps would go back.
    if not 0 < (steps < 0).sum() <= 0.3 * (steps != 0).sum() or hours.max() > 24:
        return None
    back = steps < -np.ptp(hours) / 2
    later = hours + 24 * np.append(0, np.cumsum(back))
    gaps = np.diff(later, append=later[0] + 24)
    # Where midnight is much the longest gap of one day, the rows are merely out of order.
    shuffled = gaps[-1] > 0 and (gaps[:-1][back] > 1.5 * gaps[np.append(~back, True)].max()).all()
    return None if shuffled or not back.any() else later
