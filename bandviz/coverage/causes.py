"""Why a set covers too seldom. A cause is named only if changing it mends the coverage."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array
from bandviz.coverage.rate import Coverage, coverage_task
from bandviz.coverage.runner import resumable_step
from bandviz.errors import InputError
from bandviz.model.parameters import Condition
from bandviz.scene.setup import Setup
from bandviz.scene.sources import Simulation
from bandviz.sets.base import Claim, Guarantee, Suspect
from bandviz.sets.requirements import assess

# A claim that coverage tends to 1 counts as met from this rate on.
_NEARLY_ALWAYS = 0.99
# A trial has about this many observations in all, and between so many replicates.
_TRIAL_VALUES = 1_000_000
_FEWEST_REPS, _MOST_REPS = 20, 400
_LARGEST_N_TRIED = 20_000
# For each condition on the noise and the design: the cause if it is broken, and the cure.
_CURES = {
    Condition.NORMAL_NOISE: Suspect("The noise is not normal", "noise_law", ["normal"], "{} noise"),
    Condition.CONSTANT_NOISE: Suspect("The noise varies", "spread", ["constant"], "{} noise"),
    Condition.INDEPENDENT_NOISE: Suspect("The noise is correlated", "correlation", [0], "ρ = {}"),
}
_SLICE_SECONDS = 0.1


def expected_rate(claim: Claim) -> float:
    """A count that lies clearly below this calls for a cause."""
    return min(claim.target or 0.0, _NEARLY_ALWAYS if claim.target == 1 else 1.0)


def explanation(setup: Setup, count: Coverage | None) -> str:
    """Whether the conditions of the set's claim hold and, if the `count` falls short, why."""
    if setup.observations and setup.observations.subjects:
        return f"{setup.source.caveat} It leaves out the subjects, and the set's widening for them."
    if setup.source.caveat:
        return setup.source.caveat
    short = count and count.interval[1] < expected_rate(setup.method.claim(setup.sample()))
    cause = cause_of_shortfall(setup) if short else ""
    return f"{assess(setup.method, setup.experiment()).text} {cause}".rstrip()


@lru_cache(maxsize=64)
def cause_of_shortfall(setup: Setup) -> str:
    """The first suspect whose change clearly raises the coverage, and to what the claim expects."""
    if not isinstance(setup.source, Simulation):
        return ""
    expected, before = expected_rate(setup.method.claim(setup.sample())), None
    for suspect in _suspects(setup):
        for value in suspect.values:
            # A value may lie outside its setting's range.
            with suppress(InputError):
                after = _trial(_changed(setup, suspect.key, value), expected)
                if after.interval[1] < expected:
                    continue
                before = before or _trial(setup, 0)
                if before.interval[1] < after.interval[0]:
                    return (
                        f"{suspect.cause}: with {suspect.change.format(value)} it covers "
                        f"{after.hits} of {after.reps} samples."
                    )
    return ""


def _suspects(setup: Setup) -> Iterator[Suspect]:
    method, experiment = setup.method, setup.experiment()
    broken = method.requires() & experiment.breaches().keys()
    yield from (cure for condition, cure in _CURES.items() if condition in broken)
    yield from method.suspects(experiment)
    asymptotic = method.claim(setup.sample()).guarantee == Guarantee.ASYMPTOTIC
    if asymptotic and assess(method, experiment).hold is not False:
        n = len(experiment.x)
        larger = [n * factor for factor in (8, 64) if n * factor <= _LARGEST_N_TRIED]
        cause = f"The claim is about large n, and n = {n:,} is too small for it"
        yield Suspect(cause, "n", larger, "n = {:,}")


def _changed(setup: Setup, key: str, value: float | str) -> Setup:
    """A truth from the prior shares the method's c, but is to stay as it is."""
    if key in setup.method.keys():  # noqa: SIM118
        return replace(setup, method=setup.method.changed(**{key: value}))
    return setup.changed(**{key: value})


def _trial(setup: Setup, expected: float) -> Coverage:
    """It stops as soon as the count is clearly below the `expected` rate."""
    task = coverage_task(setup.method, setup.experiment())
    # A method that judges one sample at a time is many times slower.
    values = _TRIAL_VALUES if task.largest_batch > 1 else _TRIAL_VALUES // 50
    reps = int(np.clip(values // len(task.experiment.x), _FEWEST_REPS, _MOST_REPS))
    sums = _sums(setup, range(_FEWEST_REPS))
    if Coverage.of(sums).interval[1] >= expected and reps > _FEWEST_REPS:
        sums = sums + _sums(setup, range(_FEWEST_REPS, reps))
    return Coverage.of(sums)


def _sums(setup: Setup, replicates: range) -> Array:
    """It goes on from where an unfinished trial of these replicates stopped."""
    task, kept = coverage_task(setup.method, setup.experiment()), _kept(setup, replicates)
    while (done := int((sums := kept.sums)[0])) < len(replicates):
        with resumable_step():
            # The array is replaced whole, so two threads at one trial count no replicate twice.
            kept.sums = sums + task.sums(replicates[done:], _SLICE_SECONDS)
    return sums


class _Kept:
    sums: Array = np.zeros(1)


@lru_cache(maxsize=1024)
def _kept(setup: Setup, replicates: range) -> _Kept:
    return _Kept()
