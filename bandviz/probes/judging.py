"""How often all of a scene's probes are right at once."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from bandviz.arrays import Array, Mask, interpolate_rows
from bandviz.analysis.coverage import batches
from bandviz.errors import InputError
from bandviz.probes.linear import Span, block_weights, reach
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, curve_peak, probe_peaks, window_points
from bandviz.probes.questions import (
    answerable,
    block_questions,
    model_checks,
    peak_terms,
    window_questions,
)
from bandviz.model.experiment import Batch, Experiment
from bandviz.scene import Scene
from bandviz.sets.balls.base import BallSet, Fits, Rows, split
from bandviz.sets.balls.cosines import orthonormal_cosines
from bandviz.sets.registry import SETS
from bandviz.sets.results import Ball

# A truth this near a family, as a share of its own variation, is a member of it.
_MEMBER = 1e-6
# As a share of the range of x.
_NUDGE = 0.002


@dataclass(frozen=True)
class ProbeOutcomes:
    """For each replicate, whether the ball covered, and whether every probe was right."""

    covered: Mask
    right: Mask


def scene_ball(scene: Scene) -> BallSet:
    set_type = SETS[scene.set]
    if not isinstance(set_type, BallSet):
        raise InputError(f"Probes need a ball, and {scene.set} is a band: try pivot-ball.")
    return set_type


def judge_probes(
    scene: Scene, experiment: Experiment, replicates: range, seconds: float | None = None
) -> ProbeOutcomes:
    """Judge the listed blocks and peaks, and the model checks if they are the scene's `tool`.

    Given `seconds`, stop after about that long, but after one replicate at least.
    """
    deadline, outcomes = time.perf_counter() + (math.inf if seconds is None else seconds), []
    source = batches(experiment, replicates, seconds)
    # By the replicate, since one that needs a search costs as much as a thousand others.
    for outcome in chain.from_iterable(_outcomes(scene, batch) for batch in source):
        outcomes.append(outcome)
        if time.perf_counter() > deadline:
            break
    return ProbeOutcomes(*np.array(outcomes).T)


def _outcomes(scene: Scene, batch: Batch) -> Iterator[tuple[bool, bool]]:
    x, terms = batch.x, peak_terms(scene, len(batch.x))
    blocks = [block_weights(x, *block.spans) for block in answerable(block_questions(scene, x))]
    weights = np.reshape(blocks, (-1, len(x)))
    windows = [window.spans[0] for window in answerable(window_questions(scene, x))]
    checks = model_checks(scene.degree).values() if scene.tool == "models" else ()
    for rows, truth in split(batch):
        fits = scene_ball(scene).fit(scene, rows)
        errors = truth - fits.centres
        covered = rows.metric.norm(errors) <= fits.radii
        allowed = np.outer(fits.radii, reach(rows.metric, weights))
        blocks_right = np.all(np.abs(errors @ weights.T) <= allowed, axis=1)
        witnessed = _witnessed(rows, fits, windows, terms, truth)
        for row, curve in enumerate(truth):
            ball = fits.ball(rows, row)
            right = (
                blocks_right[row]
                # A ball that holds the truth cannot reject the truth's family.
                and (covered[row] or not any(_wronged(check, ball, curve) for check in checks))
                and (witnessed[row] or _peaks_right(ball, windows, terms, curve))
            )
            yield covered[row], right


def peak_holds(peak: Peak, x: Array, truth: Array) -> bool:
    """Whether the true peak's height and location lie in their intervals."""
    location, height = curve_peak(x, truth, peak.window)
    return peak.location[0] <= location <= peak.location[1] and (
        peak.height[0] <= height <= peak.height[1]
    )


def cosine_gap(ball: Ball, curve: Array, terms: int) -> float:
    """The distance from `curve` to the sums of the first `terms` cosines; 0 if it is one."""
    columns, whitened = orthonormal_cosines(ball.x, ball.metric, terms), ball.metric.whiten(curve)
    gap = float(np.sqrt(np.mean((whitened - columns @ (whitened @ columns)) ** 2)))
    return 0.0 if _negligible(gap, ball, curve) else gap


def _witnessed(rows: Rows, fits: Fits, windows: list[Span], terms: int, truth: Array) -> Mask:
    """Replicates whose peak probes are sure to be right, found without the search.

    They are right if the ball holds two sums of cosines that peak at the true height, one on either
    side of the true location. The truth, moved a little each way, nearly always gives such a pair.
    """
    x, metric, sure = rows.x, rows.metric, np.ones(len(truth), dtype=bool)
    if not windows:
        return sure
    columns = orthonormal_cosines(x, metric, terms)
    for side in (-1, 1):
        moved = interpolate_rows(x, truth, x - side * _NUDGE * np.ptp(x))
        witness = metric.colour(metric.whiten(moved) @ columns @ columns.T)
        for points in (window_points(x, window) for window in windows):
            true, found = truth[:, points], witness[:, points]
            lift = true.max(axis=1, keepdims=True) - found.max(axis=1, keepdims=True)
            sure &= side * (found.argmax(axis=1) - true.argmax(axis=1)) >= 0
            sure &= metric.norm(witness + lift - fits.centres) < fits.radii
    return sure


def _peaks_right(ball: Ball, windows: list[Span], terms: int, truth: Array) -> bool:
    peaks = probe_peaks(ball, windows, terms=terms)
    if peaks[0].refuted:
        # The only claim left is that the assumption is false.
        return cosine_gap(ball, truth, terms) > 0
    return all(peak_holds(peak, ball.x, truth) for peak in peaks)


def _wronged(check: Callable[[Ball], ModelCheck], ball: Ball, truth: Array) -> bool:
    """Whether the ball rejects a family to which the truth belongs."""
    if not check(ball).rejected:
        return False
    return _negligible(check(replace(ball, centre=truth)).distance, ball, truth)


def _negligible(distance: float, ball: Ball, curve: Array) -> bool:
    variation = ball.metric.norm(curve - curve.mean())
    return bool(distance <= _MEMBER * variation + 1e-12 * ball.metric.norm(curve))
