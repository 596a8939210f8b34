"""Questions put to a confidence ball. All the answers are right whenever the ball covers."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from bandviz.errors import InputError
from bandviz.figures.ball import BallPlot
from bandviz.figures.look import Figure, Look
from bandviz.figures.probes import probe_figure
from bandviz.library.arguments import Curve, resolve, warn_of_unused, with_non_defaults
from bandviz.library.fit import Fit
from bandviz.library.origin import Origin
from bandviz.library.result import Result
from bandviz.library.tables import Columns
from bandviz.probes.questions import Question
from bandviz.probes.stretches import list_items
from bandviz.probes.tools import TOOLS, ListTool, Tool
from bandviz.reading.loading import Loaded
from bandviz.sets.results import Ball


@dataclass(frozen=True, eq=False, repr=False)
class ProbeResult(Result):
    ball: Ball
    tool: Tool
    # The full results behind the table.
    answers: Any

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
            self.used_keys(),
            "bandviz.probe({data}{settings})",
            stated={"set", "truth"},
            page="probes",
            view={"tool": tool.name},
        )

    def used_keys(self) -> set[str]:
        return {*self.setup.keys(), *self.tool.keys(), "reveal"} - {"surface"}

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
        picture = BallPlot(self.sample, self.ball, look, self.scene.reveal)
        return probe_figure(self.tool, self.answers, picture)


def probe(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    truth: Curve | None = None,
    probes: str | None = None,
    windows: str | None = None,
    troughs: str | None = None,
    boxcar: float | None = None,
    model: str | None = None,
    set: str | None = None,
    level: float = 0.95,
    **settings: Any,
) -> ProbeResult:
    """Put one kind of question to a confidence ball.

    Parameters
    ----------
    x : array_like or Loaded
        Numbers or dates, in any order and with any ties; or what `read` returned.
    y : array_like, optional
        One value for each x. Rows with a missing value are dropped and counted.
    error : array_like, optional
        The standard deviation of each y, or of all. Without it the noise is estimated.
    truth : str or callable, optional
        A built-in truth's name, or a function on [0, 1], to simulate from in place of data.
    probes : str, optional
        Block averages and their differences, such as "10 to 20, 30 to 40 minus 10 to 20".
    windows : str, optional
        Where to locate a peak, such as "25 to 40".
    troughs : str, optional
        Where to locate a trough, in the same form.
    boxcar : float, optional
        The share of x that the tallest box in the ball is to span.
    model : str, optional
        The family to draw, such as "line"; every family is checked.
    set : str, optional
        The ball: by default "baraud-ball" for data and "pivot-ball" for a simulation.
    level : float, default 0.95
        The confidence or credibility.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    ProbeResult

    Examples
    --------
    >>> bandviz.probe(truth="f1", model="line").answers["line"].rejected
    True
    """
    questions = {
        "probes": probes,
        "windows": windows,
        "troughs": troughs,
        "boxcar": boxcar,
        "model": model,
    }
    asked = {key: value for key, value in questions.items() if value is not None}
    if len(asked) != 1:
        raise InputError(f"Ask one kind of question, with one of {', '.join(questions)}.")
    ball_name = set or ("baraud-ball" if truth is None else "pivot-ball")
    settings = with_non_defaults(settings, level=level) | asked | {"set": ball_name}
    fit = Fit.of(*resolve(x, y, error, truth, settings))
    kind = next(kind for kind in TOOLS.values() if kind.asked_by in asked)
    tool = fit.scene.build(kind, axes=fit.sample.axes)
    if isinstance(tool, ListTool):
        _check(tool.questions(fit.ball.x), tool.asked_by)
    result = ProbeResult(fit.scene, fit.setup, fit.ball, tool, tool.answers(fit.ball))
    warn_of_unused(fit.scene, result.used_keys())
    return result


def _check(questions: list[Question], key: str) -> None:
    if not questions:
        raise InputError(f"{key} is empty: list at least one stretch, such as '25% to 50%'.")
    for question in questions:
        if question.problem:
            raise InputError(f"Number {question.number} in {key}: {question.problem}")
