"""The Lipschitz catalog."""

from dataclasses import fields, replace
from functools import cached_property, lru_cache
from math import isfinite

import numpy as np

from bandviz.arrays import Array
from bandviz.catalogs.base import Entry, Example, descending, place_setting, read_place
from bandviz.catalogs.claims import BandCatalog, Statement
from bandviz.catalogs.slopes import Cone, SimulationWithTent, Tent
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import ANY_UNITS
from bandviz.model.sample import Sample
from bandviz.model.subjects import Part
from bandviz.scene.sources import Simulation
from bandviz.sets.assuming.lipschitz import (
    KnotFit,
    Lipschitz,
    LipschitzBands,
    Refutation,
    steepest_window,
    true_lipschitz,
)
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice, Number, acts_if

TALK_VALUES = (7.94, 6.31, 5.01, 3.98, 3.16, 2.51, 2, 1.58, 1.26, 1, 0.79, 0.63, 0.5, 0.4)
# In thousandths, from Genovese and Wasserman's talk. It gives no n or σ; these two come closest.
_TALK_WIDTHS = (140, 129, 118, 109, 100, 92, 84, 77, 71, 65, 60, 55, 51, 46)
TALK_WIDTHS = {value: width / 1000 for value, width in zip(TALK_VALUES, _TALK_WIDTHS, strict=True)}
_TALK_N, _TALK_SIGMA = 500, 0.1
# Multiples of the faintest slope that the data can show: a tenth of a decade apart, then "any L".
_SCAN = np.append(np.logspace(-1, 7, 81), 1e20)


class _KeptBands(LipschitzBands):
    """Keeps its fits, since every claim on one sample scans the same values of L."""

    def __init__(self, sample: Sample, level: float, trend: str) -> None:
        super().__init__(sample, level, trend)
        self.kept_fit = lru_cache(maxsize=160)(self.fit)

    @cached_property
    def steepest(self) -> tuple[float, Refutation]:
        return steepest_window(self.sample, self.level)


_bands_of = lru_cache(maxsize=1)(_KeptBands)


