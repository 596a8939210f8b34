"""Results as tables and CSV. No spreadsheet takes a user's text in them for a formula."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from bandviz.model.axes import coarsest_moments

Row = dict[str, Any]

# Numbers; words without commas or quotes; or, as objects, a user's names, which are always quoted.
Columns = dict[str, NDArray[Any]]

_ROWS_AT_ONCE = 50_000
_FORMULA = re.compile(r"\s*([=+@]|-(?![\d.]+$))")


def rows_of(columns: dict[str, NDArray[Any]]) -> list[Row]:
    """Columns of one length as rows of plain numbers, with None for NaN."""
    lists = [np.ma.masked_array(column, np.isnan(column)).tolist() for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def along_x(heading: str) -> bool:
    """Whether a column of this name holds values of x, which may be dates."""
    return heading == "x" or heading.startswith("x_")


def csv_parts(columns: Columns, dates: bool, record: Mapping[str, str]) -> Iterator[bytes]:
    """The file, a part at a time. Numbers keep every digit; with `dates`, x is in ISO 8601.

    Each entry of `record` becomes a further column, which is filled in the first row alone.
    """
    yield ",".join([*columns, *record]).encode() + b"\n"
    written = [coarsest_moments(c) if dates and along_x(name) else c for name, c in columns.items()]
    for start in range(0, len(written[0]), _ROWS_AT_ONCE):
        lines = _lines([values[start : start + _ROWS_AT_ONCE] for values in written]) + b"\n"
        if record and not start:
            first = _lines([values[:1] for values in written])
            yield b",".join([first, *map(_as_text, record.values())]) + b"\n"
            lines = lines[len(first) + 1 :]
        yield _padded(lines, len(record))


def rows_csv(rows: list[Row], record: Mapping[str, str]) -> list[bytes]:
    """As `csv_parts`, from rows."""
    rows, text = [rows[0] | dict(record), *rows[1:]], io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: _guarded(v) if isinstance(v, str) else v for k, v in row.items()})
    return [text.getvalue().encode()]


def rows_columns(rows: list[Row]) -> Columns:
    cells = {name: [np.nan if row[name] is None else row[name] for row in rows] for name in rows[0]}
    return {name: np.array(c, object if str in map(type, c) else None) for name, c in cells.items()}


def _padded(lines: bytes, cells: int) -> bytes:
    """With so many empty cells at the end of each row. A line break within quotes ends no row."""
    if not cells:
        return lines
    pieces = lines.split(b'"')
    pieces[::2] = [piece.replace(b"\n", b"," * cells + b"\n") for piece in pieces[::2]]
    return b'"'.join(pieces)


def _lines(columns: list[NDArray[Any]]) -> bytes:
    if all(values.dtype == float and np.isfinite(values).all() for values in columns):
        # The usual table is written in one call, since an object for each cell would be slow.
        listed = orjson.dumps(np.column_stack(columns), option=orjson.OPT_SERIALIZE_NUMPY)
        return listed[2:-2].replace(b"],[", b"\n")
    return b"\n".join(map(b",".join, zip(*map(_texts, columns), strict=True)))


def _guarded(text: str) -> str:
    return "'" * bool(_FORMULA.match(text)) + text


def _as_text(text: str) -> bytes:
    return b'"%s"' % _guarded(text).replace('"', '""').encode()


def _texts(values: NDArray[Any]) -> list[bytes]:
    if values.dtype.kind == "M":
        return list(values.astype(bytes).tolist())
    if values.dtype.kind == "O":
        return list(map(cache(_as_text), values.tolist()))
    if values.dtype.kind == "U":
        return [_guarded(text).encode() for text in values.tolist()]
    # orjson is several times faster than repr, and writes the same digits.
    listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    texts = listed[1:-1].split(b",")
    for i in np.flatnonzero(~np.isfinite(values)):
        texts[i] = b"" if np.isnan(values[i]) else str(values[i]).encode()
    return texts
