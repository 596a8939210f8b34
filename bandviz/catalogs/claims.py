"""Ask a catalog of bands: up to which value of the assumption does a claim about f hold?"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import floor, inf, log10
from typing import ClassVar

import numpy as np

from bandviz.arrays import Array
from bandviz.catalogs.base import Catalog, Places
from bandviz.errors import InputError
from bandviz.model.parameters import ANY_UNITS
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice, Number, acts_if

NO_SUPPORT = "No band that these data allow supports {}. That does not make it false."


@dataclass(frozen=True)
class Statement:
    """`kind` is a value of the setting `claim`. For "higher", f(start) > f(end)."""

    kind: str
    start: float
    end: float
    value: float = 0.0

    @property
    def compares(self) -> bool:
        """Whether it sets f against itself, and not against `value`."""
        return self.kind in ("higher", "not-constant")

    def words(self, start: str, end: str) -> str:
        if self.kind == "higher":
            return f"f is higher at {start} than at {end}"
        if self.kind == "not-constant":
            return f"f is not constant from {start} to {end}"
        side, where = self.kind.split("-")
        return f"f is {side} {self.value:.10g} {where} from {start} to {end}"

    def points_among(self, x: Array) -> Array:
        """Its start, those of `x` that lie in its range, and its end."""
        return np.concatenate([[self.start], x[(self.start < x) & (x < self.end)], [self.end]])

    def follows_from(self, lower: Array, upper: Array) -> bool:
        """Whether all curves between these edges, given at `points_among`, make it true."""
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
    # The value up to which bands support the claim: infinite if all do, None if none does.
    largest: float | None
    text: str


class BandCatalog(Catalog, Places):
    """A catalog of bands, each of which supports a claim or cannot tell."""

    # Whether its values are whole numbers.
    whole: ClassVar[bool] = False

    claim_kind: str = Choice(
        "Claim: f is…",
        "A statement about f. A band supports it if every curve inside makes it true.",
        {
            "none": "No claim",
            "above-somewhere": "Somewhere above a value",
            "above-everywhere": "Everywhere above a value",
            "below-somewhere": "Somewhere below a value",
            "below-everywhere": "Everywhere below a value",
            "higher": "Higher here than there",
            "not-constant": "Not constant",
        },
        display_only=True,
        key="claim",
    ).default("none")
    threshold: float = acts_if(
        lambda catalog: "where" in catalog.claim_kind,
        Number(
            "Value",
            "What f is compared with.",
            -ANY_UNITS,
            ANY_UNITS,
            slider=False,
            display_only=True,
            key="claim_value",
        ).default(0.0),
    )

    @property
    def asks_where(self) -> bool:
        return self.claim_kind != "none"

    @cached_property
    def statement(self) -> Statement | None:
        if self.claim_kind == "none":
            return None
        start, end = map(self.claimable, self.places(self.sample))
        if self.claim_kind != "higher":
            start, end = sorted((start, end))
        return Statement(self.claim_kind, start, end, self.threshold)

    def claimable(self, x: float) -> float:
        """The nearest place of which the bands speak: by default a design point."""
        return float(self.sample.x[np.abs(self.sample.x - x).argmin()])

    def place_text(self, x: float) -> str:
        return self.sample.point_text(x)

    def quoted(self, statement: Statement) -> str:
        words = statement.words(self.place_text(statement.start), self.place_text(statement.end))
        return f"“{words}”" + " at the observed x" * statement.kind.endswith("everywhere")

    def band_at(self, value: float) -> Band:
        return self.method_at(value).build_band(self.sample)

    def supports(self, value: float, statement: Statement) -> bool | None:
        """None if the data refute this value."""
        return self.band_supports(self.band_at(value), statement)

    def band_supports(self, band: Band, statement: Statement) -> bool | None:
        if band.refuted:
            return None
        band = band.shape if band.shape and statement.compares else band
        index = np.searchsorted(band.x, statement.points_among(self.sample.x))
        return statement.follows_from(band.lower[index], band.upper[index])

    def usual_values(self) -> tuple[float, ...]:
        """The entries where no claim is made."""
        raise NotImplementedError

    def scanned_values(self) -> Iterable[float]:
        """Where support is looked for. The last stands for every larger value."""
        return self.usual_values()

    def fitting_values(self) -> tuple[float, ...]:
        """With a claim, they reach beyond the value at which its support ends."""
        usual = self.usual_values()
        end = ask(self).largest if self.statement else None
        if end is None or end == inf or usual[-1] <= end < usual[0]:
            return usual
        return self.values_around(end, usual)

    def values_around(self, end: float, usual: tuple[float, ...]) -> tuple[float, ...]:
        """As many as `usual` and over their range, stretched so that `end` is well inside."""
        spread = np.geomspace(max(usual[0], 2.5 * end), min(usual[-1], end / 1.5), len(usual))
        values = [float(f"{value:.2g}") for value in spread]
        nearest = int(np.abs(np.log(spread / end)).argmin())
        values[nearest] = end
        assert self.statement
        if nearest and self.supports(values[nearest - 1], self.statement):
            # Support can return at a larger value, so the entry just past its end must be shown.
            values[nearest - 1] = float(f"{end + 10 ** (floor(log10(end)) - 2):.3g}")
        return tuple(sorted(set(values), reverse=True))

    def answer(self, statement: Statement) -> Answer:
        least, largest = _supporting_range(self, statement)
        said = self.quoted(statement)
        if largest is None:
            return Answer(None, NO_SUPPORT.format(said))
        # Where support begins among values that the data reject, its start says nothing.
        start = f" from {self.label_of(least)} on," if least and not self.rejection(least) else ""
        opening = f"The band supports {said}{start}"
        if largest == inf:
            text = f"{opening} however large {self.symbol} is: single points show it."
        elif self.rejection(largest):
            text = (
                f"{opening} only up to {self.label_of(largest)}, which the data reject: the claim "
                "has no footing."
            )
        else:
            text = f"{opening} up to {self.label_of(largest)}."
        return Answer(largest, text)


# A page asks once for the entries, and again for each slice of frames and for the sentence.
@lru_cache(maxsize=2)
def ask(catalog: BandCatalog, statement: Statement | None = None) -> Answer:
    """Put `statement`, or else the catalog's own."""
    if not (statement := statement or catalog.statement):
        raise InputError("There is nothing to ask: choose a claim.")
    return catalog.answer(statement)


