"""A `Fit` of a user's own posterior draws. It has no data, and no truth."""

from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.fitting.answers import AnswerTable, add_answers
from bandviz.fitting.figures import band_figure
from bandviz.fitting.fit import Fit
from bandviz.fitting.slope import SlopeBand, SlopeFit
from bandviz.model.axes import Axes
from bandviz.model.columns import as_column
from bandviz.model.designs import Observed
from bandviz.model.observations import Observations
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look
from bandviz.results.origin import Origin
from bandviz.scene import Scene
from bandviz.scene.setup import Setup
from bandviz.scene.sources import Source
from bandviz.sets.base import Claim, Guarantee, Method
from bandviz.sets.credible.draws import POINTWISE, FromDraws, as_draws, band_from_draws
from bandviz.wording import percent, rate_text

_CURVES_SHOWN = 8


class _Given(Source):
    given: Sample

    def check(self, method: Method) -> None:
        """The band itself refuses too few draws."""

    def sample(self, method: Method) -> Sample:
        return self.given


class _SlopeOfDraws(SlopeBand):
    def __init__(self, setup: Setup) -> None:
        assert isinstance(setup.method, FromDraws)
        self.setup, self.sample, self.level = setup, setup.sample(), setup.method.level
        x = self.sample.x
        band = band_from_draws(x, np.gradient(setup.method.curves, x, axis=1), self.level)
        self.centre, self.lower, self.upper = band.centre, band.lower, band.upper

    @property
    def claim(self) -> Claim:
        text = (
            f"The band holds {percent(self.level)} of your posterior's slopes, as differences "
            "between neighbouring x, at all of those at once."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, self.level)


@dataclass(frozen=True, eq=False, repr=False)
class DrawsFit(Fit):
    """Its centre is the draws' median."""

    @classmethod
    def of_draws(cls, x: ArrayLike, given: Any, scene: Scene) -> Self:
        column = as_column(x, "x", dates=True)
        if not np.isfinite(column.values).all():
            raise InputError("x must have no missing or infinite value.")
        points, first, place = np.unique(column.values, return_index=True, return_inverse=True)
        if len(points) < 2:
            raise InputError("A band needs at least 2 different x.")
        draws = as_draws(given, len(column.values))
        curves = draws[:, first]
        if len(points) < len(place) and np.abs(draws - curves[:, place]).max() > 1e-6 * np.ptp(
            draws
        ):
            raise InputError(
                "A draw has different values at the same x, so it is no curve. Pass the draws of "
                "the mean curve, not those of new observations."
            )
        axes = Axes(column.name, str(getattr(given, "name", None) or "y"), column.dates)
        centre, spread = np.median(curves, axis=0), curves.std(axis=0)
        source = _Given(given=Sample(points, centre, spread, points, Observed(), axes=axes))
        setup = Setup(method=FromDraws(level=scene.level, curves=curves), source=source)
        return cls(scene, setup, setup.method.build(source.given))

    @cached_property
    def observations(self) -> Observations:
        """The centre stands in for the rows, to carry the axes' names and dates."""
        return Observations(self.sample.x, self.sample.y, None, self.sample.axes, 0)

    @cached_property
    def pointwise_share(self) -> float:
        """The share of the draws that lie wholly within the usual pointwise ribbon."""
        ribbon, curves = self.band.outlines[POINTWISE], self._method.curves
        return float(((ribbon.lower <= curves) & (curves <= ribbon.upper)).all(axis=1).mean())

    @cached_property
    def answers(self) -> AnswerTable:
        return replace(super().answers, picture=self._draw)

    @cached_property
    def slope(self) -> SlopeFit:
        """A band for f′, from the draws' differences."""
        return SlopeFit(self.scene, self.setup, _SlopeOfDraws(self.setup), self)

    @property
    def method_text(self) -> str:
        axes = self.sample.axes
        return (
            f"From {len(self._method.curves):,} posterior draws of {axes.y} as a function of "
            f"{axes.x}, we formed a {percent(self._method.level)} simultaneous credible band with "
            f"bandviz {version('bandviz')}. It stretches the pointwise intervals about the median "
            "until they hold that share of held-out whole curves."
        )

    def acting(self) -> set[str]:
        return {"level"}

    def summary(self) -> str:
        lines = [
            f"{self._method.name} on {len(self._method.curves):,} draws at {self.sample.n:,} x",
            f"mean half-width {self.band.size:.4g}; guarantee: {self.claim.guarantee}",
            self.claim.text,
            f"The pointwise {percent(self._method.level)} ribbon holds "
            f"{rate_text(self.pointwise_share)} of the whole curves.",
            self.answers.sentence,
        ]
        return "\n".join(lines)

    def origin(self) -> Origin:
        remarks = [f"{len(self._method.curves):,} draws"]
        call = "bandviz.from_draws(x, draws, {settings})"
        return replace(super().origin(), call=call, remarks=remarks)

    @property
    def _method(self) -> FromDraws:
        assert isinstance(self.setup.method, FromDraws)
        return self.setup.method

    @property
    def _runs_between_points(self) -> bool:
        """Joined by straight lines, the edges hold the draws that are so joined."""
        return True

    @cached_property
    def _reported(self) -> Array:
        return self.sample.x

    def _draw(self, look: Look) -> Figure:
        band, low, high = self.band, self.lower.min(), self.upper.max()
        pad = 0.05 * (high - low) or 1.0
        name = f"{POINTWISE}: holds {self.pointwise_share:.0%} of curves"
        band = replace(band, outlines={name: band.outlines[POINTWISE]})
        scene = self.scene.replace(draws=_CURVES_SHOWN)
        figure = band_figure(self.sample, band, scene, look, (low - pad, high + pad))
        # The first trace is the data's.
        del figure["data"][0]
        add_answers(figure, self.sample, band, look, reveal=False)
        return figure

    def _plot(self, ax: Any, line: dict[str, Any]) -> None:
        self._plot_band(ax, line, self.sample.axes.y)
