"""The interface that every set type meets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import ClassVar, Literal, TypeVar, cast

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.parameters import LEVEL, WHITE_NOISE, Condition
from bandviz.model.sample import Sample
from bandviz.model.subjects import Part
from bandviz.sets.results import Ball, Band
from bandviz.settings.configurable import Configurable


class Guarantee(StrEnum):
    FINITE_SAMPLE = "finite-sample"
    # A finite-sample guarantee with an estimate in place of σ.
    APPROXIMATE = "approximate"
    ASYMPTOTIC = "asymptotic"
    POSTERIOR_MASS = "posterior mass"
    # Simulations support the level, and no theorem does.
    SIMULATED = "by simulation"
    NONE = "none"


# These bands are multiples of a posterior's standard deviation.
CREDIBLE = (Guarantee.POSTERIOR_MASS, Guarantee.SIMULATED)
# For a set that has no level of its own.
_USUAL_LEVEL = 0.95
Region = TypeVar("Region", bound=Band | Ball)


class UnderCorrelation(Enum):
    """What a method does when it is told that the noise is correlated."""

    WITHHELD = auto()
    # It rests on linear statistics, so that a larger σ makes up for the correlation.
    WIDENS = auto()
    # It takes σ as it is, and reads `Sample.correlation` if it needs to.
    MODELS = auto()


@dataclass(frozen=True)
class Claim:
    # One sentence: what the set covers, where, and with what guarantee.
    text: str
    guarantee: Guarantee
    # The whole-curve coverage that the claim points to; None if it points to none.
    target: float | None


@dataclass(frozen=True)
class Assumptions:
    # Whether the truth meets the conditions of the claim; None where that cannot be said.
    hold: bool | None
    # One sentence that says why.
    text: str
    # Where they fail, a few words that follow "broken by".
    culprit: str = "this truth"


@dataclass(frozen=True)
class Suspect:
    """A possible cause of low coverage."""

    # A clause, such as "ℓₙ = 0.1 makes the band too narrow".
    cause: str
    # The setting that removes it, and the values to try, in order.
    key: str
    values: Sequence[float | str]
    # The change in words, with {} for the value.
    change: str


@dataclass(frozen=True)
class Outcomes:
    """For each replicate, whether the set covered and its `size`."""

    hits: Mask
    sizes: Array


class Method(Configurable):
    """A way to build a band or a ball from a sample."""

    menu = "set"
    shape: ClassVar[Literal["band", "ball"]] = "band"
    # The heading that menus list it under.
    family: ClassVar[str] = "Other bands"
    # Whether `build` can raise InputError on a sample that meets its requirements.
    may_refuse: ClassVar[bool] = False
    # Whether a comparison of all sets includes it.
    listed: ClassVar[bool] = True
    # What its guarantee needs of the design and the noise.
    conditions: ClassVar[frozenset[Condition]] = WHITE_NOISE
    under_correlation: ClassVar[UnderCorrelation] = UnderCorrelation.WITHHELD
    max_correlated_n: ClassVar[int | None] = None
    # Whether a local estimate of σ is to be drawn towards the overall one.
    shrunk_noise: ClassVar[bool] = False
    needs_power_of_two: ClassVar[bool] = False
    # On the regular design its formulas take x_i = i/(n + this).
    end_gap: ClassVar[float] = 0.0
    # Above this n, one build or one replicate would hold a server's worker for too long.
    max_n: ClassVar[int | None] = None

    @classmethod
    def plain_name(cls) -> str:
        """Its label, without the technical name that follows in brackets."""
        return cls.label.partition(" (")[0]

    def largest_n(self) -> int | None:
        """`max_n`, unless the limit depends on the settings."""
        return self.max_n

    def largest_uneven_n(self) -> int | None:
        """A lower limit, if there is one, where the gaps in x or the noise vary."""
        return None

    def requires(self) -> frozenset[Condition]:
        """`conditions`, unless they depend on the settings."""
        return self.conditions

    def claim(self, sample: Sample) -> Claim:
        raise NotImplementedError

    def assumptions(self, experiment: Experiment) -> Assumptions:
        """Whether the truth is of the kind that its claim is about."""
        return Assumptions(None, "Nothing is known of the curves that it covers.")

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        """What may make it cover too seldom here. Each is tried before it is named."""
        return iter(())

    def build(self, sample: Sample) -> Band | Ball:
        """The set. It never reads the sample's truth, and draws at random from `sample.rng()`."""
        raise NotImplementedError

    def centre(self, sample: Sample) -> Array | None:
        """The centre of the set that `build` gives; None if that set is refuted."""
        built = self.build(sample)
        return None if isinstance(built, Band) and built.refuted else built.centre

    def set_for(self, sample: Sample) -> Band | Ball:
        """`build`, widened for the subjects that a user's rows may have."""
        return self.for_subjects(self.build(sample), sample)

    def for_subjects(self, found: Region, sample: Sample) -> Region:
        if not (subjects := sample.subjects):
            return found
        level = getattr(self, "level", _USUAL_LEVEL)
        if isinstance(found, Ball):
            margin = found.metric.norm(subjects.margin("curve", found.x, level))
            return replace(found, radius=found.radius + float(margin))
        credible = self.claim(sample).guarantee in CREDIBLE

        def widened(band: Band, part: Part) -> Band:
            margin, centre = subjects.margin(part, band.x, level), band.centre
            # Standard deviations add in squares; a width that allows for a bias adds in full.
            add = np.hypot if credible else np.add
            below, above = add(centre - band.lower, margin), add(band.upper - centre, margin)
            return replace(band, lower=centre - below, upper=centre + above)

        shape = widened(found, "shape")
        outlines = {**found.outlines, "band for the shape": shape}
        return cast(Region, replace(widened(found, "curve"), shape=shape, outlines=outlines))

    def build_band(self, sample: Sample) -> Band:
        """`set_for`, for a caller that has already ruled out a ball."""
        band = self.set_for(sample)
        assert isinstance(band, Band)
        return band

    def judge(self, batch: Batch) -> Outcomes:
        """Build and judge each replicate. Overrides are faster and must agree with this."""
        return judge_each(self.build, batch)


class MethodAtLevel(Method):
    level: float = LEVEL


def judge_each(build: Callable[[Sample], Band | Ball], batch: Batch) -> Outcomes:
    hits, sizes = np.empty(len(batch), dtype=bool), np.empty(len(batch))
    for row, sample in enumerate(batch.samples()):
        result = build(sample)
        hits[row], sizes[row] = result.covers(sample), result.size
    return Outcomes(hits, sizes)
