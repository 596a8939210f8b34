"""Where a page's data come from."""

from dash import html
from dash.development.base_component import Component

from bandviz.figures.look import Figure
from bandviz.sampling.experiment import Experiment
from bandviz.sampling.sample import Sample
from bandviz.sampling.truths import TRUTHS
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from bandviz.sets.simulation import scene_experiment


class Source:
    """The scene's simulated truth."""

    def sample(self, scene: Scene) -> Sample:
        """The sample to show, checked against the scene's set type."""
        return self.experiment(scene).sample(scene.replicate)

    def experiment(self, scene: Scene) -> Experiment:
        """What a counter repeats."""
        return scene_experiment(scene)

    def assumptions(self, scene: Scene) -> str:
        return SETS[scene.set].assumptions(scene, self.experiment(scene)).text

    def inactive(self, scene: Scene) -> dict[str, str]:
        """The sample's settings that do nothing here, with the reason."""
        unused = {"alpha", "beta"}.difference(TRUTHS[scene.truth].settings)
        return dict.fromkeys(unused, "This truth does not depend on it.")

    def dress(self, figure: Figure) -> Figure:
        """Give a figure of the sample the source's axis titles and units."""
        return figure


def read_source(payload: object) -> Source:
    """The source that the browser's `bandviz.source.payload()` describes."""
    return Source()


def source_picker() -> Component:
    """The top of the controls on pages that show a sample."""
    return html.Div(id="source-picker")
