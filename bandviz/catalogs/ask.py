"""Ask the Lipschitz catalog: up to which L does the band support a statement about f?"""

from dataclasses import dataclass
from math import floor, inf, log10

import numpy as np

from bandviz.catalogs.base import Catalog
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.catalogs.places import scene_places
from bandviz.errors import InputError
from bandviz.sampling.axes import Axes
from bandviz.sampling.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.bands.cones import Envelope

# Multiples of the faintest slope that the data can show: the scan's two ends, and "any L".
_SEARCH = (1e-3, 1e6, 1e20)
_COARSE_STEP = 10**0.25


@dataclass(frozen=True)
class Statement:
    """`kind` is a value of the setting `claim`. For "higher", f(start) > f(end)."""

    kind: str
    start: float
    end: float
    value: float = 0.0

    @classmethod
    def of(cls, scene: Scene, sample: Sample) -> "Statement":
        if scene.claim == "none":
            raise InputError("There is nothing to ask: choose a claim.")
        start, end = scene_places(scene, sample)
        if scene.claim != "higher":
            start, end = sorted((start, end))
        return cls(scene.claim, start, end, scene.claim_value)

    def words(self, axes: Axes) -> str:
        start, end = axes.x_text(self.start), axes.x_text(self.end)
        if self.kind == "higher":
            return f"f is higher at {start} than at {end}"
        if self.kind == "not-constant":
            return f"f is not constant from {start} to {end}"
        side, where = self.kind.split("-")
        return f"f is {side} {self.value:.10g} {where} from {start} to {end}"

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
    # The largest L whose band supports the statement: infinite if all do, None if none does.
    lipschitz: float | None
    text: str


def ask(catalog: LipschitzCatalog, statement: Statement | None = None) -> Answer:
    """Put `statement`, or else the scene's claim, to the catalog."""
    statement = statement or Statement.of(catalog.scene, catalog.sample)
    largest = _largest_supporting(catalog, statement)
    said = f"“{statement.words(catalog.sample.axes)}”"
    if largest is None:
        text = f"No band that these data allow supports {said}. That does not make it false."
    elif largest == inf:
        text = f"The band supports {said} however large L is: single observations show it."
    elif largest < catalog.lower_bound:
        text = (
            f"The band supports {said} only up to L = {largest:.3g}, and the data reject every L "
            f"below {catalog.lower_bound:.3g}: the claim has no footing."
        )
    else:
        text = (
            f"The band supports {said} up to L = {largest:.3g}. The claim rests on your reasons "
            "for thinking f no steeper than that: the data cannot supply them."
        )
    return Answer(largest, text)


def answer_text(catalog: Catalog) -> str:
    """The answer to the scene's claim; empty if there is none to give."""
    if isinstance(catalog, LipschitzCatalog) and catalog.scene.claim != "none":
        return ask(catalog).text
    return ""


def _largest_supporting(catalog: LipschitzCatalog, statement: Statement) -> float | None:
    def decided(lipschitz: float) -> bool:
        envelope = catalog.bands.fit(lipschitz).envelope
        return bool(envelope.empty) or statement.follows_from(envelope)

    # The bands are not nested, so come down from the top rather than bisect the whole range.
    least, low, high = (catalog.bands.faintest_slope * factor for factor in _SEARCH)
    if decided(high):
        return inf
    while not decided(low):
        if low < least:
            return None
        high, low = low, low / _COARSE_STEP
    while high > 1.001 * low:
        middle = low * (high / low) ** 0.5
        low, high = (middle, high) if decided(middle) else (low, middle)
    # Rounded down to the three digits that are shown, so that the shown L supports the claim.
    digits = 2 - floor(log10(low))
    low = round(floor(low * 10.0**digits) / 10.0**digits, digits)
    return None if catalog.bands.fit(low).envelope.empty else low
