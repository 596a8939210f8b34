"""The probes that a scene lists, laid on a design."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.probes.linear import Span, block_weights
from bandviz.probes.models import ModelCheck, check_bump, check_monotone, check_polynomial
from bandviz.probes.peaks import most_terms, window_points
from bandviz.scene import Scene
from bandviz.probes.stretches import Stretch, read_probes, read_windows
from bandviz.sets.results import Ball


@dataclass(frozen=True)
class Question:
    """A block, a block less another, or a peak's window."""

    # Its place in the scene's list, from 1.
    number: int
    spans: tuple[Span, ...]
    # Why it has no answer on this design. The other probes are answered all the same.
    problem: str | None = None


def block_questions(scene: Scene, x: Array) -> list[Question]:
    return _lay(read_probes(scene.probes), x, partial(block_weights, x))


def window_questions(scene: Scene, x: Array) -> list[Question]:
    def check(window: Span) -> None:
        if peak_terms(scene, len(x)) > (most := most_terms(len(x))):
            raise InputError(f"Peak probes on {len(x):,} points take J up to {most}.")
        try:
            window_points(x, window)
        except InputError:
            # The library's message gives x as numbers, which would be days on an axis of dates.
            raise InputError("A peak needs three design points in its window: widen it.") from None

    return _lay([[window] for window in read_windows(scene.windows)], x, check)


def peak_terms(scene: Scene, n: int) -> int:
    """J. More cosines than points add nothing."""
    return min(scene.terms_or(), n)


def answerable(questions: list[Question]) -> list[Question]:
    return [question for question in questions if not question.problem]


def model_checks(degree: int) -> dict[str, Callable[[Ball], ModelCheck]]:
    """By the values of the setting `model`."""
    return {
        "constant": partial(check_polynomial, degree=0),
        "line": partial(check_polynomial, degree=1),
        "polynomial": partial(check_polynomial, degree=degree),
        "monotone": check_monotone,
        "bump": check_bump,
    }


def _lay(listed: list[list[Stretch]], x: Array, check: Callable[..., object]) -> list[Question]:
    questions = []
    for number, stretches in enumerate(listed, 1):
        ends = [[place.between(x[0], x[-1]) for place in stretch] for stretch in stretches]
        spans = tuple((float(min(pair)), float(max(pair))) for pair in ends)
        try:
            check(*spans)
        except InputError as error:
            questions.append(Question(number, spans, str(error)))
        else:
            questions.append(Question(number, spans))
    return questions
