"""What a user may say about a file, and how large it may be."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from reprlib import repr as brief

from bandviz.errors import InputError


@dataclass(frozen=True)
class Limits:
    rows: int
    # Of the file, and of its contents once unpacked.
    megabytes: int
    advice: str = ""

    @property
    def size(self) -> int:
        return self.megabytes * 10**6

    def check_size(self, size: int) -> None:
        if size > self.size:
            limit = f"{self.megabytes} MB, packed or unpacked"
            raise InputError(f"The file is larger than the limit of {limit}.{self.advice}")

    def check_rows(self, rows: int) -> None:
        if rows > self.rows:
            raise InputError(
                f"The file has more rows than the limit of {self.rows:,}.{self.advice}"
            )


FILE_LIMITS = Limits(2_000_000, 250)
UPLOAD_LIMITS = Limits(200_000, 35, " The command bandviz fit reads larger files.")
MOST_COLUMNS = 2000
_SIGN_NAMES = {",": "comma", ";": "semicolon", "|": "bar", " ": "space", ".": "point"}
_SIGN_NAMES |= dict.fromkeys(["\t", "\\t"], "tab")


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    # Value to label; empty for free text.
    choices: Mapping[str, str] = field(default_factory=dict)


OPTIONS = {
    "sheet": Option("Sheet", "the sheet of a workbook, by name or number"),
    "header": Option("Header line", "the number of the line that names the columns, or none"),
    "delimiter": Option(
        "Delimiter",
        "what separates the cells",
        {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "bar": "Bar", "space": "Spaces"},
    ),
    "decimal": Option(
        "Decimal mark", "the decimal mark", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
    ),
    "date_order": Option(
        "Date order",
        "the order of day, month and year in 01/02/03",
        {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    ),
    "first_year": Option("First year", "the earliest year that a two-digit year may mean"),
    "missing": Option("Missing codes", "numbers that mean missing, as in -1 -9, censored or none"),
}


@dataclass(frozen=True)
class ReadOptions:
    """The answers to `OPTIONS`. An empty one is left to the reader."""

    sheet: str = ""
    header: str = ""
    delimiter: str = ""
    decimal: str = ""
    date_order: str = ""
    first_year: str = ""
    missing: str = ""

    @classmethod
    def of(cls, answers: Mapping[str, object]) -> "ReadOptions":
        if unknown := [key for key in answers if key not in OPTIONS]:
            raise InputError(
                f"Unknown option {brief(unknown[0])}. There are: {', '.join(OPTIONS)}."
            )
        return cls(**{key: _answer(key, v) for key, v in answers.items() if v is not None})

    def __post_init__(self) -> None:
        for key, option in OPTIONS.items():
            value = getattr(self, key)
            if value and option.choices and value not in option.choices:
                allowed = ", ".join(option.choices)
                raise InputError(f"{flag(key)} must be one of {allowed}; got {brief(value)}.")
        if not re.fullmatch(r"|none|[1-9][0-9]{0,8}", self.header):
            raise InputError(f"--header must be a line from 1, or none; got {brief(self.header)}.")
        if not re.fullmatch(r"|[12][0-9]{3}", self.first_year):
            raise InputError(f"--first-year must be such as 1950; got {brief(self.first_year)}.")
        self.missing_codes()

    def missing_codes(self) -> list[float] | None:
        """None where the reader is to look for them."""
        words = self.missing.replace("censored", "").split()
        try:
            return [float(word) for word in words if word != "none"] if words else None
        except ValueError:
            wanted = "numbers separated by spaces, censored, or none"
            raise InputError(f"--missing must be {wanted}; got {brief(self.missing)}.") from None


def _answer(key: str, value: object) -> str:
    """A choice may be in any case, or be the sign itself; several codes may be a list."""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return _SIGN_NAMES.get(text, text.lower()) if OPTIONS[key].choices else text


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")
