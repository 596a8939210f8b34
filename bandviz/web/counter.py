"""The live coverage counter: its card, its batches, and the outcomes that a class shares."""

import threading
from contextlib import suppress
from functools import lru_cache

import numpy as np
from dash import html
from dash.development.base_component import Component

from bandviz.arrays import Array, Mask
from bandviz.coverage.causes import cause_of_shortfall, expected_rate
from bandviz.coverage.count import answers_task, with_pinned_hits
from bandviz.coverage.rate import HIT, coverage_task, replicate_range
from bandviz.coverage.runner import Task
from bandviz.errors import InputError
from bandviz.scene import SETTINGS
from bandviz.sets.base import Claim, Guarantee
from bandviz.web.api import Progress, Reply, Request, endpoint
from bandviz.web.parts import button, button_row, control, section
from bandviz.web.timetable import TIMETABLE
from bandviz.wording import percent

# A reply holds no more kept outcomes than this, so that the count is still seen to run.
_MOST_AT_ONCE = 1000
_MOST_KEPT = 40_000
# A count that is started this often is taken to be a class's, and gets one slice of these seconds.
_CLASS, _CLASS_SLICE = 5, 0.25

_FIRST_OUTCOMES_SECONDS = 0.005


class Counted:
    """A task's first replicates. The array is replaced whole, so reading it needs no lock."""

    def __init__(self) -> None:
        self.outcomes: Mask = np.zeros((0, 0), dtype=bool)
        self._starts = 0
        self._starting = threading.Lock()

    def start(self, task: Task, columns: int) -> None:
        """Get ahead of a class, whose students would each wait a turn for a few replicates."""
        with self._starting:
            self._starts += 1
            if self._starts == _CLASS and (left := range(len(self.outcomes), _MOST_AT_ONCE)):
                self.count(task, left, columns, _CLASS_SLICE)

    def count(self, task: Task, replicates: range, columns: int, seconds: float) -> Mask:
        """As many as fit in `seconds`. They are kept if they join on to those that are."""
        fresh = task.rows(replicates, seconds)[:, :columns] > 0
        known, first = self.outcomes, replicates.start
        if first <= len(known) < min(first + len(fresh), _MOST_KEPT):
            self.outcomes = np.concatenate([known[:first].reshape(-1, columns), fresh])
        return fresh


@lru_cache(maxsize=512)
def counted_for(key: object) -> Counted:
    """`key` must decide every outcome. A user's data are never part of one."""
    return Counted()


def next_outcomes(task: Task, replicates: range, columns: int, counted: Counted) -> Mask:
    """The first of `replicates`: those that are kept, and then as many as fit in one slice."""
    if replicates.start == 0:
        counted.start(task, columns)
    kept = counted.outcomes[replicates.start : replicates.stop][:_MOST_AT_ONCE].reshape(-1, columns)
    if len(kept) in (len(replicates), _MOST_AT_ONCE):
        return kept
    left = replicates[len(kept) :]
    fresh = counted.count(task, left, columns, TIMETABLE.slice_seconds(first=left.start == 0))
    return np.concatenate([kept, fresh])


def counter_card(*extra: Component) -> Component:
    buttons = [
        button("Pause", "play", symbol="pause-fill", primary=True, id="counter-play"),
        button("One step", "step", symbol="skip-end-fill", icon_only=True, id="counter-step"),
        button(
            "Reset", "reset", symbol="arrow-counterclockwise", icon_only=True, id="counter-reset"
        ),
    ]
    samples = [
        button("Show the last miss", "last-miss", id="last-miss"),
        button("New sample", "new-sample", id="new-sample"),
    ]
    parts = [
        html.H2("Live coverage", id="coverage-title"),
        html.Div(id="coverage-readout"),
        *extra,
        button_row(*buttons),
        control("pace"),
        button_row(*samples),
        control("replicate"),
    ]
    return section("Coverage", parts, id="coverage")