class LipschitzCatalog(BandCatalog):
    name = set_name = swept = "lipschitz"
    label = "Lipschitz constant L"
    symbol = "L"
    axis = "assumed slope L"
    example = Example("wave", n=_TALK_N, sigma=_TALK_SIGMA)

    mark: str = Choice(
        "Show what L means",
        "The cone holds the slopes that L allows. The tent is the tallest bump of slope L that the "
        "noise can hide: its height is the band's half-width.",
        {"cone": "Cone of slopes", "tent": "Hidden tent", "none": "Neither"},
        display_only=True,
    ).default("cone")
    mark_at: str = acts_if(
        lambda catalog: catalog.mark != "none" or catalog.tent,
        place_setting("At x", "Where the cone or the tent stands. Empty is the middle.").default(
            ""
        ),
    )
    tent: float = acts_if(
        lambda catalog: catalog.takes_tent,
        Number(
            "Add the tent of L =",
            "Adds to the truth the tallest tent that the noise can hide under this L. 0 adds none.",
            0,
            ANY_UNITS,
            slider=(0, 10),
        ).default(0.0),
    )

    @property
    def takes_tent(self) -> bool:
        return not self.setup.observations and self.setup.experiment().curve is not None

    def with_own_truth(self) -> "LipschitzCatalog":
        if not (self.tent and self.takes_tent):
            return self
        # The first replicate sets the height, so that a new sample leaves the truth as it is.
        first = replace(self, setup=self.setup.changed(replicate=0))
        tent = first.tent_at(self.tent)
        source = self.setup.source
        parts = {part.name: getattr(source, part.name) for part in fields(source)}
        return replace(
            self, setup=replace(self.setup, source=SimulationWithTent(**parts, added=tent))
        )

    @property
    def added_tent(self) -> Tent | None:
        source = self.setup.source
        return source.added if isinstance(source, SimulationWithTent) else None

    @property
    def unit(self) -> str:
        return self.sample.axes.per_unit()

    @cached_property
    def bands(self) -> _KeptBands:
        assert isinstance(self.setup.method, Lipschitz)
        return _bands_of(self.sample, self.level, self.setup.method.trend)

    def fit(self, value: float) -> KnotFit:
        return self.bands.kept_fit(value)

    @property
    def lower_bound(self) -> float:
        return self.bands.steepest[0]

    @property
    def _as_in_talk(self) -> bool:
        source = self.setup.source
        simulated = isinstance(source, Simulation) and (source.n, source.sigma)
        plain = self.bands.trend == "any" and not self.sample.correlation
        return plain and self.sample.balanced and simulated == (_TALK_N, _TALK_SIGMA)

    def own_value(self, experiment: Experiment) -> float | None:
        own = true_lipschitz(experiment)
        met = (
            isfinite(own) and self.setup.method.changed(lipschitz=own).assumptions(experiment).hold
        )
        return own if met else None

    def usual_values(self) -> tuple[float, ...]:
        if self._as_in_talk and self.lower_bound < TALK_VALUES[0] / 2:
            return TALK_VALUES
        # Even flat data cannot tell slopes below about this from 0.
        resolution = 20 * self.bands.faintest_slope
        return descending(8 * max(self.lower_bound, resolution), 14)

    def scanned_values(self) -> list[float]:
        """From the largest rejected L that is refuted too, which spares half of the fits."""
        scan = [float(f"{value:.3g}") for value in self.bands.faintest_slope * _SCAN]
        rejected = filter(self.rejection, reversed(scan))
        least = next((value for value in rejected if self.fit(value).envelope.empty), 0)
        return [value for value in (*scan, *self.usual_values()) if value >= least]

    def rejection(self, value: float) -> str | None:
        reason = f"A separate test rules out L below {self.lower_bound:.3g}{self.unit}."
        return reason if value < self.lower_bound else None

    def band_at(self, value: float) -> Band:
        band = self.bands.band(self.fit(value), self.lower_bound)
        return self.setup.method.for_subjects(band, self.sample)

    def half_width(self, value: float) -> float:
        """The median w, with what differences between subjects add."""
        fit = self.fit(value)
        return float(np.median(fit.width + self._subjects_margin("curve", fit.envelope.knots)))

    def entry(self, value: float) -> Entry:
        return Entry(
            value,
            self.label_of(value),
            self.band_at(value),
            self.half_width(value),
            self.rejection(value),
            TALK_WIDTHS.get(value) if self._as_in_talk and self.level == 0.95 else None,
            self.supports(value, self.statement) if self.statement else None,
        )

    def claimable(self, x: float) -> float:
        return x

    def place_text(self, x: float) -> str:
        return self.sample.axes.x_text(x)

    def quoted(self, statement: Statement) -> str:
        words = statement.words(self.place_text(statement.start), self.place_text(statement.end))
        return f"“{words}”" + (
            "" if self.bands.trend == "any" else f" (if f is {self.bands.trend})"
        )

    def supports(self, value: float, statement: Statement) -> bool | None:
        envelope = self.fit(value).envelope
        if envelope.empty:
            return None
        # The edges are straight between their corners.
        x = statement.points_among(envelope.corners())
        lower, upper = envelope.at(x)
        margin = self._subjects_margin("shape" if statement.compares else "curve", x)
        return statement.follows_from(lower - margin, upper + margin)

    def _subjects_margin(self, part: Part, x: Array) -> Array | float:
        subjects = self.sample.subjects
        return subjects.margin(part, x, self.level) if subjects else 0.0

    @cached_property
    def marked_x(self) -> float:
        return read_place("mark_at", self.mark_at, self.sample, self.sample.grid[[0, -1]].mean())

    def cone_at(self, value: float, on_truth: bool) -> Cone:
        """Through the truth, or else through the band's estimate."""
        fit, x = self.fit(value), np.array([self.marked_x])
        y = self.sample.truth_at(x) if on_truth else np.interp(x, fit.envelope.knots, fit.centre)
        return Cone(x.item(), y.item(), fit.envelope.limits.rise, fit.envelope.limits.fall)

    def tent_at(self, value: float) -> Tent:
        """At the nearest knot. A monotone band is that for L/2, and so is its tent."""
        fit = self.fit(value)
        knots = fit.envelope.knots
        nearest = np.abs(knots - self.marked_x).argmin()
        return Tent(
            float(knots[nearest]), float(fit.width[nearest]), fit.envelope.limits.half_range
        )

    def refutation_at(self, value: float) -> Refutation | None:
        """From the band's own intervals if they leave no curve; else from the separate test."""
        return self.fit(value).refutation() or (
            self.bands.steepest[1] if self.rejection(value) else None
        )
