"""The band that `pin` describes: a second method, on the samples of the first."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from bandviz.arrays import Array, Index, frozen
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.scene.setup import Setup
from bandviz.scene.sources import Simulation
from bandviz.sets.base import Method
from bandviz.sets.registry import SETS
from bandviz.sets.results import Band


@dataclass(frozen=True, eq=False, kw_only=True)
class PairedExperiment(Experiment):
    """The y and the truth of `shown`, with another method's x and its account of the noise.

    Its x is a multiple of the shown x, as i/n is of i/(n + ½). That is a change of unit alone, so a
    band built here and drawn in the shown unit is a band on the shown data.
    """

    shown: Experiment

    @classmethod
    def of(cls, shown: Experiment, own: Experiment) -> "PairedExperiment":
        """`own` is the experiment that the second method would have by itself."""
        same = {part.name: getattr(shown, part.name) for part in fields(Experiment)}
        own_parts: dict[str, Any] = {"x": own.x, "estimator": own.estimator, "assumed": own.assumed}
        return cls(**same | own_parts, shown=shown)

    @cached_property
    def _points(self) -> tuple[Array, Index | slice]:
        """Its grid, and where that lies in the shown one."""
        shown = self.shown
        if np.array_equal(self.x, shown.x):
            return shown.grid, slice(None)
        scaled = shown.grid * (self.x[-1] / shown.x[-1])
        scaled[shown.design_index] = self.x
        # Rounding can merge two points, and then the design's is kept. No method goes beyond 1.
        places = np.concatenate([shown.design_index, np.flatnonzero(scaled <= 1)])
        grid, first = np.unique(scaled[places], return_index=True)
        return frozen(grid), places[first]

    @cached_property
    def grid(self) -> Array:
        return self._points[0]

    @property
    def shown_places(self) -> Index | slice:
        return self._points[1]

    @cached_property
    def curve(self) -> Array | None:
        return None if self.shown.curve is None else frozen(self.shown.curve[self.shown_places])

    def batch(self, replicates: range) -> Batch:
        return self.pair(self.shown.batch(replicates))

    def pair(self, batch: Batch) -> Batch:
        """A batch of the shown experiment, as one of this."""
        return _PairedBatch(
            self, batch.replicates, batch.y, *self.sigma_and_rho(batch.y), batch.truth, batch
        )

    def in_shown_unit(self, points: Array) -> Array:
        """Exact for points of the grid."""
        return np.asarray(np.interp(points, self.grid, self.shown.grid[self.shown_places]))


@dataclass(frozen=True, eq=False)
class _PairedBatch(Batch):
    experiment: PairedExperiment
    shown: Batch

    @cached_property
    def truth_on_grid(self) -> Array:
        if self.experiment.curve is not None:
            return super().truth_on_grid
        return self.shown.truth_on_grid[:, self.experiment.shown_places]


def parse_pin(text: str) -> dict[str, Any]:
    """The checked settings in "posterior,prior=spline", with the name under `set`."""
    if not text:
        return {}
    name, *pairs = (part.strip() for part in text.split(","))
    if name not in SETS:
        raise InputError(f"it must start with a band's name; got {reprlib.repr(name)}.")
    if SETS[name].shape != "band":
        raise InputError(f"{name} is a ball, which has no edges to keep on the plot.")
    own = {
        key: setting
        for key, (_, setting, _) in SETS[name].possible_settings()
        if not setting.display_only
    }
    settings = {"set": name}
    for pair in pairs:
        key, _, value = (part.strip() for part in pair.partition("="))
        if key not in own:
            raise InputError(
                f"write key=value with a setting of {name} ({', '.join(own)}); "
                f"got {reprlib.repr(pair)}."
            )
        if key in settings:
            raise InputError(f"{key} is given twice.")
        settings[key] = own[key].checked(key, value)
    return settings


def pin_text(settings: Mapping[str, Any]) -> str:
    """What `parse_pin` reads as these settings."""
    pairs = (
        f"{key}={str(value).removesuffix('.0') if isinstance(value, float) else value}"
        for key, value in settings.items()
        if key != "set"
    )
    return ",".join([settings["set"], *pairs])


def pin_label(text: str) -> str:
    """The band's name in the menu, with the settings that its pin states."""
    settings = parse_pin(text)
    kind = SETS[settings.pop("set")]
    declared = dict(kind.possible_settings())
    stated = (declared[key].setting.stated(value) for key, value in settings.items())
    return ", ".join([kind.label, *stated])


class Pinned(Setup):
    """Its samples are those of `shown`, which pinning never changes."""

    shown: Setup

    def experiment(self) -> PairedExperiment:
        return _paired(self.shown.experiment(), super().experiment())

    def sample(self) -> Sample:
        if not isinstance(self.source, Simulation):
            return super().sample()
        return _sample(self.experiment(), self.source.replicate)

    def as_shown(self) -> tuple[Sample, Band]:
        """The sample on show and the band on it, both in the unit of x of the plot."""
        sample = self.sample()
        band = _band(self.method, sample)
        if self.observations:
            return sample, band
        paired = self.experiment()
        moved = paired.in_shown_unit
        start = band.claimed_from and float(moved(np.asarray(band.claimed_from)))
        return (
            replace(sample, x=paired.shown.x, grid=moved(sample.grid)),
            replace(band, x=moved(band.x), claimed_from=start, outlines={}, draw=None),
        )


# With these, a slider that moves only the other band does not build the pinned one again.
_paired = lru_cache(maxsize=2)(PairedExperiment.of)
_sample = lru_cache(maxsize=1)(Experiment.sample)
_band = lru_cache(maxsize=1)(Method.build_band)
