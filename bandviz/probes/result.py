"""Questions put to a confidence ball. All the answers are right whenever the ball covers."""

from dataclasses import dataclass
from typing import Any

from bandviz.errors import InputError
from bandviz.plotting.look import Figure, Look
from bandviz.probes.figures import BallPlot, probe_figure
from bandviz.probes.questions import list_items
from bandviz.probes.sentences import Finding, ball_facts, finding_of
from bandviz.probes.tools import ListTool, Tool, as_ball
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns
from bandviz.scene import Scene
from bandviz.scene.setup import DECORATIONS, Setup
from bandviz.sets.results import Ball


@dataclass(frozen=True, eq=False, repr=False)
class ProbeResult(Result):
    ball: Ball
    tool: Tool
    # The full results behind the table.
    answers: Any

    @classmethod
    def of(cls, scene: Scene, setup: Setup, kind: type[Tool]) -> "ProbeResult":
        sample = setup.sample()
        ball, tool = as_ball(setup.method).set_for(sample), scene.build(kind, axes=sample.axes)
        assert isinstance(ball, Ball)
        return cls(scene, setup, ball, tool, tool.answers(ball))

    def picture(self, look: Look) -> BallPlot:
        return BallPlot(self.sample, self.ball, look, self.scene.reveal)

    def finding(self) -> Finding:
        return finding_of(self.tool, self.answers, self.picture(Look()))

    def facts(self) -> str:
        return ball_facts(self.picture(Look()))

    def refuse_unanswered(self) -> None:
        """A page lists a probe that has no answer, with the reason; a call raises it."""
        if not isinstance(self.tool, ListTool):
            return
        questions, key = self.tool.questions(self.ball.x), self.tool.asked_by
        if not questions:
            raise InputError(f"{key} is empty: list at least one stretch, such as '25% to 50%'.")
        for question in questions:
            if question.problem:
                raise InputError(f"Number {question.number} in {key}: {question.problem}")

    def columns(self) -> Columns:
        asking = self._asking()
        if asking == "":
            raise InputError("There is no probe with an answer yet: drag across the plot.")
        tool = self.tool.changed(**{self.tool.asked_by: asking})
        return self._in_own_x(tool.columns(self.answers))

    def origin(self) -> Origin:
        tool, method = self.tool, self.setup.method
        return Origin(
            self.scene.replace(**{tool.asked_by: self._asking()}),
            self.setup,
            f"{tool.label} · {method.label} · guarantee: {self.claim.guarantee}",
            f"probes {tool.name} {method.name}",
            self.acting(),
            "bandviz.probe({data}{settings})",
            stated={"set", "truth"},
            page="probes",
            view={"tool": tool.name},
            remarks=[tool.condition(self.sample.n).rstrip(".")],
        )

    def acting(self) -> set[str]:
        return {*self.setup.keys(), *self.tool.keys(), "reveal"} - DECORATIONS

    def _asking(self) -> Any:
        """The setting that asks the question. A page lists probes that have no answer, too."""
        asked = getattr(self.scene, self.tool.asked_by)
        if not isinstance(self.tool, ListTool):
            return asked
        items = list_items(asked)
        return ", ".join(items[probe.number - 1] for probe in self.tool.answerable(self.ball.x))

    def summary(self) -> str:
        table = self.table().to_string(index=False, max_rows=24)
        terms = [self.claim.text, self.tool.condition(self.sample.n), *self.setup.source.remarks()]
        return f"{table}\n{' '.join(filter(None, terms))}"

    def _draw(self, look: Look) -> Figure:
        return probe_figure(self.tool, self.answers, self.picture(look))
