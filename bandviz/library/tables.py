"""Columns of numbers as CSV. The headings are fixed, so no user's text reaches a spreadsheet."""

from collections.abc import Iterator, Mapping

import numpy as np
import orjson

from bandviz.arrays import Array
from bandviz.sampling.axes import date_texts

_ROWS_AT_ONCE = 50_000


def csv_parts(columns: Mapping[str, Array], dates: bool) -> Iterator[bytes]:
    """The file, a part at a time. Numbers keep every digit; with `dates`, x is in ISO 8601."""
    yield ",".join(columns).encode() + b"\n"
    moments = date_texts(columns["x"]).astype(bytes) if dates else None
    for start in range(0, len(columns["x"]), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        cells = {name: _texts(values[rows]) for name, values in columns.items()}
        if moments is not None:
            cells["x"] = moments[rows].tolist()
        yield b"\n".join(map(b",".join, zip(*cells.values(), strict=True))) + b"\n"


def _texts(values: Array) -> list[bytes]:
    # Several times faster than repr, with the same digits.
    listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    texts = listed[1:-1].split(b",")
    for i in np.flatnonzero(~np.isfinite(values)):
        texts[i] = b"" if np.isnan(values[i]) else str(values[i]).encode()
    return texts
