"""The two values of x that a question is about."""

from datetime import datetime, timedelta

import numpy as np

from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.model.sample import Sample
from bandviz.probes.stretches import parse_place
from bandviz.settings.configurable import Configurable
from bandviz.settings.kinds import Text


def _place(label: str, text: str) -> Text:
    form = "a number, a date such as 1997-12-31, or empty"
    return Text(label, text, form, parse_place, max_length=40, display_only=True)


class Places(Configurable):
    x_from: str = _place(
        "From x (here)", "Where a claim's range or a peak's window starts, or “here”."
    ).default("")
    x_to: str = _place(
        "To x (there)", "Where it ends, or “there”. Empty is the data's end."
    ).default("")

    def places(self, sample: Sample) -> tuple[float, float]:
        """`x_from` and `x_to`, in that order; one left empty is that end of the data."""
        first, last = float(sample.grid[0]), float(sample.grid[-1])
        extent = f"from {sample.axes.x_text(first)} to {sample.axes.x_text(last)}"

        def read(key: str, default: float) -> float:
            name, place = self.setting_named(key), parse_place(getattr(self, key))
            if place is None:
                return default
            if isinstance(place, datetime) != sample.axes.dates:
                kind = "a date" if sample.axes.dates else "a number"
                raise InputError(name + f" must be {kind}, as x is: the data run {extent}.")
            if isinstance(place, datetime):
                naive = place.replace(tzinfo=None) - (place.utcoffset() or timedelta())
                place = float(to_days(np.datetime64(naive)))
            place = sample.axes.held(place)
            if not first <= place <= last:
                raise InputError(name + f" must lie within the data, which run {extent}.")
            return place

        return read("x_from", first), read("x_to", last)
