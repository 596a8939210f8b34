"""Coverage and size as one setting varies."""

from collections.abc import Iterable

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.truths import TRUTHS, scene_truth
from bandviz.scene import SETTINGS, Scene
from bandviz.settings.kinds import Number
from bandviz.scene.studies import parse_values
from bandviz.sets.registry import SETS
from bandviz.model.own_truth import OwnTruth, as_truth
from bandviz.analysis.studies.rates import Rate, has_log_factor, theory_rates
from bandviz.analysis.runner import Row
from bandviz.analysis.studies.study import Study, coverage_columns, shared_cell
from bandviz.wording import rate_text, signed

_USUAL_COUNT = 9
# Powers of two, which every set accepts.
_USUAL_N = [2.0**power for power in range(6, 15)]


def sweep_keys(scene: Scene | None = None, own_truth: bool = False) -> list[str]:
    """The numeric settings that change an outcome: in `scene`, or in any scene."""
    readers: Iterable[tuple[str, ...]] = (
        [SETS[scene.set].settings, () if own_truth else TRUTHS[scene.truth].settings]
        if scene
        else [entry.settings for table in (SETS, TRUTHS) for entry in table.values()]
    )
    read = {"n", "sigma"}.union(*readers)
    return [
        key
        for key, setting in SETTINGS.items()
        if key in read and isinstance(setting, Number) and not setting.display_only
    ]


class Sweep(Study):
    """`scene.set` at each of `scene.sweep_values` of the setting `scene.sweep`."""

    def __init__(self, scene: Scene, truth: OwnTruth | None = None) -> None:
        self.key, self.truth = scene.sweep, None if truth is None else as_truth(truth)
        if self.key not in (keys := sweep_keys(scene, own_truth=truth is not None)):
            curve = scene.truth if truth is None else "your own function"
            raise InputError(
                f"{self.key} changes nothing for {scene.set} on {curve}; "
                f"sweep one of {', '.join(keys)}."
            )
        values = parse_values(scene.sweep_values) or self._usual_values()
        cells = [shared_cell(scene.replace(**{self.key: value}), self.truth) for value in values]
        if all(cell.unavailable for cell in cells):
            raise InputError(cells[0].unavailable)
        super().__init__(scene, cells)

    @property
    def setting(self) -> Number:
        setting = SETTINGS[self.key]
        assert isinstance(setting, Number)
        return setting

    def _usual_values(self) -> list[float]:
        if self.key == "n":
            return _USUAL_N
        setting = self.setting
        span = setting.slider if isinstance(setting.slider, tuple) else (setting.low, setting.high)
        values = (np.geomspace if setting.log else np.linspace)(*span, _USUAL_COUNT)
        return sorted({round(v) if setting.whole else float(f"{v:.3g}") for v in values})

    def rates(self) -> list[Rate]:
        """Theory's slopes, in a sweep of n."""
        if self.key != "n":
            return []
        return theory_rates(self.scene, self.truth or scene_truth(self.scene))

    def slope(self) -> float | None:
        """The least-squares slope of log size on log n, without any √log n of the set's formula."""
        n, log_size = self._log_sizes()
        if self.key != "n" or len(n) < 2:
            return None
        return float(np.polyfit(np.log(n), log_size - self._log_factor(n), 1)[0])

    def rate_curve(self, rate: Rate) -> tuple[Array, Array]:
        """n and the size that `rate` gives, through the first size or, if a floor, under all."""
        n, log_size = self._log_sizes()
        shape = rate.slope * np.log(n) + self._log_factor(n)
        lift = log_size - shape
        return n, np.exp(shape + (lift.min(initial=np.inf) if rate.floor else lift[:1]))

    def _log_sizes(self) -> tuple[Array, Array]:
        pairs = [(cell.scene.n, result.mean_size) for cell, result in self.counted()]
        n, size = np.reshape([pair for pair in pairs if 0 < pair[1] < np.inf], (-1, 2)).T
        return n, np.log(size)

    def _log_factor(self, n: Array) -> Array:
        return np.asarray(np.log(np.log(n)) / 2 * has_log_factor(self.scene))

    def rows(self) -> list[Row]:
        slopes = {"size_slope": self.slope()} if self.key == "n" else {}
        return [
            {self.key: getattr(cell.scene, self.key)}
            | coverage_columns(result)
            | slopes
            | cell.terms()
            for cell, result in zip(self.cells, self.results(), strict=True)
        ]

    def summary(self) -> str:
        sentences = []
        if counted := self.counted():
            ends = [
                f"{rate_text(result.rate)} at {self.key} = {getattr(cell.scene, self.key):,g}"
                for cell, result in (counted[0], counted[-1])
            ]
            sentences.append(f"Coverage is {' and '.join(dict.fromkeys(ends))}.")
        if (slope := self.slope()) is not None:
            size = "size over √log n" if has_log_factor(self.scene) else "size"
            sentences.append(f"On log axes the {size} has slope {signed(slope)}.")
            if rates := [f"{signed(rate.slope)} for {rate.label}" for rate in self.rates()]:
                sentences.append(f"Theory gives {', and '.join(rates)}.")
        return " ".join(sentences)
