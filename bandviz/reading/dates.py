"""Dates as days since 1970, and times of day and durations as hours."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.reading.numbers import shape_of, shapes
from bandviz.reading.options import ReadOptions

# Hours ahead of UTC.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2}
_ZONES |= {"eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11, "est": -5, "edt": -4}
_ZONES |= {"cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_AFTER = rf"""(?:\s?(?P<half>[ap])\.?m\.?)?\ ?(?P<zone>{"|".join(_ZONES)})?
    \ ?(?:(?P<sign>[-+])(?P<zone_hour>[0-9][0-9]??)(?::?(?P<zone_minute>[0-9]{{2}}))?)?"""
# Alone, a time needs its colons. A stopwatch's 12:30.5 has no hours.
_TIME = re.compile(
    rf"""(?:(?P<days>[0-9]{{1,5}})\ days?,?\ |(?P<minus>[-−]))?
    (?:(?P<hour>[0-9]{{1,6}}):)?(?P<minute>[0-9]{{1,2}})
    (?::(?P<second>[0-9]{{2}})(?:[.,](?P<fraction>[0-9]{{1,9}}))?)?{_AFTER}""",
    re.VERBOSE | re.IGNORECASE,
)
# After a date, 16.05.18, 16-05-18 and 160518 are times too.
_CLOCK = rf"""(?P<hour>[0-9]{{1,2}})(?P<tick>[:.h]|-(?=[0-9]+-)|(?<=[0-9]{{2}}))
    (?P<minute>[0-9]{{2}})
    (?:(?P=tick)(?P<second>[0-9]{{2}})(?:[.,:](?P<fraction>[0-9]{{1,9}}))?)?{_AFTER}"""
_COLON = re.compile(r"[0-9]:[0-9]{2}")

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan january januar januari janv janvier janeiro jän jänner ene enero gen gennaio",
    "feb february februar februari févr février fev fevereiro febrero febbraio",
    "mar march mär märz mrz mars marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo maio mag maggio mei",
    "jun june juni juin junio junho giu giugno",
    "jul july juli juil juillet julio julho lug luglio",
    "aug august augustus août ago agosto",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember dezembro déc décembre dic diciembre dicembre",
)
_ENGLISH = {name: names[:3] for names in _MONTHS for name in names.split()}
# Any word here; `_match` looks it up.
_MONTH = r"[^\W\d_]{3,10}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_CALENDAR = rf"""
    {_MONTH}\ +\d\d?(?=\ \d\d:|$)
    | \d{{1,4}}(?P<sep>[-/.])\ ?\d\d?(?P=sep)\ ?\d{{1,4}}\.? | \d{{4}}[-/m]\d\d? | \d\d?[-/]\d{{4}}
    | \d{{4}}:\d\d:\d\d(?=\ ) | \d{{8}}(?=[t_\ ]) | \d{{4}}年\d\d?月(?:\d\d?日)?
    | (?:{_DAY}[-/\ ]?{_MONTH} | {_MONTH}[-/\ ]{_DAY}(?!\d)),?[-/\ ]?\d\d(?:\d\d)?
    | {_MONTH}[-/\ ]?'?\d\d(?:\d\d)? | {_DAY}[-\ ]{_MONTH}
    | \d{{4}}[-/\ ]{_MONTH}(?:[-/\ ]\d\d?)?
    | \d{{4}}[-\ ]?(?:q\d|w\d\d) | q\d[-\ ]\d{{4}}"""
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?(?P<day>{_CALENDAR})"
    # The `date` command puts the year last.
    rf"(?:(?:[t_:]|,?\ +(?:at\ )?){_CLOCK}(?P<year>\ \d{{4}})?)?",
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_PART = re.compile(rf"\d+|{_WORD.pattern}")
# "Set 1" is no month.
_LABEL = re.compile(r"(set|gen|out|mag)\W?\d\d?|\d\d?\W(sets?|out|mag)", re.IGNORECASE)
_LONGEST_DATE = 60
_ISO_SHAPE = re.compile(r"(1111-11-11([T ]11:11(:11(\.1{1,6})?)?Z?)?)?")

# Formats of a date's parts once they are joined by spaces.
_PLAIN = ("%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%Y %b")
_PLAIN_RARER = ("%d %b %y", "%b %d %y", "%Y%m%d", "%G w%V %u")
_ORDERED = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}

_YEARS = (1800, 2100)
# The range of a spreadsheet's day numbers that is taken for dates: 1927 to 2064.
SERIALS = (10_000, 60_000)
# Day 0 of a spreadsheet, unless a workbook counts from 1904.
DAY_ZERO = datetime.datetime(1899, 12, 30)
_DATE_NAME = re.compile(r"date|date.?time|datum|fecha", re.IGNORECASE)


def is_time(text: str) -> bool:
    return bool(_COLON.search(text) and _TIME.fullmatch(text))


def read_times(cells: Sequence[str]) -> Array:
    """NaN for a cell that is no time."""
    hours = np.full(len(cells), np.nan)
    for shape, rows in _rows_by_shape(cells).items():
        if is_time(shape) and (found := _TIME.fullmatch(shape)):
            hours[rows] = _read_clocks([cells[row] for row in rows], found)
    return hours


def _rows_by_shape(cells: Sequence[str]) -> dict[str, list[int]]:
    """Cells that differ only in their digits need one match between them."""
    rows = defaultdict(list)
    for row, shape in enumerate(map(shape_of, cells)):
        rows[shape].append(row)
    return rows


def _read_clocks(cells: list[str], found: re.Match[str]) -> Array:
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
    hours = np.where(valid, (3600 * hour + 60 * minute + second) / 3600, np.nan)
    return -hours if parts.get("minus") else hours


def past_midnight(hours: Array) -> Array | None:
    """The times counted on past 24, if the rows run through midnight, forwards or backwards."""
    steps = np.diff(hours)
    if (steps < 0).sum() > (steps > 0).sum():
        return None if (later := past_midnight(hours[::-1])) is None else later[::-1]
    # In no order, half of the steps would go back.
    if not 0 < (steps < 0).sum() <= 0.3 * (steps != 0).sum() or not _within(hours, 0, 24):
        return None
    back = steps < -np.ptp(hours) / 2
    later = hours + 24 * np.append(0, np.cumsum(back))
    gaps = np.diff(later, append=later[0] + 24)
    # Where midnight is much the longest gap of one day, the rows are merely out of order.
    shuffled = gaps[-1] > 0 and (gaps[:-1][back] > 1.5 * gaps[np.append(~back, True)].max()).all()
    return None if shuffled or not back.any() else later


def is_date(text: str) -> bool:
    return bool(_match(text))


def month_number(name: str) -> float:
    """From 1 for January; NaN for a word that is no month."""
    short = _ENGLISH.get(name.lower().rstrip("."))
    return [names[:3] for names in _MONTHS].index(short) + 1 if short else np.nan


def read_dates(cells: Sequence[str], lines: Sequence[int], options: ReadOptions) -> Array:
    """Days; NaN for a cell that is no date. A moment with a zone is moved to UTC."""
    if all(map(_ISO_SHAPE.fullmatch, shapes("\n".join(cells)))):
        # NumPy reads these many times faster, but stops at a day that does not exist.
        with suppress(ValueError):
            return to_days([cell.removesuffix("Z") for cell in cells])
    days, hours = np.full(len(cells), "", dtype=object), np.zeros(len(cells))
    for shape, rows in _rows_by_shape(cells).items():
        if found := _match(shape):
            alike = [cells[row] for row in rows]
            day, year = slice(*found.span("day")), slice(*found.span("year"))
            days[rows] = [cell[day] + cell[year] for cell in alike]
            if found["hour"]:
                hours[rows] = _read_clocks(alike, found)

    def locate(day: str) -> str:
        return f"{day!r} on line {lines[days.tolist().index(day)]}"

    places: dict[str, int] = {}
    positions = [places.setdefault(day, len(places)) for day in days]
    return _calendar_days(list(places), options, locate)[positions] + hours / 24


def _match(text: str) -> re.Match[str] | None:
    found = _DATE.fullmatch(text) if len(text) < _LONGEST_DATE else None
    if not found or _LABEL.fullmatch(found["day"]):
        return None
    return found if all(word in _ENGLISH for word in _WORD.findall(found["day"].lower())) else None


def _calendar_days(texts: list[str], options: ReadOptions, locate: Callable[[str], str]) -> Array:
    parts = [_parts(text) for text in texts]
    # As in 2011/12, a season or a financial year.
    spans = (re.fullmatch(r"(\d{4}) (\d\d)", part) for part in parts if part)
    if len(parts) > 2 and all(span and (int(span[1]) + 1) % 100 == int(span[2]) for span in spans):
        return _parse([part[:4] for part in parts], ["%Y"])
    days = _parse(parts, _PLAIN + _PLAIN_RARER)

    def unread(pattern: str) -> tuple[list[int], list[str], list[str]]:
        rows = [int(i) for i in np.flatnonzero(np.isnan(days)) if re.fullmatch(pattern, parts[i])]
        return rows, [texts[i] for i in rows], [parts[i] for i in rows]

    rows, written, split = unread(r"\d\d? \d+ \d+")
    if order := options.date_order:
        days[rows] = _parse(split, _ORDERED[order])
    elif rows:
        days[rows] = _only_order(written, split, locate)
    rows, written, split = unread(r"[a-z]+ \d\d?|\d\d? [a-z]+")
    if len(rows) > len(texts) / 2:
        days[rows] = _months_of_short_years(written, split, locate)
    short = [i for i in np.flatnonzero(np.isfinite(days)) if not re.search(r"\d{4}", texts[i])]
    days[short] = _in_century(days[short], [texts[i] for i in short], options.first_year, locate)
    return days


def _months_of_short_years(
    written: list[str], parts: list[str], locate: Callable[[str], str]
) -> Array:
    """Jan-24, Feb-24: the number is a year if it is the month that changes from row to row."""
    numbers = [re.sub(r"\D", "", part) for part in parts]
    if 2 * sum(a == b for a, b in pairwise(numbers)) < len(numbers):
        raise InputError(f"{locate(written[0])} lacks a year or a day: write the year in full.")
    return _parse(parts, ("%b %y", "%y %b"))


def _in_century(
    days: Array, written: list[str], first_year: str, locate: Callable[[str], str]
) -> Array:
    """`days` have two-digit years, read as 1969 to 2068. One in the future is as likely past."""
    months = days.astype(int).astype("datetime64[D]").astype("datetime64[M]").astype(float)
    if first_year:
        first = 12 * (int(first_year) - 1970)
        return days - _first_days(months) + _first_days(first + (months - first) % 1200)
    if (ahead := np.flatnonzero(1970 + months // 12 > datetime.date.today().year + 1)).size:
        raise InputError(
            f"The century of {locate(written[ahead[0]])} is unclear: set --first-year to the "
            "earliest year in the file."
        )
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
    if week := re.fullmatch(r"(\d{4})\W?(w\d\d)", text):
        return f"{week[1]} {week[2]} 1"
    return " ".join([_ENGLISH.get(part, part) for part in _PART.findall(text)])


def _parse(texts: list[str], formats: Sequence[str]) -> Array:
    """Days under the first of `formats` that fits each text."""
    import pandas as pd

    days, every = np.full(len(texts), np.nan), np.array(texts, dtype=object)
    spaces = np.array([text.count(" ") if text else -1 for text in texts])
    for form in formats:
        left = np.isnan(days) & (spaces == form.count(" "))
        if left.any():
            days[left] = to_days(pd.to_datetime(every[left], format=form, errors="coerce"))
    return days


def coded_dates(values: Array, name: str, day_zero: datetime.datetime) -> Array | None:
    """Days, if every value is a date in one of these forms.

    20240131, perhaps followed by hhmm or hhmmss; the months 202401, 2024.01 and 01.2024; and, under
    a name such as "date", a spreadsheet's count of days.
    """
    if not values.size or values.min() < 1 or values.max() > 1e14:
        return None
    named = _DATE_NAME.fullmatch(name)
    if named and _within(values, *SERIALS):
        return values + (day_zero - datetime.datetime(1970, 1, 1)).days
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
    return _first_days(12 * (year - 1970) + month - 1)


def _moments(stamps: Array) -> Array | None:
    month, day, hour, minute, second = (stamps // 10**place % 100 for place in (8, 6, 4, 2, 0))
    first = _months(stamps // 1e10, month)
    if first is None or hour.max() > 24 or max(minute.max(), second.max()) > 59:
        return None
    following = _first_days(12 * (stamps // 1e10 - 1970) + month)
    if day.min() < 1 or (first + day > following).any():
        return None
    return first + day - 1 + (3600 * hour + 60 * minute + second) / 86400


def _first_days(months: Array) -> Array:
    """Months since 1970 as days since 1970."""
    return months.astype(int).astype("datetime64[M]").astype("datetime64[D]").astype(float)
