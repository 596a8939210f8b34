"""Coverage and size as one setting varies."""

import math
from functools import cached_property

import numpy as np

from bandviz.analysis.setup import Setup, numeric_keys, setup_settings
from bandviz.analysis.sources import Simulation
from bandviz.analysis.studies.rates import Rate, has_log_factor, theory_rates
from bandviz.analysis.studies.study import SetupStudy, coverage_columns
from bandviz.analysis.work import Row
from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.naming import Worded, joined
from bandviz.settings.kinds import Choice, Number, Text
from bandviz.settings.lists import refuse_grouped_number
from bandviz.wording import rate_text, signed

MOST_SWEEP_VALUES = 16
_USUAL_COUNT = 9
# Powers of two, which every set accepts.
_USUAL_N = [2**power for power in range(6, 15)]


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


def varied(key: str) -> Worded:
    """What a message calls a setting that a study varies, and which so has no control."""
    return Worded(key, f"“{sweep_labels()[key]}”")


def varied_to(key: str, value: float) -> Worded:
    return varied(key) + f" = {value:,.10g}"


def refuse_idle(key: str, setup: Setup, advice: str) -> None:
    """Raise InputError if varying `key` would change nothing. The usable keys follow `advice`."""
    if key not in (keys := sweep_keys(setup)):
        curve = setup.source.truth.named() if isinstance(setup.source, Simulation) else "your data"
        idle = [varied(key), "changes nothing for", setup.method.named(), "on", curve + ";"]
        raise InputError(joined(" ", [*idle, advice, joined(", ", map(varied, keys)) + "."]))


class Sweep(SetupStudy):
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

    def keys(self) -> set[str]:
        return super().keys() - {self.sweep}

    @cached_property
    def setting(self) -> Number:
        setting = setup_settings()[self.sweep].setting
        assert isinstance(setting, Number)
        return setting

    @cached_property
    def values(self) -> list[float]:
        stated, setting = parse_values(self.sweep_values), self.setting
        legal = all(setting.low <= value <= setting.high for value in stated)
        refuse_grouped_number(
            self.setting_named("sweep_values"), self.sweep_values, suspect=not legal
        )
        if stated:
            name = Worded(self.sweep, "Each of the “Values”", ("sweep_values",))
            return [setting.checked(name, value) for value in stated]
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
        return np.asarray(np.log(np.log(n)) / 2 * has_log_factor(self.setup.method))

    def rows(self) -> list[Row]:
        slopes = {"size_slope": self.slope()} if self.sweep == "n" else {}
        return [
            {self.sweep: value} | coverage_columns(result) | slopes | cell.terms()
            for value, cell, result in zip(self.values, self.cells, self.results(), strict=True)
        ]

    def summary(self) -> str:
        sentences: list[str] = []
        if counted := self.counted():
            values = self.counted_values()
            ends = [
                f"{rate_text(counted[end][1].rate)} at " + varied_to(self.sweep, values[end])
                for end in (0, -1)
            ]
            sentences.append("Coverage is " + joined(" and ", dict.fromkeys(ends)) + ".")
        if (slope := self.slope()) is not None:
            size = "size over √log n" if has_log_factor(self.setup.method) else "size"
            sentences.append(f"On log axes the {size} has slope {signed(slope)}.")
            if rates := [f"{signed(rate.slope)} for {rate.label}" for rate in self.rates()]:
                sentences.append(f"Theory gives {', and '.join(rates)}.")
        return joined(" ", sentences)