def target_label(claim: Claim) -> str:
    if claim.target is None:
        return "No whole-curve target"
    words = {
        Guarantee.FINITE_SAMPLE: "If assumptions hold: ≥ {}",
        Guarantee.APPROXIMATE: "Approximate target: {}",
        Guarantee.ASYMPTOTIC: "Target as n grows: {}",
        Guarantee.POSTERIOR_MASS: "Posterior mass: {}",
        Guarantee.SIMULATED: "Aim, with no theorem: {}",
        Guarantee.NONE: "Nominal, not guaranteed: {}",
    }
    return words[claim.guarantee].format(percent(claim.target))


# A count around a fitted curve is no coverage, so it gets no target and no verdict.
NO_TARGET = {"value": None, "label": "Around the fitted curve: no coverage claim"}


def counter_target(claim: Claim, explained: bool = False) -> dict[str, object]:
    """What the counter compares its rate with; a view's reply carries it as `data["target"]`.

    Where a shortfall is to be `explained`, the counter then asks the endpoint "cause".
    """
    verdict = {"expected": expected_rate(claim) if explained else 0}
    return {"value": claim.target, "label": target_label(claim), "verdict": verdict}


@endpoint("cause")
def cause(request: Request) -> Reply:
    return Reply(data={"cause": cause_of_shortfall(request.setup.changed(replicate=0))})


def count_reply(request: Request, task: Task, *names: str) -> Reply:
    """The next replicates, for one slice or just a `single` one; `names` name the columns."""
    done, total = request.progress.done, request.progress.total
    replicates = replicate_range(done, 1 if request.body.get("single") else total - done)
    deciding = [
        item for item in request.scene.given().items() if not SETTINGS[item[0]].display_only
    ]
    # Settings alone do not decide the outcomes: the CMB page counts on a design of its own, and a
    # plug-in that is registered again keeps its name but has a new type.
    setups = filter(None, (request.setup, request.scene.pinned(request.setup)))
    key = task.experiment.design, *(type(setup.method) for setup in setups), names, *deciding
    counted = Counted() if request.data else counted_for(key)
    rows = next_outcomes(task, replicates, len(names), counted)
    columns = {name: as_digits(rows[:, index]) for index, name in enumerate(names)}
    return Reply(progress=Progress(done=done + len(rows), total=total), data=columns)


def as_digits(hits: Array | Mask) -> str:
    """A 1 for each hit and a 0 for each miss."""
    return (hits.astype(np.uint8) + ord("0")).tobytes().decode()


def _with_pinned(request: Request, task: Task, *names: str) -> tuple[Task, list[str]]:
    """With the pinned band's column too. If that band cannot run, the view says why."""
    with suppress(InputError):
        if pinned := request.scene.pinned(request.setup):
            pinned.as_shown()
            return with_pinned_hits(task, pinned), ["pinned", *names]
    return task, [*names]


def first_outcomes(request: Request, build_seconds: float) -> str:
    """A few outcomes to go with a picture in a drag, where they cost next to nothing."""
    if request.body.get("dragging") is not True or build_seconds > _FIRST_OUTCOMES_SECONDS:
        return ""
    task = coverage_task(request.setup.method, request.setup.experiment())
    # A set that fails on another sample still has its picture; the counter gives the reason.
    with suppress(InputError):
        return as_digits(task.rows(range(100), _FIRST_OUTCOMES_SECONDS)[:, HIT])
    return ""


@endpoint("coverage")
def next_batch(request: Request) -> Reply:
    method, experiment = request.setup.method, request.setup.experiment()
    if request.counts_answers:
        task, names = _with_pinned(request, answers_task(method, experiment), "outcomes", "right")
    else:
        task, names = _with_pinned(request, coverage_task(method, experiment), "outcomes")
    had_time = TIMETABLE.has_spare_time
    reply = count_reply(request, task, *names)
    if not (had_time and TIMETABLE.has_spare_time):
        # The page then asks for no traces.
        reply.data["crowded"] = True
    return reply
