"""A slider, played: one picture and one count for each of its values, on still axes."""

from collections.abc import Set
from copy import deepcopy
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from bandviz.coverage.rate import Coverage
from bandviz.coverage.runner import resumable_step
from bandviz.fitting.fit import Fit
from bandviz.fitting.groups import fit_of
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import ON_PAPER, label
from bandviz.plotting.sheet import Captions, Size, standalone, steady
from bandviz.results.origin import Origin
from bandviz.results.result import FORMATS
from bandviz.scene.model import SETTINGS, Data, Scene
from bandviz.scene.setup import Setup
from bandviz.sets.base import Method
from bandviz.settings.kinds import Number
from bandviz.studies.sweep import Sweep
from bandviz.wording import rate_text

_FRAMES = 20
# Below this a band says nothing, and above it a frame's count takes too long.
_N_SPAN = (20, 10_000)
# The story of a smoothness is that the truth gets rougher.
FALLING = ("alpha", "beta")
# The height of the line that holds a frame's value and count.
_CAPTION = 36


def played_values(key: str, method: Method) -> list[float]:
    """The values that the slider of `key` passes, in order."""
    setting = SETTINGS[key]
    assert isinstance(setting, Number)
    low, high = setting.span
    if key == "n":
        low, high = _N_SPAN[0], min(_N_SPAN[1], method.largest_n() or high)
        if method.needs_power_of_two:
            return [2**power for power in range(int(low).bit_length(), int(high).bit_length())]
    spaced = (np.geomspace if setting.log else np.linspace)(low, high, _FRAMES)
    tidy = np.clip([float(f"{value:.2g}") for value in spaced], low, high).tolist()
    return sorted(set(map(round, tidy) if setting.whole else tidy), reverse=key in FALLING)


class Animation(Sweep):
    """A sweep whose GIF shows the set at each value. Its other files are those of a sweep."""

    name = "animation"
    label = "Animation"
    formats = (*FORMATS, "gif")

    @classmethod
    def over(cls, key: str, values: object, scene: Scene, data: Data = None) -> Self:
        """Empty `values` stand for those of the slider."""
        SETTINGS["sweep"].checked("sweep", key, "over")
        SETTINGS["sweep_values"].checked("sweep_values", values, "values")
        return cls.of(scene.replace(sweep=key, sweep_values=values), data)

    @cached_property
    def values(self) -> list[float]:
        if self.sweep_values:
            return super().values
        return sorted(played_values(self.sweep, self.setup.method))

    @property
    def wanted(self) -> list[int]:
        """A user's data have no truth to count against."""
        return [0] * len(self.cells) if self.observations else super().wanted

    @property
    def overridden(self) -> Set[str]:
        return {self.sweep}

    def acting(self) -> set[str]:
        return super().acting() | {"pin", "reveal", "less_truth", "show_answers", "speed"}

    def sentence(self) -> str:
        if self.observations:
            return "Your data have no known truth, so the frames have no count."
        return super().sentence()

    def frames(self, look: Look) -> list[tuple[float, Figure, Coverage | None]]:
        """In the order of play: each value at which the set runs, its picture and its count."""
        frames = []
        counts = self._finished().results()
        for value, cell, count in zip(self.values, self.cells, counts, strict=True):
            if not cell.unavailable:
                picture = _picture(self.scene.replace(**{self.sweep: value}), cell.setup, look)
                frames.append((value, deepcopy(picture), count))
        return frames[::-1] if self.sweep in FALLING else frames

    def origin(self) -> Origin:
        method, values = self.setup.method, f"{self.values}, " if self.sweep_values else ""
        data = "data=data, " if self.observations else ""
        return replace(
            super().origin(),
            title=method.label,
            name=f"{method.name} over {self.sweep}",
            keys=self.acting() - {"sweep", "sweep_values"},
            call=f"bandviz.animate({self.sweep!r}, {values}{data}{{settings}})",
            page="",
            view={},
        )

    def sheets(self, kind: str, look: Look, size: Size, own: Captions) -> list[Figure]:
        if kind != "gif":
            return super().sheets(kind, look, size, own)
        frames, origin = self.frames(look), self.origin()
        figures = [figure for _, figure, _ in frames]
        ranges = [figure["layout"]["yaxis"]["range"] for figure in figures]
        for figure, (value, _, count) in zip(figures, frames, strict=True):
            figure["layout"]["yaxis"]["range"] = [float(np.min(ranges)), float(np.max(ranges))]
            _add_caption(figure, self.setting.stated(value), count, look)
        facts = origin.facts()
        return steady([standalone(f, origin.title, facts, look, size, own) for f in figures])


# A slow set's frames are drawn over several requests.
@lru_cache(maxsize=64)
def _picture(scene: Scene, setup: Setup, look: Look) -> Figure:
    with resumable_step():
        fit = fit_of(scene, setup)
        return (fit.with_pinned() if isinstance(fit, Fit) else fit).draw(look)


def _add_caption(figure: Figure, value: str, count: Coverage | None, look: Look) -> None:
    layout = figure["layout"]
    above = {"yanchor": "bottom", "yshift": layout["margin"]["t"] - 6} | ON_PAPER
    words = [label(f"<b>{value}</b>", 0, 1, look, "ink", 24, xanchor="left", **above)]
    if count:
        text = f"{count.hits:,} of {count.reps:,} covered: <b>{rate_text(count.rate)}</b>"
        words.append(label(text, 1, 1, look, "estimate", 24, xanchor="right", **above))
    layout["annotations"] = [*layout["annotations"], *words]
    layout["margin"] = layout["margin"] | {"t": layout["margin"]["t"] + _CAPTION}
