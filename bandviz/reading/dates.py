"""Dates as days since 1970."""

import datetime
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.reading.clocks import CLOCK, read_clocks, rows_by_shape
from bandviz.reading.date_codes import first_days
from bandviz.reading.numbers import shapes
from bandviz.reading.options import ReadOptions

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
    rf"(?:(?:[t_:]|,?\ +(?:at\ )?){CLOCK}(?P<year>\ \d{{4}})?)?",
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_PART = re.compile(rf"\d+|{_WORD.pattern}")
# "Set 1" is no month.
_LABEL = re.compile(r"(set|gen|out|mag)\W?\d\d?|\d\d?\W(sets?|out|mag)", re.IGNORECASE)
_LONGEST = 60
_ISO_SHAPE = re.compile(r"(1111-11-11([T ]11:11(:11(\.1{1,6})?)?Z?)?)?")

# Formats of a date's parts once they are joined by spaces.
_PLAIN = ("%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%Y %b")
_NAMED_SHORT = ("%d %b %y", "%b %d %y")
_OTHERS = ("%Y%m%d", "%G w%V %u")
_ORDERED = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}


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
    for shape, rows in rows_by_shape(cells).items():
        if found := _match(shape):
            alike = [cells[row] for row in rows]
            day, year = slice(*found.span("day")), slice(*found.span("year"))
            days[rows] = [cell[day] + cell[year] for cell in alike]
            if found["hour"]:
                hours[rows] = read_clocks(alike, found)

    def locate(day: str) -> str:
        return f"{day!r} on line {lines[days.tolist().index(day)]}"

    places: dict[str, int] = {}
    positions = [places.setdefault(day, len(places)) for day in days]
    return _calendar_days(list(places), options, locate)[positions] + hours / 24


def _match(text: str) -> re.Match[str] | None:
    found = _DATE.fullmatch(text) if len(text) < _LONGEST else None
    if not found or _LABEL.fullmatch(found["day"]):
        return None
    return found if all(word in _ENGLISH for word in _WORD.findall(found["day"].lower())) else None


def _calendar_days(texts: list[str], options: ReadOptions, locate: Callable[[str], str]) -> Array:
    parts = [_parts(text) for text in texts]
    # As in 2011/12, a season or a financial year.
    spans = (re.fullmatch(r"(\d{4}) (\d\d)", part) for part in parts if part)
    if len(parts) > 2 and all(span and (int(span[1]) + 1) % 100 == int(span[2]) for span in spans):
        return _parse([part[:4] for part in parts], ["%Y"])
    days = _parse(parts, _PLAIN + _NAMED_SHORT + _OTHERS)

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
        return days - first_days(months) + first_days(first + (months - first) % 1200)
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
