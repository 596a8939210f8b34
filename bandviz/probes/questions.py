"""Blocks and windows: how they are written, and where they fall on a design."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.axes import Axes, to_days
from bandviz.probes.linear import Span

MOST_PROBES = 12
MOST_WINDOWS = 4


@dataclass(frozen=True)
class Place:
    """A value of x or, if `share`, that share of the way across the design."""

    value: float
    share: bool = False

    def between(self, first: float, last: float, axes: Axes) -> float:
        if self.share:
            return (1 - self.value) * first + self.value * last
        return axes.held(self.value)


Stretch = tuple[Place, Place]


def list_items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


def read_probes(text: str) -> list[list[Stretch]]:
    """For each probe, its block and perhaps the block to subtract."""
    probes = [list(map(_stretch, re.split("(?i) minus ", item))) for item in list_items(text)]
    if len(probes) > MOST_PROBES or any(len(blocks) > 2 for blocks in probes):
        raise ValueError("too many blocks")
    return probes


def read_windows(text: str) -> list[Stretch]:
    windows = [_stretch(item) for item in list_items(text)]
    if len(windows) > MOST_WINDOWS:
        raise ValueError("too many windows")
    return windows


def _stretch(text: str) -> Stretch:
    start, end = re.split("(?i) to ", text)
    return _place(start), _place(end)


def _place(text: str) -> Place:
    value = parse_place(text.removesuffix("%").replace("−", "-"))
    if isinstance(value, float):
        return Place(value / 100, share=True) if text.endswith("%") else Place(value)
    # The axis has no time zone.
    if value is None or value.tzinfo:
        raise ValueError("not a place")
    return Place(float(to_days(np.datetime64(value))))


def parse_place(text: str) -> float | datetime | None:
    """A number, a date in ISO form, or nothing."""
    if not text.strip():
        return None
    try:
        number = float(text)
    except ValueError:
        return datetime.fromisoformat(text.strip())
    if not math.isfinite(number):
        raise ValueError("not finite")
    return number


@dataclass(frozen=True)
class Question:
    """A block, a block less another, or a peak's window."""

    # The position in the list, from 1.
    number: int
    spans: tuple[Span, ...]
    # Why the question has no answer on this design. The other probes are answered all the same.
    problem: str | None = None


def place_questions(
    listed: list[list[Stretch]], x: Array, axes: Axes, check: Callable[..., object]
) -> list[Question]:
    """`check` takes a question's spans, and raises InputError if it has no answer."""
    questions = []
    for number, stretches in enumerate(listed, 1):
        ends = [[place.between(x[0], x[-1], axes) for place in stretch] for stretch in stretches]
        spans = tuple((float(min(pair)), float(max(pair))) for pair in ends)
        try:
            _check_within(spans, x, axes)
            check(*spans)
        except InputError as error:
            questions.append(Question(number, spans, str(error)))
        else:
            questions.append(Question(number, spans))
    return questions


def _check_within(spans: Iterable[Span], x: Array, axes: Axes) -> None:
    if any(end < x[0] or start > x[-1] for start, end in spans):
        first, last = (axes.x_rounded(end, x[-1] - x[0]) for end in (x[0], x[-1]))
        raise InputError(f"It lies outside the data, which run from {first} to {last}.")
