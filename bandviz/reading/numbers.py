"""Numbers as people write them: decimal commas, grouped thousands, currency, per cent."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError

# A workbook's numbers arrive as numbers, and need no decimal mark.
Cell = str | float

MARKS = {"point": ".", "comma": ","}
_OTHER = {".": ",", ",": "."}
_SWAP = str.maketrans(".,", ",.")
_TIDY = str.maketrans("−–‐‑\xa0\u202f\u2009’－＋．", "----   '-+.", "\u200b\u200e\u200f\ufeff")
_SHAPE = str.maketrans("023456789", "1" * 9)
_CURRENCY = r"(?:[$€£¥₹]|US\$|R\$|USD|EUR|GBP|CHF)"
# With a point as the decimal mark.
_WRITTEN = re.compile(
    rf"""(?:'|=")?(?P<open>\()?(?P<sign>[-+])?\ ?(?:{_CURRENCY}\ *)?(?P<late_sign>[-(])?
    (?P<whole>[1-9]\d{{0,2}}(?P<group>[,\ '])(?:\d{{2,3}}(?P=group))*\d{{3}}|\d*)
    (?P<fraction>\.\d*)?(?:[eEdD](?P<power>[-+]?\d{{1,3}}))?
    \ ?(?:(?P<percent>%)|{_CURRENCY})?(?P<close>[-)])?["']?(?:\s+\#.*)?""",
    re.VERBOSE,
)
# Taken out of a number, these leave one that Python reads.
_BARE = {
    mark: str.maketrans(f"{mark}−", ".-", f"{other}$€£¥₹'’ \xa0\u202f")
    for mark, other in _OTHER.items()
}
# Its shape hides that this, unlike 1,234, has no thousands.
_ZERO_GROUP = {mark: re.compile(rf"0(?<![\d.,]0)\d*[{_OTHER[mark]}'’\s]\d") for mark in _OTHER}
_LONGEST = 200
_BLOCK = 256


def read_number(cell: Cell, mark: str) -> float:
    """The cell's value with `mark` as the decimal mark; NaN if it is not a number."""
    if isinstance(cell, float):
        return cell
    text = cell if mark == "." else cell.translate(_SWAP) if "." in cell else cell.replace(",", ".")
    try:
        # Python would read 2020_01 as 202001.
        return math.nan if "_" in text else float(text)
    except ValueError:
        found = _WRITTEN.fullmatch(text.translate(_TIDY).strip()) if len(text) < _LONGEST else None
    if not found:
        return math.nan
    digits = found["whole"].replace(found["group"] or " ", "") + (found["fraction"] or "")
    signs = "".join(found[part] or "" for part in ("open", "sign", "late_sign", "close"))
    if not digits.strip(".") or signs not in ("", "+", "-", "()"):
        return math.nan
    power = int(found["power"] or 0) - 2 * bool(found["percent"])
    return float(f"{'' if signs in '+' else '-'}{digits}e{power}")


def either_number(text: str) -> float:
    """The value with a decimal point, or failing that with a decimal comma."""
    value = read_number(text, ".")
    return read_number(text, ",") if math.isnan(value) else value


def read_numbers(cells: Sequence[Cell], mark: str) -> Array:
    values = np.empty(len(cells))
    for start in range(0, len(cells), _BLOCK):
        block = cells[start : start + _BLOCK]
        try:
            values[start : start + _BLOCK] = _plain_numbers(block, mark)
        except (TypeError, ValueError):
            values[start : start + _BLOCK] = [read_number(cell, mark) for cell in block]
    return values


def _plain_numbers(cells: Sequence[Any], mark: str) -> list[float]:
    """Several times faster than `read_number`, for texts that need none of its care."""
    text = "\n".join(cells)
    if text.count("\n") != len(cells) - 1:
        raise ValueError("a cell of several lines")
    if not ("_" in text or _OTHER[mark] in text):
        with suppress(ValueError):
            return list(map(float, cells if mark == "." else text.replace(",", ".").split("\n")))
    agree = (float(_bare(shape, mark)) == read_number(shape, mark) for shape in shapes(text))
    if _ZERO_GROUP[mark].search(text.replace("\n", ";")) or not all(agree):
        raise ValueError("not plain")
    return list(map(float, _bare(text, mark).split("\n")))


def _bare(text: str, mark: str) -> str:
    return text.translate(_BARE[mark]).replace("%", "e-2")


@dataclass(frozen=True)
class DecimalEvidence:
    """What some cells show of their decimal mark."""

    # Marks that some cell cannot be read without, as in 1.5, 0.125 or 1,234,567.
    proven: frozenset[str]
    # Signs that may be either a decimal mark or a separator of thousands, as in 1.234.
    ambiguous: frozenset[str]
    # Whether some cell beyond doubt has its thousands separated.
    grouped: bool

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> "DecimalEvidence":
        text = joined(cells)
        proven = {
            mark for mark in _OTHER if re.search(rf"0[{mark}](?<![\d.,:]..)\d+(?![\d.])", text)
        }
        ambiguous, grouped = set(), False
        for shape in shapes(text):
            readable = [mark for mark in _OTHER if not math.isnan(read_number(shape, mark))]
            if len(readable) == 2:
                ambiguous |= set(shape) & set(_OTHER)
            elif readable:
                proven.add(readable[0])
                grouped |= _OTHER[readable[0]] in shape
        return cls(frozenset(proven), frozenset(ambiguous), grouped)


def decimal_mark(
    cells: Sequence[Cell], lines: Sequence[int], table: DecimalEvidence, semicolons: bool
) -> str:
    """A column's mark, from its cells, or else from the rest of the `table`."""
    own = DecimalEvidence.of(cells[:_BLOCK])
    # The first cells settle it, unless the other sign occurs at all.
    if len(own.proven) != 1 or _OTHER[min(own.proven)] in joined(cells):
        own = DecimalEvidence.of(cells)
    if len(own.proven) == 2:
        raise _mixed(cells, lines)
    if own.proven:
        (mark,) = own.proven
        if _OTHER[mark] in own.ambiguous and not own.grouped:
            raise _ambiguity_error(cells, lines, _OTHER[mark])
        return mark
    if len(own.ambiguous) == 1 and len(table.proven) == 1:
        return min(table.proven)
    if "," in own.ambiguous:
        raise _ambiguity_error(cells, lines, ",")
    if own.ambiguous and (semicolons or _wraps_at_a_thousand(cells)):
        raise _ambiguity_error(cells, lines, ".")
    return "."


def shape_of(text: str) -> str:
    """The text once every digit is a 1."""
    return text.translate(_SHAPE)


def shapes(text: str) -> set[str]:
    """Those of the text's lines. A million cells have a few dozen."""
    return set(shape_of(text).split("\n"))


def joined(cells: Sequence[Any]) -> str:
    """The cells that are text, a line each."""
    try:
        return "\n".join(cells)
    except TypeError:
        return "\n".join([cell for cell in cells if isinstance(cell, str)])


def _wraps_at_a_thousand(cells: Sequence[Cell]) -> bool:
    """As in 998, 999, 1.000, 1.001: the whole numbers are all above the ones with a point."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    whole = [abs(read_number(text, ".")) for text in texts if "." not in text]
    pointed = (abs(read_number(text, ".")) for text in texts if "." in text)
    largest = max((value for value in whole if value >= 100), default=0.0)
    return 0 < largest < 1000 and all(value < largest / 2 for value in pointed)


def _ambiguity_error(cells: Sequence[Cell], lines: Sequence[int], sign: str) -> InputError:
    row = next(i for i, cell in enumerate(cells) if sign in DecimalEvidence.of([cell]).ambiguous)
    line, cell = lines[row], str(cells[row]).strip()
    return InputError(
        f"{cell!r} on line {line} is {read_number(cell, '.'):g} with a decimal point and "
        f"{read_number(cell, ','):g} with a decimal comma: set --decimal to point or comma."
    )


def _mixed(cells: Sequence[Cell], lines: Sequence[int]) -> InputError:
    def example(mark: str) -> str:
        for line, cell in zip(lines, cells, strict=True):
            if isinstance(cell, str) and mark in cell and mark in DecimalEvidence.of([cell]).proven:
                return f"{cell.strip()[:40]!r} on line {line}"
        return "one cell"

    return InputError(
        f"{example('.')} has a decimal point, but {example(',')} has a decimal comma: mend the "
        "file, or set --decimal to point or comma to drop the others."
    )
