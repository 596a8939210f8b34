"""Where a page's data come from."""

from dataclasses import dataclass

from dash import html
from dash.development.base_component import Component

from bandviz.model.observations import SIMULATION_KEYS, Observations
from bandviz.analysis.sources import CAVEAT, fitted_experiment
from bandviz.reading.snapshot import read_snapshot
from bandviz.figures.look import Figure
from bandviz.figures.units import of_observations
from bandviz.model.experiment import Experiment
from bandviz.model.sample import Sample
from bandviz.model.truths import TRUTHS
from bandviz.scene import Scene
from bandviz.sets.explanation import Explanation, explain
from bandviz.sets.registry import SETS
from bandviz.sets.results import Ball, Band
from bandviz.analysis.setup import scene_experiment
from bandviz.web.parts import control
from bandviz.web.uploads import take_back


class Source:
    """The scene's simulated truth."""

    def sample(self, scene: Scene) -> Sample:
        """The sample to show, checked against the scene's set type."""
        return self.experiment(scene).sample(scene.replicate)

    def experiment(self, scene: Scene) -> Experiment:
        """What a counter repeats."""
        return scene_experiment(scene)

    def explain(self, scene: Scene, sample: Sample, result: Band | Ball) -> Explanation:
        return explain(scene, self.experiment(scene), sample, result)

    def inactive(self, scene: Scene) -> dict[str, str]:
        """The sample's settings that do nothing here, with the reason."""
        unused = {"alpha", "beta"}.difference(TRUTHS[scene.truth].settings)
        reasons = dict.fromkeys(unused, "This truth does not depend on it.")
        return reasons | {"scatter": "It applies to your own data."}

    def dress(self, figure: Figure) -> Figure:
        """Give a figure of the sample the source's axis titles and units."""
        return figure


@dataclass(frozen=True)
class Upload(Source):
    """A user's own data."""

    observations: Observations

    def sample(self, scene: Scene) -> Sample:
        sample = self.observations.sample(scene)
        SETS[scene.set].check(scene, sample.n, regular=False)
        return sample

    def experiment(self, scene: Scene) -> Experiment:
        return fitted_experiment(scene, self.observations)

    def explain(self, scene: Scene, sample: Sample, result: Band | Ball) -> Explanation:
        return Explanation(CAVEAT)

    def inactive(self, scene: Scene) -> dict[str, str]:
        reasons = dict.fromkeys([*SIMULATION_KEYS, "pace"], "It applies to a simulation.")
        reasons["modulator"] = "Your data always get the nested one."
        given = self.observations.error is not None
        return reasons | ({"scatter": "Your error column gives the noise."} if given else {})

    def dress(self, figure: Figure) -> Figure:
        return of_observations(figure, self.observations)


def read_source(payload: object) -> Source:
    """The source that the browser's `bandviz.source.payload()` describes."""
    return Source() if payload is None else Upload(take_back(payload))


def source_from_csv(csv: str) -> Upload:
    """The data that a deck carries."""
    return Upload(read_snapshot(csv))


def source_picker(downloads: bool = True) -> Component:
    """The top of the controls on pages that show a sample; the browser fills it.

    Without `downloads` of the scene's set, it offers the figure alone.
    """
    parts = [html.Div(id="source-bar"), control("scatter", optional=True)]
    return html.Div(parts, id="source-picker", className="with-set" if downloads else "")
