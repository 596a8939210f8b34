"""Where a peak lies, from one confidence ball, as the assumption on f tightens."""

from functools import cached_property

import numpy as np

from bandviz.arrays import Mask
from bandviz.catalogs.base import Catalog, Entry, Example, Places, descending, term_ladder
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.probes.peaks import Peak, curve_peak, most_terms, probe_peaks, window_points
from bandviz.sets.assuming.cosine import TERMS, span_assumption, span_condition
from bandviz.sets.balls.cosines import orthonormal_cosines
from bandviz.sets.base import Assumptions, Claim, Guarantee
from bandviz.sets.requirements import REDRAWN, broken_requirements, verdict
from bandviz.sets.results import Ball
from bandviz.wording import count, percent


class PeakCatalog(Catalog, Places):
    set_name = "pivot-ball"
    # One ball serves every entry, so none of its settings is swept.
    swept = ""
    size_symbol = "length"
    size_axis = "interval's length"
    example = Example("peaks", n=500, sigma=0.3)
    most_at_once = 400_000

    def probe(self, ball: Ball, value: float) -> Peak:
        raise NotImplementedError

    def condition(self, value: float) -> str:
        """The assumption, as the opening of a sentence."""
        raise NotImplementedError

    def assumptions_on_f(self, value: float, experiment: Experiment) -> Assumptions:
        raise NotImplementedError

    def assumptions(self, value: float, experiment: Experiment) -> Assumptions:
        broken = broken_requirements(self.setup.method, experiment)
        return broken or self.assumptions_on_f(value, experiment)

    @property
    def size_unit(self) -> str:
        unit = self.sample.axes.unit
        return unit and f" {unit}s"

    @cached_property
    def window(self) -> tuple[float, float]:
        return self.places(self.sample)

    @cached_property
    def ball(self) -> Ball:
        return self._ball(self.sample)

    def _ball(self, sample: Sample) -> Ball:
        ball = self.setup.method.set_for(sample)
        assert isinstance(ball, Ball)
        return ball

    def entry(self, value: float) -> Entry:
        peak = self.probe(self.ball, value)
        length = None if peak.refuted else peak.location[1] - peak.location[0]
        return Entry(value, self.label_of(value), peak, length, self.rejection(value))

    def claim(self, value: float) -> Claim:
        text = (
            f"{self.condition(value)}, the interval holds the design point where f is highest in "
            "the window whenever the ball covers, "
            f"which is {percent(self.level)} of the time as n grows."
        )
        return Claim(text, Guarantee.ASYMPTOTIC, self.level)

    def _locates(self, peak: Peak, sample: Sample) -> bool:
        own, _ = curve_peak(sample.x, sample.truth_at(sample.x), self.window)
        return peak.location[0] <= own <= peak.location[1]

    def covers(self, entry: Entry) -> bool:
        assert isinstance(entry.result, Peak)
        return self._locates(entry.result, self.sample)

    def hits(self, value: float, batch: Batch) -> Mask:
        samples = batch.samples()
        return np.array([self._locates(self.probe(self._ball(s), value), s) for s in samples])


class PeakTermsCatalog(PeakCatalog):
    name = "peak-terms"
    label = "Peak location against J"
    symbol = "J"
    axis = "assumed terms J"

    def fitting_values(self) -> tuple[float, ...]:
        return tuple(term_ladder(min(64, most_terms(self.sample.n)))[:-2])

    def probe(self, ball: Ball, value: float) -> Peak:
        terms = TERMS.setting.checked("terms", value)
        return probe_peaks(ball, [self.window], terms=terms)[0]

    def rejection(self, value: float) -> str | None:
        """A χ² test of the next J cosines: too few can just reach the ball, and yet fit badly."""
        sample, metric, terms = self.sample, self.ball.metric, int(value)
        further = min(terms, most_terms(sample.n) - terms)
        if further < 1:
            return None
        y = metric.whiten(sample.y) / (sample.least_sigma if metric.plain else 1)
        cosines = orthonormal_cosines(sample.x, metric, terms + further)[:, terms:]
        squares = np.sum((y @ cosines) ** 2)
        if squares <= sample.freedom.sum_of_squares(further, 1 - self.level):
            return None
        return f"χ² = {squares:,.0f} in the next {count(further, 'cosine')} rejects this J."

    def condition(self, value: float) -> str:
        return span_condition(int(value), self.sample.n)

    def assumptions_on_f(self, value: float, experiment: Experiment) -> Assumptions:
        return span_assumption(int(value), experiment)


class PeakCurvatureCatalog(PeakCatalog):
    name = "peak-curvature"
    label = "Peak location against |f″|"
    symbol = "K"
    axis = "assumed bound K on |f″|"

    @property
    def unit(self) -> str:
        return self.sample.axes.per_unit("²")

    def fitting_values(self) -> tuple[float, ...]:
        points = window_points(self.sample.x, self.window)
        height = max(
            np.ptp(self.ball.centre[points]), np.min(self.sample.sigma) / self.sample.n**0.5
        )
        # A parabola this tall across the window bends the least.
        gentlest = 8 * height / np.ptp(self.sample.x[points]) ** 2
        return descending(500 * gentlest, 10, tenths=3)

    def probe(self, ball: Ball, value: float) -> Peak:
        return probe_peaks(ball, [self.window], curvature=value)[0]

    def condition(self, value: float) -> str:
        return f"If |f″| is at most {value:.4g}{self.unit} in the window"

    def own_value(self, experiment: Experiment) -> float | None:
        if experiment.curve is None:
            return None
        points = window_points(experiment.x, self.window)
        x, curve = experiment.x[points], experiment.curve[experiment.design_index][points]
        return float(np.max(2 * np.abs(np.diff(np.diff(curve) / np.diff(x))) / (x[2:] - x[:-2])))

    def assumptions_on_f(self, value: float, experiment: Experiment) -> Assumptions:
        own = self.own_value(experiment)
        if own is None:
            return REDRAWN
        return verdict(own <= value * (1 + 1e-6), f"has |f″| up to {own:.4g} there")
