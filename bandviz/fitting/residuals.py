"""What can be checked on a user's data, whose truth is unknown: the residuals from the local fit.

A fit absorbs part of the noise, so residuals are neither independent nor of variance 1. Each check
therefore holds them against those of samples simulated around the fit, and fitted in the same way.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.traces import data_points, dots, ribbon
from bandviz.priors.registry import Spline
from bandviz.scene.sources import OwnData
from bandviz.sets.credible.local import Local, local_fit

# Sound data then beat every simulated sample once in 40 times, on each side of a check.
_SIMULATIONS = 39
# Longer series are checked on their middle stretch, which bounds the cost of the simulations.
MOST_POINTS = 1500
_LAGS = 8

_QUANTILES_DRAWN = 150


class Verdict(NamedTuple):
    failed: bool
    text: str


@dataclass(frozen=True, eq=False)
class ResidualChecks:
    sample: Sample
    # In units of each point's σ: first the data's, then the simulated samples', (1 + R, n).
    residuals: Array
    # Whether `sample` is only the middle stretch of the data.
    partial: bool
    # The estimate of ρ, which the fit may not have been told.
    found_correlation: float

    @cached_property
    def _standardised(self) -> Array:
        centred = self.residuals - self.residuals.mean(axis=1, keepdims=True)
        return np.asarray(centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-100))

    @cached_property
    def autocorrelation(self) -> Array:
        """At lags 1, 2, …, (1 + R, lags)."""
        z, lags = self._standardised, range(1, min(_LAGS, self.sample.n // 2) + 1)
        return np.column_stack([np.vecdot(z[:, k:], z[:, :-k]) / self.sample.n for k in lags])

    @property
    def quantiles(self) -> tuple[Array, Array]:
        """The normal law's (n,), and the residuals' (1 + R, n)."""
        shares = (np.arange(self.sample.n) + 0.5) / self.sample.n
        return special.ndtri(shares), np.sort(self._standardised)

    def verdicts(self) -> list[Verdict]:
        """On the residuals along x, their autocorrelation and their tails."""
        return [self._along_x(), self._neighbours(), self._tails()]

    def sentences(self) -> list[str]:
        return [verdict.text for verdict in self.verdicts()]

    def _along_x(self) -> Verdict:
        where = f"Among the middle {self.sample.n:,} points, " if self.partial else ""
        text = "no point lies further from the fit than noise explains."
        if failed := _side(np.abs(self.residuals).max(axis=1)) > 0:
            worst = np.abs(self.residuals[0]).argmax()
            text = (
                f"the point at {self.sample.axes.x_text(self.sample.x[worst])} lies "
                f"{abs(self.residuals[0, worst]):.1f} σ from the fit: an outlier, or a "
                "narrow feature."
            )
        return Verdict(failed, where + text if where else text[0].upper() + text[1:])

    def _neighbours(self) -> Verdict:
        lagged, rho = self.autocorrelation, self.sample.correlation
        noise = f"noise with ρ = {rho:.2g}" if rho else "independent noise"
        # A fit that is told too small a ρ follows the wiggles, and leaves no trace of them here.
        if self.found_correlation > rho + 0.1:
            return Verdict(
                True,
                f"The fit follows wiggles that could be noise with "
                f"ρ ≈ {self.found_correlation:.2g}. If they are, the band is too narrow.",
            )
        if side := _side(lagged[:, 0]):
            alike, band = ("more", "narrow") if side > 0 else ("less", "wide")
            text = f"Neighbours are {alike} alike than under {noise}: the band may be too {band}."
            return Verdict(True, text)
        unusual = np.abs(lagged - lagged[1:].mean(axis=0))
        if _side(unusual.max(axis=1)) > 0:
            lag = unusual[0].argmax() + 1
            text = f"Points {lag} apart do not behave like {noise}: a cycle may be left in them."
            return Verdict(True, text)
        return Verdict(False, f"Neighbours are as alike as {noise} would leave them.")

    def _tails(self) -> Verdict:
        z = self._standardised
        if _side(np.abs(np.mean(z**3, axis=1))) > 0:
            text = "The residuals are more skewed than normal noise, which the band assumes."
            return Verdict(True, text)
        return {
            1: Verdict(
                True, "The tails are heavier than those of normal noise, which the band assumes."
            ),
            0: Verdict(False, "The tails are like those of normal noise."),
            # Light tails only make the band safer.
            -1: Verdict(False, "The tails are lighter than those of normal noise."),
        }[_side(np.mean(z**4, axis=1))]


def _side(values: Array) -> int:
    """1 if the data's value, which comes first, is above all the others; −1 if it is below."""
    return int(values[0] > values[1:].max()) - int(values[0] < values[1:].min())


@lru_cache(maxsize=2)
def residual_checks(data: OwnData) -> ResidualChecks:
    method, rows = Local(prior=Spline()), data.observations
    x = data.sample(method).x
    if partial := len(x) > MOST_POINTS:
        first = (len(x) - MOST_POINTS) // 2
        kept = (x[first] <= rows.x) & (rows.x <= x[first + MOST_POINTS - 1])
        middle = rows.only(kept)
        data = replace(data, given=middle, log_x=False, assume_correlation=data.correlation)
    sample, batch = data.sample(method), data.experiment(method).batch(range(_SIMULATIONS))
    own = (sample.y - method.fit(sample).posterior.mean) / sample.sigma
    simulated = (batch.y - local_fit(batch, method.prior.name).posterior.mean) / batch.sigma
    return ResidualChecks(sample, np.vstack([own, simulated]), partial, rows.correlation.value)


def residual_figures(checks: ResidualChecks, look: Look) -> list[Figure]:
    small = look.font(size=11)

    def chart(x: Array, rows: Array, points: Trace, title: str, reach: float) -> Figure:
        tint = ribbon(x, rows[1:].min(axis=0), rows[1:].max(axis=0), look) | {"line": {"width": 0}}
        layout = look.layout(
            xaxis=look.axis(nticks=5, fixedrange=True)
            | {"title": {"text": title, "font": small, "standoff": 2}},
            yaxis=look.axis(range=[-reach, reach], nticks=5, fixedrange=True),
            font=small,
            margin={"l": 30 * look.scale, "r": 4, "t": 2, "b": (32 if title else 18) * look.scale},
        )
        return {
            "data": [tint, points | {"name": "residuals", "showlegend": False}],
            "layout": layout,
        }

    x, residuals, lagged = checks.sample.x, checks.residuals, checks.autocorrelation
    largest = np.abs(residuals).max(axis=1)
    limits, reach = np.outer([0, -1, 1], np.full(2, largest[1:].max())), 1.1 * largest.max()
    along = data_points(x, residuals[0], look, (-reach, reach))
    if "marker" in along:
        along["marker"]["size"] = 3 * look.scale
    lags = np.arange(1.0, lagged.shape[1] + 1)
    normal, ordered = checks.quantiles
    # Evenly spread normal quantiles keep every point in the tails.
    kept = np.unique(np.searchsorted(normal, np.linspace(normal[0], normal[-1], _QUANTILES_DRAWN)))
    normal, ordered = normal[kept], ordered[:, kept]
    return [
        chart(x[[0, -1]], limits, along, "", reach),
        chart(
            lags,
            lagged,
            dots(lags, lagged[0], look, "ink", size=5),
            "lag",
            1.2 * np.abs(lagged).max(),
        ),
        chart(
            normal,
            ordered,
            dots(normal, ordered[0], look, "ink", size=3),
            "normal quantile",
            1.1 * np.abs(ordered).max(),
        ),
    ]
