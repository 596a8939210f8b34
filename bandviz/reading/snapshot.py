"""Observations as CSV text of x, y and perhaps the error, for a deck to carry."""

import csv
import io

from bandviz.model.axes import date_texts
from bandviz.model.observations import Observations
from bandviz.reading.loading import load
from bandviz.reading.options import UPLOAD_LIMITS, ReadOptions
from bandviz.reading.table import read_table

_AS_WRITTEN = ReadOptions(header="1", delimiter="comma", decimal="point", missing="none")


def write_snapshot(observations: Observations) -> str:
    axes, error = observations.axes, observations.error
    x = date_texts(observations.x) if axes.dates else observations.x
    columns = [x, observations.y, *([] if error is None else [error])]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([axes.x, axes.y, "error"][: len(columns)])
    writer.writerows(zip(*(column.tolist() for column in columns), strict=True))
    return text.getvalue()


def read_snapshot(text: str) -> Observations:
    table = read_table(text.encode(errors="replace"), _AS_WRITTEN, UPLOAD_LIMITS)
    return load(table, 0, 1, 2 if len(table.names) > 2 else None).observations
