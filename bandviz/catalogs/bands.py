"""The catalogs over shapes, Besov radii and cosine terms."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from bandviz.catalogs.base import Catalog, Entry, Example, descending, term_ladder
from bandviz.model.experiment import Experiment
from bandviz.sets.assuming.besov import Besov
from bandviz.sets.assuming.cosine import lack_of_fit
from bandviz.sets.assuming.multiscale import confidence_region, fewest_extremes
from bandviz.sets.assuming.shapes import MAX_EXTREMES, count_extremes


class SettingCatalog(Catalog):
    """One set type, with one of its settings swept."""

    def rejection(self, value: float) -> str | None:
        return None

    def entry(self, value: float) -> Entry:
        band = self.method_at(value).build_band(self.sample)
        size = None if band.refuted else band.size
        return Entry(value, self.label_of(value), band, size, self.rejection(value))


class ExtremesCatalog(SettingCatalog):
    name = set_name = swept = "extremes"
    label = "Number of extremes k"
    symbol = "k"
    axis = "assumed extremes k"
    logarithmic = False
    example = Example("peaks", n=500, sigma=0.3)

    @cached_property
    def lower_bound(self) -> int:
        return fewest_extremes(confidence_region(self.sample, self.level), MAX_EXTREMES)

    def own_value(self, experiment: Experiment) -> float | None:
        curve = experiment.curve
        return None if curve is None else count_extremes(curve[experiment.design_index])

    def fitting_values(self) -> tuple[float, ...]:
        # Two spare extremes allow a spike anywhere, so the bands stop changing there.
        top = min(self.lower_bound + 3, MAX_EXTREMES)
        return tuple(range(top, max(top - 7, -1), -1))


class MirrorCatalog(SettingCatalog):
    """A shape (0) and its mirror image (1)."""

    swept = "mirror"
    symbol = axis = "shape"
    logarithmic = False
    shapes: ClassVar[tuple[str, str]]

    entries: str = ""

    def fitting_values(self) -> tuple[float, ...]:
        return 0, 1

    def label_of(self, value: float) -> str:
        return self.shapes[int(value)]


class MonotoneCatalog(MirrorCatalog):
    name = set_name = "monotone"
    label = "Rising or falling"
    shapes = ("rising", "falling")
    example = Example("sigmoid", n=500, sigma=0.3)


class ConvexCatalog(MirrorCatalog):
    name = set_name = "convex"
    label = "Convex or concave"
    shapes = ("convex", "concave")
    example = Example("parabola", n=250, sigma=0.3)


class BesovCatalog(SettingCatalog):
    name = set_name = swept = "besov"
    label = "Wavelet (Besov) radius C"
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

    def fitting_values(self) -> tuple[float, ...]:
        resolution = 3 * float(np.mean(self.sample.sigma)) / np.sqrt(self.sample.n)
        return descending(16 * max(self.lower_bound, resolution), 11, tenths=2)

    def rejection(self, value: float) -> str | None:
        reason = f"A separate test rules out C below {self.lower_bound:.3g}."
        return reason if value < self.lower_bound else None


class CosineCatalog(SettingCatalog):
    name = set_name = "cosine"
    swept = "terms"
    label = "Cosine terms J"
    symbol = "J"
    axis = "assumed terms J"
    example = Example("f1", n=100, sigma=0.3)

    def fitting_values(self) -> tuple[float, ...]:
        ladder = term_ladder(self.sample.n)
        fewest = next(terms for terms in reversed(ladder) if not self.rejection(terms))
        return tuple(terms for terms in ladder if terms <= max(128, 8 * fewest))[:14]

    def rejection(self, value: float) -> str | None:
        reason = lack_of_fit(self.sample, int(value), self.level)
        return reason and f"{reason}."
