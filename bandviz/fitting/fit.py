"""A set together with the data and the settings that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array
from bandviz.errors import InputError, MissingPartError
from bandviz.fitting.answers import Answers, AnswerTable, Change, answer_sentence, in_own_x
from bandviz.fitting.figures import set_figure, shows_answers, with_pinned
from bandviz.fitting.slope import SlopeBand, SlopeFit
from bandviz.model.columns import as_column
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look
from bandviz.probes.linear import Span
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns
from bandviz.scene import Scene
from bandviz.scene.pin import Pinned, pin_label
from bandviz.scene.setup import DECORATIONS, Setup
from bandviz.scene.sources import OwnData, noise_text
from bandviz.sets.base import Claim, Guarantee
from bandviz.sets.results import Ball, Band
from bandviz.wording import percent

_SUPPORT = {
    Guarantee.FINITE_SAMPLE: "whose coverage is guaranteed under its assumptions",
    Guarantee.APPROXIMATE: "whose coverage holds approximately under its assumptions",
    Guarantee.ASYMPTOTIC: "whose coverage holds in large samples under its assumptions",
    Guarantee.POSTERIOR_MASS: "whose level is a posterior probability and not a coverage",
    Guarantee.SIMULATED: "which aims to cover the curve at all observed x at once, as checked by "
    "simulation",
    Guarantee.NONE: "which promises no coverage of the whole curve",
}

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """A band or a ball. On your own data, its arrays have one entry for each distinct x."""

    region: Band | Ball
    # The band that `pin` describes, on the same data.
    pinned: "Fit | None" = None

    @classmethod
    def of(cls, scene: Scene, setup: Setup) -> "Fit":
        return cls(scene, setup, setup.method.set_for(setup.sample()))

    def with_pinned(self) -> "Fit":
        """With the band that the scene's `pin` describes, if there is one."""
        if not (setup := self.scene.pinned(self.setup)):
            return self
        return replace(self, pinned=_PinnedFit(self.scene, setup, setup.as_shown()[1]))

    def acting(self) -> set[str]:
        of_a_band = isinstance(self.region, Band) and not self.observations
        view = {"less_truth"} if of_a_band and self.scene.reveal else set()
        return self.setup.keys() | {"pin", "reveal", "show_answers"} | view

    @property
    def x(self) -> Array:
        """Ascending; dates are days since 1970."""
        return self.sample.axes.own(self._reported)

    @property
    def centre(self) -> Array:
        return self._report(self.region.centre)

    @property
    def lower(self) -> Array:
        return self._edge(self.band.lower)

    @property
    def upper(self) -> Array:
        return self._edge(self.band.upper)

    @property
    def radius(self) -> float:
        return self.ball.radius

    @property
    def c(self) -> float | None:
        """The prior's scale, for the sets that have one."""
        return self.region.c

    @property
    def correlation(self) -> float:
        """The correlation of neighbours' noise that the set allows for."""
        return self.sample.correlation

    @property
    def refuted(self) -> str | None:
        """Why the data refute the band's assumption, if they do. Its edges are then NaN."""
        return self.region.refuted if isinstance(self.region, Band) else None

    @property
    def rows_used(self) -> int:
        return self.observations.rows_used if self.observations else self.sample.n

    @property
    def rows_dropped(self) -> int:
        return self.observations.rows_dropped if self.observations else 0

    @property
    def band(self) -> Band:
        if not isinstance(self.region, Band):
            raise MissingPartError(
                f"{self.setup.method.name} is a ball: it has a radius, and no edges."
            )
        return self.region

    @property
    def ball(self) -> Ball:
        if not isinstance(self.region, Ball):
            raise MissingPartError(
                f"{self.setup.method.name} is a band; fit a ball, such as set='pivot-ball'."
            )
        return self.region

    @cached_property
    def answers(self) -> AnswerTable:
        """`rises`, `falls`, `peak` and `trough` as a table, and as a sentence."""
        found, sample = self._found, self.sample
        stretches = {"": in_own_x(found.by_kind(), sample.axes) if found else {}}
        sentence = answer_sentence(found, self.setup, sample)
        draw = partial(set_figure, sample, self.band, self.scene.replace(show_answers=True))
        return AnswerTable(self.scene, self.setup, stretches, sentence, draw, self)

    @cached_property
    def slope(self) -> SlopeFit:
        """A band for f′ at this fit's level. It always comes from the smooth local band."""
        band = SlopeBand(self.setup)
        return SlopeFit(self.scene, band.setup, band, self)

    @property
    def lead(self) -> Change | None:
        """The largest rise or fall that the band shows: its two places, and limits for its size."""
        found = self._found
        return found.lead.in_own_x(self.sample.axes) if found and found.lead else None

    @property
    def method_text(self) -> str:
        """Two sentences for a paper's methods: the set, and the noise that it allows for."""
        return method_text([self])

    @property
    def rises(self) -> list[Span]:
        """Stretches at whose end the curve is higher than at their start, if the band covers."""
        return self._stretches("rises")

    @property
    def falls(self) -> list[Span]:
        return self._stretches("falls")

    @property
    def peak(self) -> Span | None:
        """Where the curve's highest point can be; None if the band is refuted."""
        return next(iter(self._stretches("peak")), None)

    @property
    def trough(self) -> Span | None:
        return next(iter(self._stretches("trough")), None)

    def at(self, x: ArrayLike) -> "pd.DataFrame":
        """The band at these x, as a table of `x`, `centre`, `lower` and `upper`.

        A band that exists only at the data's own x has NaN between them.
        """
        band, axes, wanted = self.band, self.sample.axes, as_column(np.atleast_1d(x), "x", True)
        if wanted.dates != axes.dates:
            raise InputError(f"x must hold {'dates' if axes.dates else 'numbers'}, as the data do.")
        held = np.array([axes.held(value) for value in wanted.values])
        if not ((band.x[0] <= held) & (held <= band.x[-1])).all():
            start, end = map(axes.x_text, band.x[[0, -1]])
            raise InputError(f"x must lie within the band, which runs from {start} to {end}.")
        exists = np.isin(held, band.x) | self._runs_between_points
        curves = {
            name: np.where(exists, np.interp(held, band.x, getattr(band, name)), np.nan)
            for name in ("centre", "lower", "upper")
        }
        if self.refuted:
            curves["lower"][:] = curves["upper"][:] = np.nan
        return self._frame({"x": wanted.values} | curves)

    def columns(self) -> Columns:
        columns = {"x": self.x, "centre": self.centre}
        if isinstance(self.region, Ball):
            columns["radius"] = np.full(len(self.x), self.radius)
        else:
            columns |= {"lower": self.lower, "upper": self.upper}
        return columns | (self.pinned._columns_at(self.x) if self.pinned else {})

    def _columns_at(self, x: Array) -> Columns:
        """Its columns under another set's `x`, which are NaN where it has no value."""
        places = np.searchsorted(self.x, x).clip(max=len(self.x) - 1)
        return {
            f"pinned_{name}": np.where(self.x[places] == x, getattr(self, name)[places], np.nan)
            for name in ("centre", "lower", "upper")
        }

    def summary(self) -> str:
        size = "radius" if isinstance(self.region, Ball) else "mean half-width"
        facts = [f"refuted: {self.refuted}" if self.refuted else f"{size} {self.region.size:.4g}"]
        facts += [] if self.c is None else [f"c = {self.c:.4g}"]
        facts += [f"{label} {value}" for label, value in self.region.facts.items()]
        rows = f"{self.rows_used:,} points"
        if self.observations:
            axes = self.sample.axes
            rows = (
                f"{axes.y!r} against {'log ' * axes.log}{axes.x!r}, {self.rows_used:,} rows used "
                f"({len(self.observations.distinct_x):,} distinct x), {self.rows_dropped:,} dropped"
            )
        facts.append(f"guarantee: {self.claim.guarantee}")
        lines = [f"{self.setup.method.name} on {rows}", "; ".join(facts), self.claim.text]
        lines += self.setup.source.remarks()
        if isinstance(self.region, Band) and shows_answers(self.scene, self.sample):
            lines.append(self.answers.sentence)
        if self.pinned:
            lines.append(f"Pinned: {self.pinned.summary()}")
        return "\n".join(lines)

    def facts(self) -> list[str]:
        """Short facts to stand beside its picture."""
        region, facts = self.region, []
        if self.sample.truth is not None:
            verdict = ": covered" if region.covers(self.sample) else ": missed"
            if isinstance(region, Band) and region.covers(self.sample):
                verdict += " where it is judged" * bool(region.uncounted_excess(self.sample).any())
            facts.append(f"Replicate {self.scene.replicate:,}{verdict * self.scene.reveal}")
        if isinstance(region, Ball):
            facts.append(f"radius {region.size:.3g}")
        elif not region.refuted:
            facts.append(f"mean half-width {region.size:.3g}")
            if region.critical_value is not None:
                facts.append(f"critical value {region.critical_value:.3g}")
        facts += [f"{label} {value}" for label, value in region.facts.items()]
        return [*facts, f"guarantee: {self.claim.guarantee}"]

    def estimates(self) -> dict[str, float]:
        """The numbers that stand for settings left to the data, such as ĉ, by key."""
        found = {"assume_correlation": self.correlation} | ({"c": self.c} if self.c else {})
        return found | dict(self.region.estimates)

    def finding(self) -> str:
        """What this sample shows, in plain words; empty where the truth is unknown or hidden."""
        sample, region = self.sample, self.region
        if sample.truth is None or not self.scene.reveal:
            return ""
        if isinstance(region, Ball):
            side = "inside" if region.covers(sample) else "outside"
            return f"Here the truth lies {side} the ball."
        if region.refuted:
            return "These data refute the assumption, so there is no band."
        excess = region.excess(sample)
        if not region.covers(sample):
            worst = region.x[np.where(region.judged, excess, -np.inf).argmax()]
            return f"Here the truth escapes the band, furthest at x = {sample.x_text(worst)}."
        where = "at every design point" if region.judged.sum() <= sample.n else "all along"
        if region.claimed_from is not None:
            where = "outside the grey region"
        if (beyond := region.uncounted_excess(sample)).any():
            place = sample.x_text(sample.grid[beyond.argmax()])
            return f"Here the band holds the truth {where}, but not at x = {place} (not counted)."
        return f"Here the band holds the truth {where}."

    def origin(self) -> Origin:
        method, keys = self.setup.method, self.acting()
        call = "fit" if self.observations else "simulate"
        title = f"{method.label} · guarantee: {self.claim.guarantee}"
        code = f"bandviz.{call}({{data}}{{settings}})"
        remarks = [f"pinned: {pin_label(self.scene.pin)}"] if self.pinned else []
        return Origin(
            self.scene, self.setup, title, method.name, keys, code, {"set"}, remarks=remarks
        )

    @property
    def _runs_between_points(self) -> bool:
        return len(self.band.x) > self.sample.n

    def _stretches(self, kind: str) -> list[Span]:
        return self.answers.stretches[""].get(kind, [])

    def _draw(self, look: Look) -> Figure:
        figure = set_figure(self.sample, self.region, self.scene, look)
        if not self.pinned:
            return figure
        return with_pinned(figure, self.pinned.sample, self.pinned.band, self.scene, look)

    def _plot(self, ax: Any, line: dict[str, Any]) -> None:
        self._plot_band(ax, line)

    def _edge(self, values: Array) -> Array:
        return np.full(len(self.x), np.nan) if self.refuted else self._report(values)

    @cached_property
    def _found(self) -> Answers | None:
        return Answers.of(self.band)

    @cached_property
    def _reported(self) -> Array:
        """A band is given at each x of a burst, though it was fitted to the burst's mean."""
        rows = self.observations
        if rows and rows.bursts and isinstance(self.region, Band):
            return rows.distinct_x
        return self.sample.x if rows else self.region.x

    def _report(self, values: Array) -> Array:
        return np.asarray(np.interp(self._reported, self.region.x, values))


