"""What many tests need of a scene. A `Truth` or a user's `Observations` may replace its truth."""

from functools import partial

from bandviz.coverage.rate import HIT, SIZE, Coverage, coverage_task
from bandviz.coverage.runner import Task
from bandviz.model.own_truth import OwnFunction
from bandviz.model.truths import Truth
from bandviz.probes.tools import TOOLS, judge_probes
from bandviz.scene import Scene
from bandviz.sets.base import Outcomes


def method_of(scene):
    return scene.setup().method


def experiment_of(scene, data=None):
    return scene.setup(OwnFunction.of(data) if isinstance(data, Truth) else data).experiment()


def built(**settings):
    setup = Scene(**settings).setup()
    return setup.method.build(setup.sample())


def coverage_of(scene, reps, experiment=None):
    """Over the first `reps` replicates of `experiment`, or else of the scene's own."""
    task = coverage_task(method_of(scene), experiment or experiment_of(scene))
    return Coverage.of(task.sums(range(reps)))


def outcomes_of(scene, replicates):
    rows = coverage_task(method_of(scene), experiment_of(scene)).rows(replicates)
    return Outcomes(rows[:, HIT] == 1, rows[:, SIZE])


def probe_outcomes(scene, experiment, replicates):
    """For each replicate, whether the ball covered, and whether the scene's probes were right."""
    tools = [scene.build(TOOLS[name]) for name in {"block", "peaks", scene.tool}]
    task = Task(experiment, partial(judge_probes, method_of(scene), tools))
    return task.rows(replicates).T == 1
