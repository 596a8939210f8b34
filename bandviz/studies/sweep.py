"""Coverage and size as one setting varies, beside the rates that theory gives for n."""

import math
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.coverage.rate import SIZE_NAMES, whiskers
from bandviz.errors import InputError
from bandviz.model.truths import RandomTruth, Truth, truth_order
from bandviz.plotting.charts import log_axis, percent_axis
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.traces import curve, dots
from bandviz.priors.registry import Brownian, Series
from bandviz.results.tables import Row
from bandviz.scene.setup import Setup, numeric_keys, setup_settings
from bandviz.scene.sources import Simulation
from bandviz.sets.base import Method
from bandviz.sets.credible.posterior import BayesianSet
from bandviz.sets.credible.sniekers import ConstantWidthBand
from bandviz.settings.kinds import Choice, Number, Text, refuse_grouped_number
from bandviz.studies.cells import VariedStudy, coverage_columns
from bandviz.wording import rate_text, signed

# The highest order to which each estimate of c adapts (Theorem 3.2).
_SATURATION = {"likelihood": 1, "risk": 2}

MOST_SWEEP_VALUES = 16
_USUAL_COUNT = 9
# Powers of two, which every set accepts.
_USUAL_N = [2**power for power in range(6, 15)]

_THEORY_ROLES = ("model", "probe")


@dataclass(frozen=True)
class Rate:
    label: str
    # The slope of log size against log n.
    slope: float
    # Whether it bounds the size from below, up to a constant.
    floor: bool = False


def log_factor(method: Method) -> str:
    """The factor by which the set's formula multiplies its rate, if there is one."""
    if not isinstance(method, ConstantWidthBand):
        return ""
    return "√log n" if method.ell_rule == "constant" else "√(ℓₙ log n)"


def theory_rates(method: Method, truth: Truth | RandomTruth) -> list[Rate]:
    """The rates that bear on this set and truth; none where the sources give none."""
    order = truth_order(truth)
    adaptive = [Rate(f"n^(−β/(1+2β)) at β = {order:.3g}", _slope(order))] if order else []
    if not isinstance(method, BayesianSet):
        floor = Rate("n^(−1/4), the floor for honest balls", -0.25, floor=True)
        return [floor, *adaptive] if method.shape == "ball" else []
    prior = method.assumed_prior()
    if isinstance(prior, Series):
        if isinstance(prior.order, str) or isinstance(method.c, str):
            return adaptive
        own = Rate(f"n^(−a/(1+2a)) at the order a = {prior.order:.3g}", _slope(prior.order))
        return [own] if order == prior.order else [*adaptive, own]
    if not isinstance(prior, Brownian):
        return []
    if not isinstance(method.c, str):
        return [Rate("n^(−1/4), as c is fixed", -0.25)]
    # A posterior of c follows the likelihood.
    rule = method.c if method.c in _SATURATION else "likelihood"
    limit = _SATURATION[rule]
    if order and order > limit:
        label = f"n^(−{limit}/{1 + 2 * limit}), as the {rule} saturates at β = {limit}"
        return [*adaptive, Rate(label, _slope(limit))]
    return adaptive


def _slope(order: float) -> float:
    return -order / (1 + 2 * order)


def parse_values(text: str) -> list[float]:
    """The numbers in `text`, ascending and each once."""
    values = sorted({float(word) for word in text.replace(",", " ").split()})
    if len(values) > MOST_SWEEP_VALUES or not all(map(math.isfinite, values)):
        raise ValueError("not a short list of numbers")
    return values


def sweep_labels() -> dict[str, str]:
    settings = setup_settings()
    return {key: settings[key].setting.label for key in numeric_keys()}


def sweep_keys(setup: Setup) -> list[str]:
    used = setup.keys()
    return [key for key in numeric_keys() if key in used]


def shaping_keys(setup: Setup) -> list[str]:
    """The numeric settings of the truth."""
    used = setup.source.truth.keys() if isinstance(setup.source, Simulation) else set()
    return [key for key in numeric_keys() if key in used]


