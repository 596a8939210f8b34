"""Rows that are not what they seem: a few doses, bursts, small errors, subjects, a short series.

Each kind draws a fresh curve, design and noise, and the tests and the benchmark share them.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

import bandviz
from tests.support.local_band import autoregressive


@dataclass
class Draw:
    x: np.ndarray
    noise: np.ndarray
    curve: object
    # Further columns of the file. Only `error` and `group` are chosen.
    more: dict = field(default_factory=dict)

    def fit(self, **settings):
        frame = pd.DataFrame({"x": self.x, "y": self.curve(self.x) + self.noise, **self.more})
        chosen = {role: role for role in ("error", "group") if role in self.more}
        data = bandviz.read(frame.to_csv(index=False).encode(), delimiter="comma", **chosen)
        return bandviz.fit(data, **settings)


def waves(rng, span, size):
    """Flat one time in four, and else a line and two slow sines."""
    slope, *heights = size * rng.normal(size=3) * (rng.random() > 0.25)
    cycles, phases = rng.uniform(0.3, 1.5, 2), rng.uniform(0, 2 * np.pi, 2)
    return lambda x: (
        slope * x / span + np.sin(np.outer(2 * np.pi * x / span, cycles) + phases) @ heights
    )


def doses(rng):
    """A log-logistic fall over 6 to 10 doses with a control, and 2 to 5 rows at each."""
    levels = np.append(0, rng.choice([2, 3]) ** np.arange(rng.integers(5, 10)))
    half, steepness = levels[-1] ** rng.uniform(0.25, 0.7), rng.uniform(1, 4)
    x = np.repeat(levels, rng.integers(2, 6)).astype(float)
    noise = rng.uniform(1, 6) * rng.normal(size=len(x))
    return Draw(x, noise, lambda x: 100 / (1 + (x / half) ** steepness))


def replicates(rng):
    """Technical replicates: 8 to 30 x, at each of which the rows share an error."""
    count, rows = rng.integers(8, 31), rng.integers(3, 6)
    shared = np.repeat(rng.uniform(1, 3) * rng.normal(size=count), rows)
    x = np.repeat(np.linspace(0, 1, count), rows)
    return Draw(x, shared + rng.normal(size=len(x)), waves(rng, 1, 2))


def nights(rng):
    """15 to 40 nights of 4 to 12 rows, minutes apart, which share the night's error."""
    count = rng.integers(15, 41)
    night = np.repeat(np.arange(count), rng.integers(4, 13, count))
    x = rng.choice(200, count, replace=False)[night] + rng.uniform(0, 0.05, len(night))
    shared = rng.uniform(0.7, 3) * rng.normal(size=count)
    return Draw(x, shared[night] + rng.normal(size=len(x)), waves(rng, 200, 2))


def nights_with_errors(rng):
    """The errors are those within a night."""
    drawn = nights(rng)
    drawn.more["error"] = np.ones(len(drawn.x))
    return drawn


def small_errors(rng, factors=(1.3, 4)):
    n = rng.integers(40, 300)
    error = rng.uniform(0.5, 1.5, n)
    noise = rng.uniform(*factors) * error * rng.normal(size=n)
    return Draw(rng.random(n), noise, waves(rng, 1, 3), {"error": error})


def right_errors(rng):
    return small_errors(rng, (1, 1))


def subjects(rng, slopes=0.0, curve=None):
    """5 to 20 subjects at the same 8 to 40 times, with offsets of 1 to 4 times the noise."""
    count, times = rng.integers(5, 21), rng.integers(8, 41)
    who, x = np.repeat(np.arange(count), times), np.tile(np.linspace(0, 1, times), count)
    offsets, turns = rng.uniform(1, 4) * rng.normal(size=count), slopes * rng.normal(size=count)
    noise = offsets[who] + turns[who] * x + rng.normal(size=len(x))
    return Draw(x, noise, curve or waves(rng, 1, 2), {"rat": who + 1})


def subjects_with_slopes(rng):
    return subjects(rng, slopes=rng.uniform(1, 6))


def wandering_subjects(rng):
    """Each subject also has AR(1) noise of its own."""
    drawn = subjects(rng)
    count = drawn.more["rat"].max()
    drawn.noise += 2 * autoregressive(0.85, (count, len(drawn.x) // count), rng).ravel()
    return drawn


def staggered_subjects(rng):
    """30 to 100 subjects, each seen 2 to 6 times from an age of its own."""
    count = rng.integers(30, 101)
    who = np.repeat(np.arange(count), rng.integers(2, 7, count))
    x = rng.uniform(0, 8, count)[who] + rng.uniform(0, 2, len(who))
    noise = rng.uniform(1, 3) * rng.normal(size=count)[who] + rng.normal(size=len(x))
    return Draw(x, noise, waves(rng, 10, 2), {"child": [f"c{i}" for i in who]})


def equal_arms(rng):
    curve, slopes = waves(rng, 1, 2), rng.choice([0, 3])
    arms = [subjects(rng, slopes, curve) for _ in "ab"]
    sizes = [len(arm.x) for arm in arms]
    more = {"rat": np.append(arms[0].more["rat"], 100 + arms[1].more["rat"])}
    x, noise = np.append(arms[0].x, arms[1].x), np.append(arms[0].noise, arms[1].noise)
    return Draw(x, noise, curve, more | {"group": np.repeat(["a", "b"], sizes)})


def short_series(rng):
    """A constant under ρ = 0.8, for 12 to 60 years."""
    n = rng.integers(12, 61)
    return Draw(2000.0 + np.arange(n), autoregressive(0.8, (1, n), rng)[0], np.zeros_like)


def holds(band, truth):
    return bool(((band.lower <= truth) & (truth <= band.upper)).all())


def noticed(drawn, fit):
    """Whether a shared error, subjects or errors that are too small were reported."""
    said = " ".join(fit.setup.source.remarks())
    return any(words in said for words in ("share an error", "subjects", "multiplied"))


def covered(drawn, fit):
    return holds(fit, drawn.curve(fit.x))


def lead_is_right(drawn, fit):
    if not (lead := fit.lead):
        return True
    return lead.low <= np.diff(drawn.curve(np.array([lead.x_from, lead.x_to])))[0] <= lead.high


def slope_covered(drawn, fit):
    band = fit.slope.table()
    return holds(band, (drawn.curve(fit.x + 1e-6) - drawn.curve(fit.x - 1e-6)) / 2e-6)


def arms_differ(drawn, fit):
    return bool(fit.difference.above or fit.difference.below)


def found_without_doubt(drawn, fit):
    return bool(fit.lead) and "ρ" not in fit.answers.sentence


def rates(kind, checks, reps, seed=0, **settings):
    """For each of `checks`, its mean over `reps` fits to fresh draws of this `kind`."""
    rng = np.random.default_rng(seed)
    draws = (kind(rng) for _ in range(reps))
    fits = ((drawn, drawn.fit(**settings)) for drawn in draws)
    return np.mean([[check(drawn, fit) for check in checks] for drawn, fit in fits], axis=0)
