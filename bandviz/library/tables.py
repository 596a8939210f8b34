"""Results as CSV. A user's text is written so that no spreadsheet takes it for a formula."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from bandviz.model.axes import coarsest_moments

# Numbers; words without commas or quotes; or, as objects, a user's text.
Columns = dict[str, NDArray[Any]]

_ROWS_AT_ONCE = 50_000
_FORMULA = re.compile(r"[=+@]|-(?![\d.]+$)")


def along_x(heading: str) -> bool:
    """Whether a column of this name holds values of x, which may be dates."""
    return heading == "x" or heading.startswith("x_")


def csv_parts(columns: Columns, dates: bool) -> Iterator[bytes]:
    """The file, a part at a time. Numbers keep every digit; with `dates`, x is in ISO 8601."""
    yield ",".join(columns).encode() + b"\n"
    written = [coarsest_moments(c) if dates and along_x(name) else c for name, c in columns.items()]
    for start in range(0, len(written[0]), _ROWS_AT_ONCE):
        yield _lines([values[start : start + _ROWS_AT_ONCE] for values in written]) + b"\n"


def _lines(columns: list[NDArray[Any]]) -> bytes:
    if all(values.dtype == float and np.isfinite(values).all() for values in columns):
        # The usual table is written in one call, since an object for each cell would be slow.
        listed = orjson.dumps(np.column_stack(columns), option=orjson.OPT_SERIALIZE_NUMPY)
        return listed[2:-2].replace(b"],[", b"\n")
    return b"\n".join(map(b",".join, zip(*map(_texts, columns), strict=True)))


def _as_text(text: str) -> bytes:
    guarded = "'" * bool(_FORMULA.match(text)) + text.replace('"', '""')
    return f'"{guarded}"'.encode()


def _texts(values: NDArray[Any]) -> list[bytes]:
    if values.dtype.kind == "M":
        return list(values.astype(bytes).tolist())
    if values.dtype.kind == "O":
        return list(map(cache(_as_text), values.tolist()))
    if values.dtype.kind == "U":
        return [text.encode() for text in values.tolist()]
    # orjson is several times faster than repr, and writes the same digits.
    listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    texts = listed[1:-1].split(b",")
    for i in np.flatnonzero(~np.isfinite(values)):
        texts[i] = b"" if np.isnan(values[i]) else str(values[i]).encode()
    return texts
