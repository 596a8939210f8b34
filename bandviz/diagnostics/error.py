"""The error of the centre, split into bias and noise."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index, Mask
from bandviz.diagnostics.base import Diagnostic, roomy_axis
from bandviz.errors import InputError
from bandviz.model.experiment import Batch
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.traces import curve, ribbon, sample_layout
from bandviz.priors.zero_start import ZeroStartPosterior
from bandviz.results.tables import Row, rows_of
from bandviz.sets.results import Ball, Band
from bandviz.wording import signed


@dataclass(frozen=True, eq=False)
class Split:
    """centre − truth = `bias` + `noise` at `x`. In Sniekers' terms they are −μ_n and T_n."""

    x: Array
    error: Array
    bias: Array
    noise: Array
    # A band covers where low ≤ error ≤ high. NaN for a ball.
    low: Array
    high: Array
    claimed: Mask


class ErrorSplit(Diagnostic):
    """Exact for the Brownian sets, at this sample's c. Others' mean centre is simulated."""

    name = "error"
    label = "Bias and noise"
    along_x = gives_truth_away = True
    largest_batch = 2

    @cached_property
    def result(self) -> Band | Ball:
        result = self.method.build(self.sample)
        if isinstance(result, Band) and result.refuted:
            raise InputError(f"This sample has no band, and so no error. {result.refuted}")
        return result

    @cached_property
    def _places(self) -> Index:
        """Points to keep sums at. They include the worst of each stretch, so no miss is lost."""
        result = self.result
        if self.in_sniekers_model:
            return np.arange(len(result.x))
        starts = self.watch(result.x)
        if isinstance(result, Ball):
            return starts
        excess = np.where(result.judged, result.excess(self.sample), -np.inf)
        stretches = np.split(excess, starts[1:])
        return np.asarray(starts + [stretch.argmax() for stretch in stretches])

    def width(self) -> int:
        return 0 if self.in_sniekers_model else 1 + len(self._places)

    def measure(self, batch: Batch) -> Array:
        """The samples that gave a set, and the sum of their centres."""
        # The shown replicate's truth under each one's noise, and under minus that noise: the
        # pair's mean is exact for a linear smoother.
        truth, noise = self.sample.truth_at(self.sample.x), batch.y - batch.truth
        rows = np.zeros((len(batch), self.width()))
        for row, errors in zip(rows, noise, strict=True):
            for y in (truth + errors, truth - errors):
                if (centre := self.method.centre(replace(self.sample, y=y))) is not None:
                    row += np.append(1, centre[self._places])
        return rows

    def split(self) -> Split:
        result, places = self.result, self._places
        x, centre = result.x[places], result.centre[places]
        truth = self.sample.truth_at(x)
        expected, noise = (
            self._exact_parts() if self.in_sniekers_model else self._simulated_parts(centre)
        )
        low = high = np.full(len(x), np.nan)
        claimed = np.ones(len(x), dtype=bool)
        if isinstance(result, Band):
            low, high = centre - result.upper[places], centre - result.lower[places]
            claimed = result.judged[places]
        return Split(x, centre - truth, expected - truth, noise, low, high, claimed)

    def _exact_parts(self) -> tuple[Array, Array]:
        """The smoother, applied to the truth alone and to the noise alone."""
        assert self.result.c is not None
        sample = self.sample
        truth = sample.truth_at(sample.x)
        parts = ZeroStartPosterior.fit(np.stack([truth, sample.y - truth]), 1.0, self.result.c)
        expected, noise = parts.mean_at(self.result.x)
        return expected, noise

    def _simulated_parts(self, centre: Array) -> tuple[Array, Array]:
        built, sums = self.means[0], self.means[1:]
        expected = sums / (built or np.nan)
        return expected, centre - expected

    def rows(self) -> list[Row]:
        split = self.split()
        return rows_of(vars(split) | {"x": self.sample.axes.own(split.x)})

    def sentence(self) -> str:
        split = self.split()
        usable = split.claimed & np.isfinite(split.bias)
        if not usable.any():
            return "No replicate has given a centre to average yet."
        if isinstance(self.result, Ball):
            # Off the regular design a ball measures distance in units of the noise.
            balanced = self.sample.balanced
            unit = (
                1.0 if balanced else np.broadcast_to(self.sample.sigma, self.sample.n)[self._places]
            )
            bias, noise = np.sqrt(
                np.mean((np.stack([split.bias, split.noise]) / unit) ** 2, axis=1)
            )
            # An unbiased centre leaves only rounding error.
            bias = bias if bias > 1e-9 * noise else 0
            distance = self.result.distance(self.sample.truth_at(self.result.x))
            thinned = "about " if len(split.x) < self.sample.n else ""
            return (
                f"In root mean square{'' if balanced else ', in units of σ,'} "
                f"the bias is {thinned}{bias:.3g} and the noise {thinned}{noise:.3g}; "
                f"the error is {distance:.3g}, against a radius of {self.result.radius:.3g}."
            )
        over, under = split.error - split.high, split.low - split.error
        room = np.where(over > under, split.high, -split.low)
        worst = np.where(usable, np.maximum(over, under), -np.inf).argmax()
        larger = "bias" if abs(split.bias[worst]) > abs(split.noise[worst]) else "noise"
        outside = max(over[worst], under[worst]) > 0
        verdict = "lies furthest outside the band" if outside else "comes nearest the band's edge"
        return (
            f"The truth {verdict} at x = {self.sample.x_text(split.x[worst])}, where the band "
            f"allows an error of {room[worst]:.3g}. "
            f"The error there is {signed(split.error[worst])}, mostly {larger}: "
            f"bias {signed(split.bias[worst])}, noise {signed(split.noise[worst])}."
        )

    def charts(self, look: Look) -> list[Figure]:
        split, result = self.split(), self.result
        sizes = np.abs([split.error, split.bias, split.noise])
        reach = float(sizes[np.isfinite(sizes)].max(initial=0)) or 1.0
        traces = []
        if isinstance(result, Band):
            widths = np.abs([split.low, split.high])
            finite = widths[np.isfinite(widths)]
            reach = max(reach, float(np.quantile(finite, 0.9)) if finite.size else 0)
            shown = split.x >= (result.claimed_from or -np.inf)
            low, high = np.clip([split.low, split.high], -9 * reach, 9 * reach)[:, shown]
            traces.append(ribbon(split.x[shown], low, high, look, name="the band's width"))
        bias, noise = (
            ("bias −μₙ", "noise Tₙ") if self.in_sniekers_model else ("bias (simulated)", "noise")
        )
        traces += [
            curve(split.x, split.error, look, "truth", "error = centre − truth", width=1),
            curve(split.x, split.noise, look, "draws", noise, width=1.8),
            curve(split.x, split.bias, look, "probe", bias, width=1.8),
        ]
        layout = sample_layout(self.sample, look, (-1.1 * reach, 1.1 * reach))
        layout["yaxis"] = roomy_axis(layout["yaxis"], "error")
        return [{"data": traces, "layout": layout}]
