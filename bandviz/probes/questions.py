"""Listed blocks and windows, laid on a design."""

from collections.abc import Callable
from dataclasses import dataclass

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.axes import Axes
from bandviz.probes.linear import Span
from bandviz.probes.stretches import Stretch


@dataclass(frozen=True)
class Question:
    """A block, a block less another, or a peak's window."""

    # Its place in the list, from 1.
    number: int
    spans: tuple[Span, ...]
    # Why it has no answer on this design. The other probes are answered all the same.
    problem: str | None = None


def lay(
    listed: list[list[Stretch]], x: Array, axes: Axes, check: Callable[..., object]
) -> list[Question]:
    """`check` takes a question's spans, and raises InputError if it has no answer."""
    questions = []
    for number, stretches in enumerate(listed, 1):
        ends = [[place.between(x[0], x[-1], axes) for place in stretch] for stretch in stretches]
        spans = tuple((float(min(pair)), float(max(pair))) for pair in ends)
        try:
            check(*spans)
        except InputError as error:
            questions.append(Question(number, spans, str(error)))
        else:
            questions.append(Question(number, spans))
    return questions
