"""The catalogs over shapes, Besov radii and cosine terms."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from bandviz.catalogs.base import Entry, Example, descending, term_ladder
from bandviz.catalogs.claims import NO_SUPPORT, Answer, BandCatalog, Statement
from bandviz.model.experiment import Experiment
from bandviz.sets.assuming.besov import MAX_RADIUS, Besov
from bandviz.sets.assuming.cosine import lack_of_fit
from bandviz.sets.assuming.multiscale import Region, confidence_region, fewest_extremes
from bandviz.sets.assuming.shapes import MAX_EXTREMES, ShapeBand, count_extremes, extremes_facts
from bandviz.sets.results import Band


class SettingCatalog(BandCatalog):
    """One set type, with one of its settings swept."""

    def entry(self, value: float) -> Entry:
        band = self.band_at(value)
        size = None if band.refuted else band.size
        supports = self.band_supports(band, self.statement) if self.statement else None
        return Entry(
            value, self.label_of(value), band, size, self.rejection(value), supports=supports
        )


class ShapeCatalog(SettingCatalog):
    """Its entries share one confidence region."""

    logarithmic = False
    whole = True

    @cached_property
    def region(self) -> Region:
        return confidence_region(self.sample, self.level)

    def shape_at(self, value: float) -> ShapeBand:
        method = self.method_at(value)
        assert isinstance(method, ShapeBand)
        return method

    def band_at(self, value: float) -> Band:
        method = self.shape_at(value)
        return method.for_subjects(method.band(self.sample, self.region), self.sample)

    def fitting_values(self) -> tuple[float, ...]:
        """These hold every band that there is, so a claim adds none."""
        return self.usual_values()


class ExtremesCatalog(ShapeCatalog):
    name = set_name = swept = "extremes"
    label = "Number of extremes k"
    symbol = "k"
    axis = "assumed extremes k"
    example = Example("peaks", n=500, sigma=0.3)

    @cached_property
    def lower_bound(self) -> int:
        return fewest_extremes(self.region, MAX_EXTREMES)

    def own_value(self, experiment: Experiment) -> float | None:
        curve = experiment.curve
        return None if curve is None else count_extremes(curve[experiment.design_index])

    def band_at(self, value: float) -> Band:
        """Only three values of k need a search: smaller ones are refuted, and larger ones alike."""
        if value < self.lower_bound:
            band = self.shape_at(value).empty_band(self.sample, self.region)
        else:
            band = self._widest if value >= self.lower_bound + 2 else super().band_at(value)
        return replace(band, facts=extremes_facts(self.lower_bound))

    @cached_property
    def _widest(self) -> Band:
        """Two spare extremes make room for a spike at any point, and more add nothing."""
        return super().band_at(self.lower_bound + 2)

    def usual_values(self) -> tuple[float, ...]:
        top = min(self.lower_bound + 3, MAX_EXTREMES)
        return tuple(range(top, max(top - 7, -1), -1))


class MirrorCatalog(ShapeCatalog):
    """A shape (0) and its mirror image (1)."""

    swept = "mirror"
    symbol = axis = "shape"
    shapes: ClassVar[tuple[str, str]]

    entries: str = ""

    def usual_values(self) -> tuple[float, ...]:
        return 0, 1

    def answer(self, statement: Statement) -> Answer:
        """Neither shape is the weaker, so there is no largest value."""
        shapes = [shape for i, shape in enumerate(self.shapes) if self.supports(i, statement)]
        said = self.quoted(statement)
        if not shapes:
            return Answer(None, NO_SUPPORT.format(said))
        return Answer(None, f"The band supports {said} if f is {' or '.join(shapes)}.")

    def label_of(self, value: float) -> str:
        return self.shapes[int(value)]


class MonotoneCatalog(MirrorCatalog):
    name = set_name = "monotone"
    label = "Monotone"
    shapes = ("rising", "falling")
    example = Example("sigmoid", n=500, sigma=0.3)


class ConvexCatalog(MirrorCatalog):
    name = set_name = "convex"
    label = "Convex or concave"
    shapes = ("convex", "concave")
    example = Example("parabola", n=250, sigma=0.3)


class BesovCatalog(SettingCatalog):
    name = set_name = swept = "besov"
    label = "Besov radius C"
    symbol = "C"
    axis = "assumed radius C"
    example = Example("f1", n=1024, sigma=0.3)

    @property
    def _besov(self) -> Besov:
        assert isinstance(self.setup.method, Besov)
        return self.setup.method

    @cached_property
    def lower_bound(self) -> float:
        return self._besov.lower_bound(self.sample)

    def own_value(self, experiment: Experiment) -> float | None:
        curve = experiment.curve
        return None if curve is None else self._besov.least_radius(curve[experiment.design_index])

    def usual_values(self) -> tuple[float, ...]:
        resolution = 3 * float(np.mean(self.sample.sigma)) / np.sqrt(self.sample.n)
        return descending(16 * max(self.lower_bound, resolution), 11, tenths=2)

    def scanned_values(self) -> tuple[float, ...]:
        usual = self.usual_values()
        larger = [value for value in descending(1e6 * usual[0], 15, tenths=4) if value < MAX_RADIUS]
        return (*usual, *larger, MAX_RADIUS)

    def rejection(self, value: float) -> str | None:
        reason = f"A separate test rules out C below {self.lower_bound:.3g}."
        return reason if value < self.lower_bound else None


class CosineCatalog(SettingCatalog):
    name = set_name = "cosine"
    swept = "terms"
    label = "Cosine terms J"
    symbol = "J"
    axis = "assumed terms J"
    whole = True
    example = Example("f1", n=100, sigma=0.3)

    def scanned_values(self) -> list[int]:
        return term_ladder(self.sample.n)

    def values_around(self, end: float, usual: tuple[float, ...]) -> tuple[float, ...]:
        beyond = [terms for terms in term_ladder(self.sample.n) if terms > end][-2:]
        return tuple(sorted({*usual, end, *beyond}, reverse=True))

    def usual_values(self) -> tuple[float, ...]:
        ladder = term_ladder(self.sample.n)
        fewest = next(terms for terms in reversed(ladder) if not self.rejection(terms))
        return tuple(terms for terms in ladder if terms <= max(128, 8 * fewest))[:14]

    def rejection(self, value: float) -> str | None:
        reason = lack_of_fit(self.sample, int(value), self.level)
        return reason and f"{reason}."