def answer_text(catalog: Catalog) -> str:
    """The answer to the catalog's claim; empty if there is none to give."""
    return ask(catalog).text if isinstance(catalog, BandCatalog) and catalog.statement else ""


def _supporting_range(
    catalog: BandCatalog, statement: Statement
) -> tuple[float | None, float | None]:
    """The first unbroken run of values whose bands support the statement.

    Its start is None where every smaller value is refuted, and its end where there is no such run.
    The bands are not nested, so one that supports it says nothing of the next.
    """

    def last_before_failure(low: float, high: float) -> float | None:
        while high > (low + 1 if catalog.whole else 1.001 * low):
            middle = (low + high) // 2 if catalog.whole else low * (high / low) ** 0.5
            fails = catalog.supports(middle, statement) is False
            low, high = (low, middle) if fails else (middle, high)
        if not catalog.whole:
            # Rounded down to the digits that are shown, so that the shown value supports it too.
            digits = 2 - floor(log10(low))
            low = round(floor(low * 10.0**digits) / 10.0**digits, digits)
        return low if catalog.supports(low, statement) else None

    start, previous, failed, found = None, None, False, None
    # A monotone band may be refuted however large L is, so a run can end without a failure.
    supporting = None
    for value in sorted({*catalog.scanned_values(), *catalog.stated_values}):
        found = catalog.supports(value, statement)
        if found is False and previous is not None:
            end = last_before_failure(previous, value)
            if end is not None:
                return start or (end if failed else None), end
        if found is False:
            start, previous, failed, supporting = None, None, True, None
        else:
            start, previous = start or (value if failed and found else None), value
            supporting = value if found else supporting
    return start, inf if found else supporting