def varied(key: str) -> str:
    """What a message calls a setting that a study varies, and which so has no control."""
    return f"⟨sweep={key}⟩"


def varied_to(key: str, value: float) -> str:
    return f"{varied(key)} = {value:,.10g}"


def refuse_idle(key: str, setup: Setup, advice: str) -> None:
    """Raise InputError if varying `key` would change nothing. The usable keys follow `advice`."""
    if key not in (keys := sweep_keys(setup)):
        curve = setup.source.truth.named() if isinstance(setup.source, Simulation) else "your data"
        raise InputError(
            f"{varied(key)} changes nothing for {setup.method.named()} on {curve}; "
            f"{advice} {', '.join(map(varied, keys))}."
        )


class Sweep(VariedStudy):
    name = "sweep"
    label = "Sweep a setting"

    sweep: str = Choice(
        "Setting to sweep", "The one that varies.", sweep_labels, display_only=True
    ).default("n")
    sweep_values: str = Text(
        "Values",
        "The values of the swept setting.",
        f"up to {MOST_SWEEP_VALUES} numbers with commas between, or empty for its usual range",
        parse_values,
        max_length=500,
        is_list=True,
        display_only=True,
    ).default("")

    @property
    def overridden(self) -> Set[str]:
        return super().overridden | {self.sweep}

    @cached_property
    def setting(self) -> Number:
        setting = setup_settings()[self.sweep].setting
        assert isinstance(setting, Number)
        return setting

    @cached_property
    def values(self) -> list[float]:
        stated, setting = parse_values(self.sweep_values), self.setting
        legal = all(setting.low <= value <= setting.high for value in stated)
        refuse_grouped_number("sweep_values", self.sweep_values, suspect=not legal)
        if stated:
            name = f"⟨sweep_values⟩: {varied(self.sweep)}"
            return [setting.checked(self.sweep, value, name) for value in stated]
        if self.sweep == "n":
            return list(_USUAL_N)
        values = (np.geomspace if setting.log else np.linspace)(*setting.span, _USUAL_COUNT)
        return sorted({round(v) if setting.whole else float(f"{v:.3g}") for v in values})

    def setups(self) -> list[Setup]:
        refuse_idle(self.sweep, self.setup, "sweep one of")
        return [self.setup.changed(**{self.sweep: value}) for value in self.values]

    def counted_values(self) -> list[float]:
        """The values of the cells that have a result."""
        return [value for value, sums in zip(self.values, self.tally, strict=True) if sums[0]]

    def rates(self) -> list[Rate]:
        """Theory's slopes, in a sweep of n."""
        if self.sweep != "n":
            return []
        setup = next(cell.setup for cell in self.cells if not cell.unavailable)
        return theory_rates(setup.method, setup.experiment().truth)

    def slope(self) -> float | None:
        """The least-squares slope of log size on log n, without any √log n of the set's formula."""
        n, log_size = self._log_sizes()
        if self.sweep != "n" or len(n) < 2:
            return None
        return float(np.polyfit(np.log(n), log_size - self._log_factor(n), 1)[0])

    def rate_curve(self, rate: Rate) -> tuple[Array, Array]:
        """n and the size that `rate` gives, through the first size or, if a floor, under all."""
        n, log_size = self._log_sizes()
        shape = rate.slope * np.log(n) + self._log_factor(n)
        lift = log_size - shape
        return n, np.exp(shape + (lift.min(initial=np.inf) if rate.floor else lift[:1]))

    def _log_sizes(self) -> tuple[Array, Array]:
        sizes = [result.mean_size for _, result in self.counted()]
        pairs = zip(self.counted_values(), sizes, strict=True)
        n, size = np.reshape([pair for pair in pairs if 0 < pair[1] < np.inf], (-1, 2)).T
        return n, np.log(size)

    def _log_factor(self, n: Array) -> Array:
        method = self.setup.method
        if not isinstance(method, ConstantWidthBand):
            return np.zeros_like(n)
        return np.asarray(np.log(np.log(n) * [method.ell_at(int(size)) for size in n]) / 2)

    def rows(self) -> list[Row]:
        slopes = {"size_slope": self.slope()} if self.sweep == "n" else {}
        return [
            {self.sweep: value} | coverage_columns(result) | slopes | cell.terms()
            for value, cell, result in zip(self.values, self.cells, self.results(), strict=True)
        ]

    def sentence(self) -> str:
        sentences: list[str] = []
        if counted := self.counted():
            values = self.counted_values()
            ends = [
                f"{rate_text(counted[end][1].rate)} at {varied_to(self.sweep, values[end])}"
                for end in (0, -1)
            ]
            place = min(range(len(counted)), key=lambda index: counted[index][1].rate)
            lowest = counted[place][1]
            if all(lowest.interval[1] < counted[end][1].interval[0] for end in (0, -1)):
                where = varied_to(self.sweep, values[place])
                sentences.append(
                    f"Coverage falls to {rate_text(lowest.rate)} at {where}, and returns."
                )
            sentences.append(f"Coverage is {' and '.join(dict.fromkeys(ends))}.")
        if (slope := self.slope()) is not None:
            size = f"size over {factor}" if (factor := log_factor(self.setup.method)) else "size"
            sentences.append(f"On log axes the {size} has slope {signed(slope)}.")
            if rates := [f"{signed(rate.slope)} for {rate.label}" for rate in self.rates()]:
                sentences.append(f"Theory gives {', and '.join(rates)}.")
        return " ".join(sentences)

    def charts(self, look: Look) -> list[Figure]:
        counted = self.counted()
        values = np.array(self.counted_values(), dtype=float)
        results = [result for _, result in counted]
        rates = np.array([result.rate for result in results])
        targets = np.array([cell.claim.target for cell, _ in counted], dtype=float)
        sizes = np.array([result.mean_size for result in results])
        sizes[np.isinf(sizes) | (sizes == 0)] = np.nan
        size_name = SIZE_NAMES[self.cells[0].method.shape]

        def joined(y: Any, name: str) -> Trace:
            line = {"mode": "lines+markers", "line": look.line("estimate")}
            return dots(values, y, look, "estimate", name, size=7) | line

        coverage = [joined(rates, "coverage") | {"error_y": whiskers(results, look, "estimate")}]
        if np.isfinite(targets).any():
            coverage.insert(
                0, curve(values, targets, look, "ink", "target", width=1.2, dash="dash")
            )

        size, size_axis = [joined(sizes, size_name)], look.axis(size_name, rangemode="tozero")
        if self.sweep == "n" and (sizes > 0).any():
            for rate, role in zip(self.rates(), _THEORY_ROLES, strict=False):
                name = " × ".join(filter(None, [log_factor(self.setup.method), rate.label]))
                size.append(curve(*self.rate_curve(rate), look, role, name, dash="dash"))
            drawn = np.concatenate([trace["y"] for trace in size])
            drawn = drawn[drawn > 0]
            size_axis = log_axis(look, size_name, drawn.min() / 1.15, drawn.max() * 1.15)

        xaxis = _setting_axis(self, look)
        charts = (coverage, percent_axis(look, "coverage")), (size, size_axis)
        return [{"data": data, "layout": look.layout(xaxis=xaxis, yaxis=y)} for data, y in charts]


def _setting_axis(study: Sweep, look: Look) -> dict[str, Any]:
    """Over every value, so that it stands still while the cells fill in."""
    first, last = study.values[0], study.values[-1]
    if study.setting.log and study.values[0] > 0:
        return log_axis(look, study.setting.label, first / 1.2, last * 1.2, ticks=6)
    pad = 0.04 * (last - first) or 0.1
    return look.axis(study.setting.label, range=[first - pad, last + pad])
