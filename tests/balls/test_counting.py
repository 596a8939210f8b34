from functools import partial

import numpy as np
import pytest

from bandviz.coverage.runner import Task
from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth
from bandviz.probes.linear import block_average, block_difference, surface_curves
from bandviz.probes.models import check_polynomial
from bandviz.probes.peaks import curve_peak, probe_peaks
from bandviz.probes.tools import Blocks, judge_probes
from bandviz.scene import Scene
from bandviz.sets.balls.weighted import weighted_ball
from tests.support.scenes import experiment_of, method_of, probe_outcomes

# A small ball, so that probes do miss.
SMALL = {"set": "pivot-ball", "radius": "published", "level": 0.5}


def one_by_one(scene, batch):
    for row in range(len(batch)):
        yield method_of(scene).build(batch.sample(row)), batch.truth[row]


@pytest.mark.parametrize("regular", [True, False])
def test_blocks_against_each_replicates_own_intervals(regular):
    scene = Scene(**SMALL, truth="f1", n=60, probes="0 to 0.4, 0.6 to 1 minus 0 to 0.5, 7 to 8")
    experiment = experiment_of(scene)
    if not regular:
        errors = np.linspace(0.2, 2, 60)
        experiment = Experiment(experiment.x**2, experiment.truth, errors, 0, design=Observed())
    batch, x = experiment.batch(range(100)), experiment.x
    expected = [
        block_average(ball, (0, 0.4)).holds(f[x <= 0.4].mean())
        and block_difference(ball, (0.6, 1), (0, 0.5)).holds(
            f[x >= 0.6].mean() - f[x <= 0.5].mean()
        )
        for ball, f in one_by_one(scene, batch)
    ]
    covered, right = probe_outcomes(scene, batch.experiment, batch.replicates)
    assert list(right) == expected
    assert np.array_equal(covered, method_of(scene).judge(batch).hits)
    assert right[covered].all()
    assert covered.sum() < right.sum() < 100


@pytest.mark.parametrize("terms", [8, 10])
def test_peaks_against_the_full_search(terms):
    settings = {"truth": "peaks", "terms": terms, "windows": "0.15 to 0.5"}
    scene = Scene(set="pivot-ball", level=0.5, n=150, **settings)
    batch, expected = experiment_of(scene).batch(range(50)), []
    for ball, f in one_by_one(scene, batch):
        (peak,) = probe_peaks(ball, [(0.15, 0.5)], terms=terms)
        at, height = curve_peak(ball.x, f, (0.15, 0.5))
        held = (
            peak.location[0] <= at <= peak.location[1]
            and peak.height[0] <= height <= peak.height[1]
        )
        # The truth is not a sum of so few cosines, so to refute that is right.
        expected.append(bool(held or peak.refuted))
    assert list(probe_outcomes(scene, batch.experiment, batch.replicates)[1]) == expected
    assert 0 < sum(expected) < 50


def test_under_a_false_assumption_peaks_miss_while_the_ball_covers():
    scene = Scene(set="baraud-ball", truth="bumps", n=150, terms=24, windows="0.15 to 0.5")
    covered, right = probe_outcomes(scene, experiment_of(scene), range(10))
    assert (covered & ~right).any()


def test_only_the_rejection_of_a_true_family_is_wrong():
    scene = Scene(**SMALL, n=60, tool="models")
    batch = experiment_of(scene, Truth(lambda x: 3 * x)).batch(range(40))
    expected = [not check_polynomial(ball, 1).rejected for ball, _ in one_by_one(scene, batch)]
    assert list(probe_outcomes(scene, batch.experiment, batch.replicates)[1]) == expected
    assert 0 < sum(expected) < 40
    assert probe_outcomes(scene.replace(tool="block"), batch.experiment, batch.replicates)[1].all()


def test_out_of_time_it_judges_one_replicate():
    scene = Scene(set="pivot-ball")
    task = Task(experiment_of(scene), partial(judge_probes, method_of(scene), [Blocks()]))
    assert len(task.rows(range(100), seconds=0)) == 1


def test_blocks_as_people_write_them():
    text = " 3 to −1 ,25% TO 100%  minus 1e0 to 2, 1970-01-02 to 1970-01-03T12:00,"
    questions = Scene(probes=text).build(Blocks).questions(np.arange(9.0))
    assert [q.spans for q in questions] == [((-1, 3),), ((2, 8), (1, 2)), ((1, 2.5),)]


@pytest.mark.parametrize(
    "text",
    [
        "0,1 to 0,3",
        "nan to 1",
        "% to 1",
        "1 to 2 to 3",
        "1 to 2 minus 1 to 2 minus 1 to 2",
        "2001-13-01 to 5",
        "0 to 1," * 13,
    ],
)
def test_a_list_that_cannot_be_read_gets_the_form(text):
    with pytest.raises(InputError, match="probes must be up to 12 blocks, such as"):
        Scene(probes=text)


def test_surface_curves_lie_on_the_surface():
    x = np.linspace(0, 1, 30) ** 3
    ball = weighted_ball(x, np.sin(6 * x), 0.1 + x)
    curves = surface_curves(ball, 6, np.random.default_rng(0))
    assert [ball.distance(curve) for curve in curves] == pytest.approx([ball.radius] * 6)
