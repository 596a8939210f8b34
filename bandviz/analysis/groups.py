"""One band for each group of a user's data, and for two groups a band for their difference."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bandviz.analysis.setup import Setup
from bandviz.analysis.sources import OwnData
from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.sample import Sample
from bandviz.model.subsets import split
from bandviz.probes.answers import Answers, listed, runs
from bandviz.probes.linear import Span
from bandviz.sets.base import Guarantee, Method
from bandviz.sets.results import Band
from bandviz.wording import percent

# These bands are multiples of a posterior's standard deviation.
_CREDIBLE = (Guarantee.POSTERIOR_MASS, Guarantee.SIMULATED)
_PROVED = (Guarantee.FINITE_SAMPLE, Guarantee.APPROXIMATE, Guarantee.ASYMPTOTIC)


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    setup: Setup
    sample: Sample
    band: Band

    @cached_property
    def answers(self) -> Answers | None:
        return Answers.of(self.band)


@dataclass(frozen=True, eq=False)
class Comparison:
    column: str
    groups: list[Group]
    # For each group that has no band, the reason.
    left_out: dict[str, str]
    # The second group less the first, or the reason why there is no such band.
    difference: Band | str

    @classmethod
    def of(cls, setup: Setup) -> "Comparison":
        source, method = setup.source, setup.method
        assert isinstance(source, OwnData)
        assert source.given.groups
        if method.shape != "band":
            raise InputError("Groups are compared by bands, and " + method.named() + " is a ball.")
        rows, groups, refused = split(source.given), [], {}
        for number, name in enumerate(rows.parts, 1):
            own = replace(setup, source=replace(source, group_shown=str(number)))
            try:
                groups.append(Group(name, own, own.sample(), method.build_band(own.sample())))
            except InputError as problem:
                refused[name] = str(problem)
        if not groups:
            raise InputError(next(iter(refused.values())))
        difference: Band | str = ""
        if len(groups) == 2:
            try:
                difference = difference_band(method, groups[0].sample, groups[1].sample)
            except InputError as problem:
                difference = str(problem)
        return cls(source.given.groups.column, groups, rows.left_out | refused, difference)

    @property
    def difference_name(self) -> str:
        return f"{self.groups[1].name} minus {self.groups[0].name}"

    def signs(self) -> dict[str, list[Span]]:
        """The stretches in which the band for the difference lies above zero, and below."""
        band = self.difference
        if isinstance(band, str):
            return {}
        return {"above": runs(band.x, band.lower > 0), "below": runs(band.x, band.upper < 0)}

    def sentence(self) -> str:
        """What the difference shows, and which groups are missing."""
        missing = [f"Group {name!r} is left out. {why}" for name, why in self.left_out.items()]
        return " ".join(filter(None, [self._difference_sentence(), *missing]))

    def remarks(self) -> list[str]:
        """How each group's noise was read, where that is worth a word."""
        return [f"In {g.name!r}: {text}" for g in self.groups for text in g.setup.source.remarks()]

    def claim(self) -> str:
        first = self.groups[0]
        claim = first.setup.method.claim(first.sample)
        text = f"Each group has a band of its own. {claim.text}"
        if isinstance(self.difference, str):
            return text
        if claim.target is None:
            return f"{text} The band for the difference promises nothing as a whole."
        aim = "has the same guarantee, at" if claim.guarantee in _PROVED else "aims at"
        level = percent(claim.target)
        return f"{text} The band for the difference {aim} {level} for all shared x at once."

    def _difference_sentence(self) -> str:
        if isinstance(self.difference, str):
            return self.difference
        first, second = self.groups
        write = first.sample.x_text
        found = [
            f"{side} {first.name!r} throughout {listed(spans, write)}"
            for side, spans in self.signs().items()
            if spans
        ]
        if not found:
            return (
                f"The band for the difference holds zero everywhere: {first.name!r} and "
                f"{second.name!r} may have the same curve, which does not show that they do."
            )
        return f"If the band for the difference covers, {second.name!r} is {', and '.join(found)}."


def difference_band(method: Method, first: Sample, second: Sample) -> Band:
    """A band for the second curve less the first, at the x of either within the range of both."""
    x = np.union1d(first.x, second.x)
    x = x[(x >= max(first.x[0], second.x[0])) & (x <= min(first.x[-1], second.x[-1]))]
    if len(x) < 2:
        raise InputError(
            "The two groups share no stretch of x, so they have no difference to show."
        )
    guarantee = method.claim(first).guarantee
    if guarantee not in _CREDIBLE and (level := getattr(method, "level", None)):
        # Each band takes half of the risk.
        halved: dict[str, Any] = {"level": (1 + level) / 2}
        method = replace(method, **halved)
    bands = [method.build_band(replace(s, grid=np.union1d(s.grid, x))) for s in (first, second)]
    for band in bands:
        if band.refuted:
            raise InputError(f"There is no band for the difference. {band.refuted}")
        x = x[np.isin(x, band.x[band.judged] if guarantee in _PROVED else band.x)]
    if len(x) < 2:
        raise InputError(
            "This band speaks only of each group's own x, and the groups have too few in common "
            "for a difference: choose another set."
        )
    (low_1, centre_1, high_1), (low_2, centre_2, high_2) = (_at(band, x) for band in bands)
    centre = centre_2 - centre_1
    if guarantee not in _CREDIBLE:
        # Such a width may allow for a bias, and two biases may add in full.
        return Band(x, centre, low_2 - high_1, high_2 - low_1)
    # Independent standard deviations add in squares.
    below = np.hypot(centre_2 - low_2, high_1 - centre_1)
    return Band(x, centre, centre - below, centre + np.hypot(high_2 - centre_2, centre_1 - low_1))


def _at(band: Band, x: Array) -> Array:
    return np.stack([band.lower, band.centre, band.upper])[:, np.searchsorted(band.x, x)]
