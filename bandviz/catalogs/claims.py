"""Ask the Lipschitz catalog: up to which L does the band support a statement about f?"""

from dataclasses import dataclass
from math import floor, inf, log10

import numpy as np

from bandviz.catalogs.base import Catalog
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.errors import InputError
from bandviz.model.axes import Axes
from bandviz.sets.assuming.lipschitz import Envelope

# Multiples of the faintest slope that the data can show: a tenth of a decade apart, then "any L".
_SCAN = np.append(np.logspace(-1, 7, 81), 1e20)


@dataclass(frozen=True)
class Statement:
    """`kind` is a value of the setting `claim`. For "higher", f(start) > f(end)."""

    kind: str
    start: float
    end: float
    value: float = 0.0

    @classmethod
    def of(cls, catalog: LipschitzCatalog) -> "Statement":
        if catalog.statement == "none":
            raise InputError("There is nothing to ask: choose a claim.")
        start, end = catalog.places(catalog.sample)
        if catalog.statement != "higher":
            start, end = sorted((start, end))
        return cls(catalog.statement, start, end, catalog.threshold)

    def words(self, axes: Axes) -> str:
        start, end = axes.x_text(self.start), axes.x_text(self.end)
        if self.kind == "higher":
            return f"f is higher at {start} than at {end}"
        if self.kind == "not-constant":
            return f"f is not constant from {start} to {end}"
        side, where = self.kind.split("-")
        return f"f is {side} {self.value:.10g} {where} from {start} to {end}"

    def quoted(self, catalog: LipschitzCatalog) -> str:
        trend = catalog.bands.trend
        condition = "" if trend == "any" else f" (if f is {trend})"
        return f"“{self.words(catalog.sample.axes)}”{condition}"

    def follows_from(self, envelope: Envelope) -> bool:
        """Whether every curve in the band makes it true. The edges are straight between corners."""
        corners = envelope.corners()
        inside = corners[(self.start < corners) & (corners < self.end)]
        lower, upper = envelope.at(np.concatenate([[self.start], inside, [self.end]]))
        margins = {
            "above-somewhere": lower.max() - self.value,
            "above-everywhere": lower.min() - self.value,
            "below-somewhere": self.value - upper.min(),
            "below-everywhere": self.value - upper.max(),
            "higher": lower[0] - upper[-1],
            "not-constant": lower.max() - upper.min(),
        }
        return bool(margins[self.kind] > 0)


@dataclass(frozen=True)
class Answer:
    # The L up to which the bands support the statement: infinite if all do, None if none does.
    lipschitz: float | None
    text: str


def ask(catalog: LipschitzCatalog, statement: Statement | None = None) -> Answer:
    """Put `statement`, or else the catalog's own."""
    statement = statement or Statement.of(catalog)
    least, largest = _supporting_range(catalog, statement)
    said, unit = statement.quoted(catalog), catalog.unit
    # Where support begins among values that the data reject, its start says nothing.
    start = f" from L = {least:.3g}{unit} on," if least and least > catalog.lower_bound else ""
    if largest is None:
        text = f"No band that these data allow supports {said}. That does not make it false."
    elif largest == inf:
        text = f"The band supports {said}{start} however large L is: single points show it."
    elif largest < catalog.lower_bound:
        text = (
            f"The band supports {said}{start} only up to L = {largest:.3g}{unit}, and the data "
            f"reject every L below {catalog.lower_bound:.3g}: the claim has no footing."
        )
    else:
        text = (
            f"The band supports {said}{start} up to L = {largest:.3g}{unit}. The claim rests on "
            "your reasons for thinking f no steeper than that: the data cannot supply them."
        )
    return Answer(largest, text)


def answer_text(catalog: Catalog) -> str:
    """The answer to the catalog's statement; empty if there is none to give."""
    if isinstance(catalog, LipschitzCatalog) and catalog.statement != "none":
        return ask(catalog).text
    return ""


def _supporting_range(
    catalog: LipschitzCatalog, statement: Statement
) -> tuple[float | None, float | None]:
    """The first unbroken run of L whose bands support the statement.

    Its start is None where every smaller L is refuted, and its end where there is no such run.
    The bands are not nested, so one that supports it says nothing of the next.
    """

    def verdict(lipschitz: float) -> bool | None:
        """None if the data refute this L."""
        envelope = catalog.bands.fit(lipschitz).envelope
        return None if envelope.empty else statement.follows_from(envelope)

    def last_before_failure(low: float, high: float) -> float | None:
        while high > 1.001 * low:
            middle = low * (high / low) ** 0.5
            low, high = (low, middle) if verdict(middle) is False else (middle, high)
        # L is rounded down to the digits that are shown, so that the shown L supports it too.
        digits = 2 - floor(log10(low))
        shown = round(floor(low * 10.0**digits) / 10.0**digits, digits)
        return shown if verdict(shown) else None

    scan = [float(f"{value:.3g}") for value in catalog.bands.faintest_slope * _SCAN]
    start, previous, failed = None, None, False
    # A monotone band may be refuted however large L is, so a run can end without a failure.
    supporting = None
    for value in sorted({*scan, *catalog.values}):
        found = verdict(value)
        if found is False and previous and (end := last_before_failure(previous, value)):
            return start or (end if failed else None), end
        if found is False:
            start, previous, failed, supporting = None, None, True, None
        else:
            start, previous = start or (value if failed and found else None), value
            supporting = value if found else supporting
    return start, inf if found else supporting