def method_text(fits: Sequence[Fit]) -> str:
    """For one fit, or those of all groups."""
    first = fits[0]
    method, axes, settings = first.setup.method, first.sample.axes, first.origin().settings
    keys = [key for key in settings if key in method.keys() - DECORATIONS - {"level"}]
    if isinstance(settings.get("prior_order"), str):
        # While the data choose the order, c is fixed.
        settings = settings | {"c": " and ".join(f"{fit.c:.4g}" for fit in fits)}
    stated = ", ".join([f"set={method.name}", *(f"{key}={settings[key]}" for key in keys)])
    level = f"{percent(settings['level'])} " if "level" in settings else ""
    groups = f" in each of {len(fits)} groups" if len(fits) > 1 else ""
    sources = [fit.setup.source for fit in fits if isinstance(fit.setup.source, OwnData)]
    noise = noise_text(sources, method) if sources else f"taken as {first.sample.noise_words}"
    return (
        f"We estimated {axes.y} as a function of {'log ' * axes.log}{axes.x}{groups}, from "
        f"{sum(fit.rows_used for fit in fits):,} observations, with a {level}{method.shape} of "
        f"bandviz {version('bandviz')} ({stated}), {_SUPPORT[first.claim.guarantee]}. "
        f"The noise was {noise}."
    )


@dataclass(frozen=True, eq=False, repr=False)
class _PinnedFit(Fit):
    """Its sample and its band are in the unit of x of the set beside it."""

    setup: Pinned

    @cached_property
    def sample(self) -> Sample:
        return self.setup.as_shown()[0]

    @property
    def claim(self) -> Claim:
        return self.setup.method.claim(self.setup.sample())
