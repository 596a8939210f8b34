"""The two values of x that a scene points at."""

from datetime import datetime, timedelta

import numpy as np

from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.scene.catalogs import parse_place


def scene_places(scene: Scene, sample: Sample) -> tuple[float, float]:
    """`x_from` and `x_to`, in that order; one left empty is that end of the data."""
    first, last = float(sample.grid[0]), float(sample.grid[-1])
    extent = f"from {sample.axes.x_text(first)} to {sample.axes.x_text(last)}"

    def read(key: str, default: float) -> float:
        place = parse_place(getattr(scene, key))
        if place is None:
            return default
        if isinstance(place, datetime) != sample.axes.dates:
            kind = "a date" if sample.axes.dates else "a number"
            raise InputError(f"{key} must be {kind}, as x is: the data run {extent}.")
        if isinstance(place, datetime):
            naive = place.replace(tzinfo=None) - (place.utcoffset() or timedelta())
            place = float(to_days(np.datetime64(naive)))
        if not first <= place <= last:
            raise InputError(f"{key} must lie within the data, which run {extent}.")
        return place

    return read("x_from", first), read("x_to", last)
