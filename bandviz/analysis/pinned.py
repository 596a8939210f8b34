"""A pinned band: a second method, with settings of its own, on the samples of the first."""

import reprlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from bandviz.analysis.coverage import HIT, coverage_task
from bandviz.analysis.runner import Task
from bandviz.analysis.setup import Setup
from bandviz.analysis.sources import Simulation
from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.retold import Retold
from bandviz.model.sample import Sample
from bandviz.sets.base import Method
from bandviz.sets.registry import SETS
from bandviz.sets.results import Band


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

    def experiment(self) -> Retold:
        return _retold(self.shown.experiment(), super().experiment())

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
        retold = self.experiment()
        moved = retold.in_shown_unit
        start = band.claimed_from and float(moved(np.asarray(band.claimed_from)))
        return (
            replace(sample, x=retold.shown.x, grid=moved(sample.grid)),
            replace(band, x=moved(band.x), claimed_from=start, outlines={}, draw=None),
        )

    def counted_before(self, task: Task) -> Task:
        """`task`, which is on the shown experiment, with this band's hits as a first column."""
        retold = self.experiment()
        own = coverage_task(self.method, retold)

        def measure(batch: Batch) -> Array:
            return np.column_stack([own.measure(retold.retell(batch))[:, HIT], task.measure(batch)])

        return replace(task, measure=measure)


# With these, a slider that moves only the other band does not build the pinned one again.
_retold = lru_cache(maxsize=2)(Retold.of)
_sample = lru_cache(maxsize=1)(Experiment.sample)
_band = lru_cache(maxsize=1)(Method.build_band)
