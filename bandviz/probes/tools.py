"""The kinds of question that can be put to a ball. The pages and the library read this list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from bandviz.arrays import Array, Mask
from bandviz.errors import InputError
from bandviz.model.axes import Axes
from bandviz.model.experiment import Batch
from bandviz.probes import linear, models, peaks
from bandviz.probes.linear import Boxcar, Interval, Span, block_weights
from bandviz.probes.models import MAX_DEGREE, ModelCheck
from bandviz.probes.peaks import Peak
from bandviz.probes.questions import (
    MOST_PROBES,
    MOST_WINDOWS,
    Question,
    list_items,
    place_questions,
    read_probes,
    read_windows,
)
from bandviz.sets.assuming.cosine import TERMS, term_count
from bandviz.sets.balls.base import Balls, BallSet, Samples
from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.base import Method
from bandviz.sets.results import Ball
from bandviz.settings.configurable import Configurable, by_name
from bandviz.settings.kinds import Choice, Number, Text

MODELS = {
    "constant": "Constant",
    "line": "Straight line",
    "polynomial": "Polynomial",
    "monotone": "Monotone",
    "bump": "Gaussian bump",
}
_ENDS = "whose ends are numbers, dates (2001-06-30) or shares of the range (25%)"


class Tool(Configurable):
    # The key of the setting that holds the tool's question.
    asked_by: ClassVar[str]
    # The axis on which the user types values of x.
    axes: Axes = Axes()

    def answers(self, ball: Ball) -> Any:
        raise NotImplementedError

    def columns(self, answers: Any) -> dict[str, NDArray[Any]]:
        raise NotImplementedError

    def condition(self, n: int) -> str:
        """A sentence on what the tool assumes beyond the ball, if anything."""
        return ""

    def right(self, samples: Samples, balls: Balls, truth: Array) -> Mask:
        """For each sample, whether all its answers hold for the truth."""
        return np.ones(len(truth), dtype=bool)


class ListTool(Tool):
    """A numbered list of questions. Its `answers` are those of `answerable`, in order."""

    focus: int = Number(
        "Probe shown",
        "Which block or window has its extreme curves drawn, from 1; 0 is the last.",
        0,
        MOST_PROBES,
        whole=True,
        slider=False,
        display_only=True,
    ).default(0)

    def questions(self, x: Array) -> list[Question]:
        raise NotImplementedError

    def answerable(self, x: Array) -> list[Question]:
        return [question for question in self.questions(x) if not question.problem]

    def focused(self, x: Array) -> Question | None:
        questions = self.questions(x)
        return questions[min(self.focus, len(questions)) - 1] if questions else None


class Blocks(ListTool):
    name = "block"
    label = "Block"
    asked_by = "probes"

    probes: str = Text(
        "Blocks",
        "The block averages, and differences of two, to bound.",
        f"up to {MOST_PROBES} blocks, such as '0.1 to 0.3, 0.6 to 0.8 minus 0.3 to 0.6', " + _ENDS,
        read_probes,
        max_length=1500,
        is_list=True,
    ).default("")

    def questions(self, x: Array) -> list[Question]:
        return place_questions(read_probes(self.probes), x, self.axes, partial(block_weights, x))

    def weights(self, x: Array) -> Array:
        return np.reshape([block_weights(x, *q.spans) for q in self.answerable(x)], (-1, len(x)))

    def answers(self, ball: Ball) -> list[Interval]:
        return [linear.linear_probe(ball, weights) for weights in self.weights(ball.x)]

    def columns(self, answers: list[Interval]) -> dict[str, NDArray[Any]]:
        return {"block": np.array(list_items(self.probes))} | {
            end: np.array([getattr(answer, end) for answer in answers])
            for end in ("estimate", "low", "high")
        }

    def right(self, samples: Samples, balls: Balls, truth: Array) -> Mask:
        weights = self.weights(samples.x)
        allowed = np.outer(balls.radii, linear.half_range(samples.metric, weights))
        return np.asarray(np.all(np.abs((truth - balls.centres) @ weights.T) <= allowed, axis=1))


class Differences(Blocks):
    name = "difference"
    label = "Difference"


class Boxes(Tool):
    name = "boxcar"
    label = "Boxcar"
    asked_by = "boxcar"

    boxcar: float = Number(
        "Box width Δ",
        "The boxcar's width, as a share of the range of x.",
        0.001,
        1,
        log=True,
        slider=(0.01, 1),
        display_only=True,
    ).default(0.1)
    boxcar_at: float = Number(
        "Box position",
        "The middle of the box that is drawn, as a share of the range of x.",
        0,
        1,
        display_only=True,
    ).default(0.5)

    def answers(self, ball: Ball) -> Boxcar:
        return linear.boxcar_sweep(ball, self.boxcar * np.ptp(ball.x), positions=201)

    def drawn(self, answers: Boxcar, x: Array) -> int:
        """The position nearest to `boxcar_at`."""
        return int(np.abs(answers.x - x[0] - self.boxcar_at * np.ptp(x)).argmin())

    def columns(self, answers: Boxcar) -> dict[str, NDArray[Any]]:
        return {"x": answers.x, "height": answers.height}


class Extremes(ListTool):
    """Where in each window the curve is highest, or lowest."""

    noun: ClassVar[str]
    # A trough of f is a peak of −f.
    sign: ClassVar[int]

    terms: int | str = TERMS

    def questions(self, x: Array) -> list[Question]:
        def check(window: Span) -> None:
            if term_count(self.terms, len(x)) > (most := peaks.most_terms(len(x))):
                raise InputError(
                    f"{self.noun.title()} probes on {len(x):,} points take J up to {most}."
                )
            try:
                peaks.window_points(x, window)
            except InputError:
                # That message gives x as numbers, which would be days on an axis of dates.
                raise InputError(
                    f"A {self.noun} needs three design points in its window: widen it."
                ) from None

        windows = read_windows(getattr(self, self.asked_by))
        return place_questions([[window] for window in windows], x, self.axes, check)

    def answers(self, ball: Ball) -> list[Peak]:
        windows, terms = self._spans(ball.x), term_count(self.terms, len(ball.x))
        probe = peaks.probe_peaks if self.sign > 0 else peaks.probe_troughs
        return probe(ball, windows, terms=terms) if windows else []

    def columns(self, answers: list[Peak]) -> dict[str, NDArray[Any]]:
        ends = np.array([(*peak.location, *peak.height) for peak in answers]).T
        status = [peak.status for peak in answers]
        columns = dict(zip(("x_from", "x_to", "low", "high"), ends, strict=True))
        return columns | {"status": np.array(status)}

    def condition(self, n: int) -> str:
        return (
            f"{self.label} assume that f is a sum of the first {term_count(self.terms, n)} cosines."
        )

    def right(self, samples: Samples, balls: Balls, truth: Array) -> Mask:
        windows, terms = self._spans(samples.x), term_count(self.terms, samples.n)
        balls, truth = replace(balls, centres=self.sign * balls.centres), self.sign * truth
        right = peaks.surely_right(samples, balls, windows, terms, truth)
        for row in np.flatnonzero(~right):
            right[row] = peaks.peaks_right(balls.ball(samples, row), windows, terms, truth[row])
        return right

    def _spans(self, x: Array) -> list[Span]:
        return [question.spans[0] for question in self.answerable(x)]


def _windows(label: str, noun: str) -> Text:
    form = f"up to {MOST_WINDOWS} windows, such as '0.1 to 0.5, 0.5 to 0.9', {_ENDS}"
    return Text(label, f"Where to look for a {noun}.", form, read_windows, is_list=True)


class Peaks(Extremes):
    name = "peaks"
    label = "Peaks"
    asked_by = "windows"
    noun = "peak"
    sign = 1

    windows: str = _windows("Windows", noun).default("")


class Troughs(Extremes):
    name = "troughs"
    label = "Troughs"
    asked_by = "troughs"
    noun = "trough"
    sign = -1

    troughs: str = _windows("Troughs' windows", noun).default("")


class Models(Tool):
    name = "models"
    label = "Models"
    asked_by = "model"

    model: str = Choice(
        "Model", "The family whose nearest member is drawn.", MODELS, display_only=True
    ).default("line")
    degree: int = Number(
        "Polynomial degree", "Of the polynomial model.", 2, MAX_DEGREE, whole=True
    ).default(3)

    def checks(self) -> dict[str, Callable[[Ball], ModelCheck]]:
        return {
            "constant": partial(models.check_polynomial, degree=0),
            "line": partial(models.check_polynomial, degree=1),
            "polynomial": partial(models.check_polynomial, degree=self.degree),
            "monotone": models.check_monotone,
            "bump": models.check_bump,
        }

    def answers(self, ball: Ball) -> dict[str, ModelCheck]:
        return {name: check(ball) for name, check in self.checks().items()}

    def columns(self, answers: dict[str, ModelCheck]) -> dict[str, NDArray[Any]]:
        checks = answers.values()
        return {
            "model": np.array(list(answers)),
            "distance": np.array([check.distance for check in checks]),
            "radius": np.array([check.radius for check in checks]),
            "status": np.array(["rejected" if c.rejected else "not rejected" for c in checks]),
        }

    def right(self, samples: Samples, balls: Balls, truth: Array) -> Mask:
        # A ball that holds the truth cannot reject the truth's family.
        right = balls.cover(samples, truth)
        for row in np.flatnonzero(~right):
            ball = balls.ball(samples, row)
            right[row] = not any(
                models.falsely_rejected(check, ball, truth[row]) for check in self.checks().values()
            )
        return right


TOOLS = by_name(Blocks, Differences, Boxes, Peaks, Troughs, Models)


def as_ball(method: Method) -> BallSet:
    if not isinstance(method, BallSet):
        raise InputError(
            f"Probes need a ball, and {method.named()} is a band: try {PivotBall.named()}."
        )
    return method


def judge_probes(ball: BallSet, tools: Sequence[Tool], batch: Batch) -> Array:
    """For each replicate, whether the ball covered, and whether every probe was right."""
    outcomes = []
    for samples, balls, truth in ball.fit_batch(batch):
        right = np.all([tool.right(samples, balls, truth) for tool in tools], axis=0)
        outcomes.append(np.column_stack([balls.cover(samples, truth), right]))
    return np.concatenate(outcomes).astype(float)
