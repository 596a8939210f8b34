"""Questions put to a confidence ball. All the answers are right whenever the ball covers."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandviz.reading.loading import Loaded
from bandviz.errors import InputError
from bandviz.figures.ball import Scenery
from bandviz.figures.look import Figure, Look
from bandviz.figures.probes import blocks_figure, boxcar_figure, model_figure, peaks_figure
from bandviz.library.calls import Curve, on_either
from bandviz.library.result import Fit, Result
from bandviz.library.tables import Columns
from bandviz.probes.linear import Boxcar, Interval, block_weights, boxcar_sweep, linear_probe
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, probe_peaks
from bandviz.probes.questions import (
    Question,
    block_questions,
    model_checks,
    peak_terms,
    window_questions,
)
from bandviz.probes.stretches import list_items
from bandviz.sets.results import Ball


@dataclass(frozen=True, eq=False, repr=False)
class ProbeResult(Result):
    ball: Ball

    @property
    @abstractmethod
    def answers(self) -> Any:
        """The full results behind the table."""

    def summary(self) -> str:
        return f"{self.table().to_string(index=False, max_rows=24)}\n{self.claim.text}"

    def _scenery(self, look: Look) -> Scenery:
        return Scenery(self.sample, self.ball, look, self.scene.reveal)


class _Blocks(ProbeResult):
    @cached_property
    def answers(self) -> list[Interval]:
        return [linear_probe(self.ball, block_weights(self.ball.x, *q.spans)) for q in self._asked]

    def columns(self) -> Columns:
        return {"block": np.array(list_items(self.scene.probes))} | {
            end: np.array([getattr(answer, end) for answer in self.answers])
            for end in ("estimate", "low", "high")
        }

    def _draw(self, look: Look) -> Figure:
        answers = dict(zip(self._asked, self.answers, strict=True))
        return blocks_figure(self._scenery(look), answers, self._asked[-1])

    @cached_property
    def _asked(self) -> list[Question]:
        return _checked(block_questions(self.scene, self.ball.x), "probes")


class _Peaks(ProbeResult):
    @cached_property
    def answers(self) -> list[Peak]:
        windows = [question.spans[0] for question in self._asked]
        return probe_peaks(self.ball, windows, terms=peak_terms(self.scene, self.sample.n))

    def columns(self) -> Columns:
        ends = np.array([(*peak.location, *peak.height) for peak in self.answers]).T
        status = [
            "refuted" if peak.refuted else "unconstrained" if peak.unconstrained else "located"
            for peak in self.answers
        ]
        columns = dict(zip(("x_from", "x_to", "low", "high"), ends, strict=True))
        return columns | {"status": np.array(status)}

    def summary(self) -> str:
        terms = peak_terms(self.scene, self.sample.n)
        return f"{super().summary()} Peaks assume that f is a sum of the first {terms} cosines."

    def _draw(self, look: Look) -> Figure:
        answers = dict(zip(self._asked, self.answers, strict=True))
        return peaks_figure(self._scenery(look), answers, self._asked[-1])

    @cached_property
    def _asked(self) -> list[Question]:
        return _checked(window_questions(self.scene, self.ball.x), "windows")


class _Boxcar(ProbeResult):
    @cached_property
    def answers(self) -> Boxcar:
        return boxcar_sweep(self.ball, self.scene.boxcar * np.ptp(self.ball.x), positions=201)

    def columns(self) -> Columns:
        return {"x": self.answers.x, "height": self.answers.height}

    def _draw(self, look: Look) -> Figure:
        at = self.ball.x[0] + self.scene.boxcar_at * np.ptp(self.ball.x)
        index = int(np.abs(self.answers.x - at).argmin())
        return boxcar_figure(self._scenery(look), self.answers, index)


class _Models(ProbeResult):
    @cached_property
    def answers(self) -> dict[str, ModelCheck]:
        return {name: check(self.ball) for name, check in model_checks(self.scene.degree).items()}

    def columns(self) -> Columns:
        checks = self.answers.values()
        return {
            "model": np.array(list(self.answers)),
            "distance": np.array([check.distance for check in checks]),
            "radius": np.array([check.radius for check in checks]),
            "status": np.array(["rejected" if c.rejected else "not rejected" for c in checks]),
        }

    def _draw(self, look: Look) -> Figure:
        return model_figure(self._scenery(look), self.answers[self.scene.model])


# By the setting that asks the question.
_KINDS: dict[str, type[ProbeResult]] = {
    "probes": _Blocks,
    "windows": _Peaks,
    "boxcar": _Boxcar,
    "model": _Models,
}


def probe(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    truth: Curve | None = None,
    **settings: Any,
) -> ProbeResult:
    """Probe a ball for your data, as for `fit`, or for one sample simulated from `truth`.

    One setting asks the question: probes="10 to 20, 30 to 40 minus 10 to 20", windows="25 to 40",
    boxcar=0.1 or model="line". As on the Probes page, the default set is "baraud-ball" for data
    and "pivot-ball" for a simulation.
    """
    asked = [key for key in _KINDS if key in settings]
    if len(asked) != 1:
        raise InputError(f"Ask one kind of question, with one of {', '.join(_KINDS)}.")
    ball = "baraud-ball" if truth is None else "pivot-ball"
    scene, sample, observations = on_either(x, y, error, truth, {"set": ball} | settings)
    result = _KINDS[asked[0]](scene, sample, observations, Fit.of(scene, sample).ball)
    # A question without an answer should fail here, not when it is printed.
    result.columns()
    return result


def _checked(questions: list[Question], key: str) -> list[Question]:
    if not questions:
        raise InputError(f"{key} is empty: list at least one stretch, such as '25% to 50%'.")
    for question in questions:
        if question.problem:
            raise InputError(f"Number {question.number} in {key}: {question.problem}")
    return questions
