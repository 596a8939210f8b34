"""Counts that go in short steps, with all of their progress in one small array."""

import base64
import time
from collections.abc import Callable, Iterable, Set
from concurrent.futures import Executor
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from bandviz.arrays import Array
from bandviz.coverage.runner import Task, progress_bar, run_parts, warn_of_interruption
from bandviz.errors import InputError, in_keys
from bandviz.model.own_truth import OwnFunction, OwnTruth
from bandviz.model.parameters import MAX_REPLICATE
from bandviz.plotting.charts import in_a_row
from bandviz.plotting.look import Figure, Look
from bandviz.results.arguments import Table, resolve
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns, Row, rows_columns
from bandviz.scene.model import Data, Scene
from bandviz.scene.setup import DECORATIONS, Setup
from bandviz.sets.base import Claim
from bandviz.settings.configurable import HasSettings
from bandviz.settings.kinds import Number, acts_if
from bandviz.wording import count

# Parts take turns of this length, so that a slow one cannot keep the others waiting.
_TURN_SECONDS = 0.1


class MonteCarlo:
    """Several parts, each a `Task` over its first replicates. Any process can carry it on."""

    # Whether it is to stay as it is, unfinished: after Ctrl-C, or between a page's steps.
    interrupted = False
    # The most replicates in one turn of a part.
    turn: ClassVar[int] = MAX_REPLICATE

    @property
    def wanted(self) -> list[int]:
        """The replicates that each part is to have."""
        raise NotImplementedError

    def width(self) -> int:
        """How many numbers a task measures on each replicate."""
        raise NotImplementedError

    def task(self, part: int) -> Task:
        raise NotImplementedError

    def give_up(self, part: int, error: InputError) -> None:
        """A part has failed on some replicate. Only a count that can do without it goes on."""
        raise error

    @cached_property
    def tally(self) -> Array:
        """For each part, its `Task.sums`."""
        return np.zeros((len(self.wanted), self.width() + 2))

    @property
    def done(self) -> int:
        return int(self.tally[:, 0].sum())

    @property
    def total(self) -> int:
        return sum(self.wanted)

    def advance(self, seconds: float) -> None:
        """Count for about `seconds`, on one replicate at least unless finished."""
        self.interrupted = True
        tally, wanted, deadline = self.tally, self.wanted, time.perf_counter() + seconds
        while (waiting := np.flatnonzero(tally[:, 0] < wanted)).size:
            part = waiting[tally[waiting, -1].argmin()]
            left = range(int(tally[part, 0]), wanted[part])[: self.turn]
            try:
                tally[part] += self.task(part).sums(left, min(seconds, _TURN_SECONDS))
            except InputError as error:
                self.give_up(part, error)
                wanted = self.wanted
            if (seconds := deadline - time.perf_counter()) <= 0:
                return

    def run(
        self, progress: Callable[[int], object] | None = None, *, executor: Executor | None = None
    ) -> Self:
        """Finish the count. Ctrl-C keeps the count so far, and another `run` carries on.

        Parameters
        ----------
        progress : callable, optional
            It gets the number of replicates that each batch added, in place of the progress bar.
        executor : concurrent.futures.Executor, optional
            It runs the batches, with exactly the result of a serial run.
        """
        done, self.interrupted = self.tally[:, 0].astype(int).tolist(), False
        left = list(map(range, done, self.wanted))
        plan = self._without_caches().task if executor else self.task
        try:
            with progress_bar(self.total - self.done, bool(executor) and not progress) as bar:
                for part, sums in run_parts(plan, left, Task.batch_sums, executor):
                    self.tally[part] += sums
                    (progress or bar.update)(int(sums[0]))
        except InputError as error:
            # The parts are reported in order, so the first unfinished one has failed.
            self.give_up(int(np.argmax(self.tally[:, 0] < self.wanted)), error)
            return self.run(progress, executor=executor)
        except KeyboardInterrupt:
            if not self.done:
                raise
            self.interrupted = True
            warn_of_interruption(self.done, self.total)
        return self

    def _without_caches(self) -> Self:
        """A copy that is quick to send to another process."""
        light = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                del vars(light)[name]
        return light

    def saved(self) -> str:
        """The progress so far, as text."""
        # Bytes keep every digit, and the infinite size of an unbounded band, which JSON cannot.
        return base64.b64encode(self.tally.astype("<f8").tobytes()).decode()

    def resume(self, saved: str) -> Self:
        """Carry on from what the same count `saved` elsewhere."""
        with suppress(ValueError):
            tally = np.frombuffer(base64.b64decode(saved), "<f8").reshape(self.tally.shape)
            reps = tally[:, 0]
            whole = (reps >= 0) & (reps <= self.wanted) & (reps == np.floor(reps))
            if whole.all() and not np.isnan(tally).any():
                self.tally[:], self.interrupted = tally, True
                return self
        raise InputError("The saved progress does not belong to these settings; start again.")


class Study(MonteCarlo, Result, HasSettings):
    """A result that `run` completes. Its table, figure and files finish the count first.

    Parameters
    ----------
    scene : Scene
        The settings. One that cannot affect the result gets a warning.
    truth : callable, optional
        A function on [0, 1], in place of the scene's truth.
    data : data frame or Loaded, optional
        For a diagnostic, in place of a simulation.
    x, y : str, optional
        The names of a data frame's columns.
    """

    # The page that shows it, and the setting whose value there is its `name`.
    page: ClassVar[str] = ""
    chosen_by: ClassVar[str]
    takes_data: ClassVar[bool] = True
    # Whether it is about the scene's one set.
    of_one_set: ClassVar[bool] = True
    # Whether its charts have the data's x across.
    along_x: ClassVar[bool] = False
    # On a page the key above each chart names its y axis, but a file has one legend for all.
    y_titles: ClassVar[tuple[str, ...]] = ()

    reps: int = acts_if(
        lambda study: study.width(),
        Number(
            "Replicates",
            "How many samples to simulate for a panel, or for each cell of a study.",
            1,
            100_000,
            whole=True,
            log=True,
            slider=(20, 10_000),
            display_only=True,
        ).default(500),
    )

    def __init__(
        self,
        scene: Scene,
        truth: OwnTruth | None = None,
        *,
        data: Table | None = None,
        x: str | None = None,
        y: str | None = None,
        setup: Setup | None = None,
    ) -> None:
        """Pages and commands give the `setup` that they have built, in place of truth and data."""
        given: Data = None if truth is None else OwnFunction.of(truth)
        if data is not None and (given or not self.takes_data):
            raise InputError("Only a diagnostic takes data, and then no truth.")
        if data is not None:
            scene, given = resolve(x, y, None, None, scene.given(), data)
        super().__init__(scene, setup or scene.setup(given))
        vars(self).update(scene.with_defaults_of(self.setup.source).fields_of(type(self)))
        self.check()
        if truth is not None and "truth" not in self.acting():
            raise InputError(f"{type(self).__name__} has truths of its own, and takes no function.")
        if not setup:
            naming = {self.chosen_by} if getattr(scene, self.chosen_by) == self.name else set()
            # The user's function replaces the scene's truth.
            scene.warn_of_unused(self.acting() - ({"truth"} if truth else set()) | naming)

    @classmethod
    def of(cls, scene: Scene, data: Data = None) -> Self:
        """With no warning of unused settings."""
        return cls(scene, setup=scene.setup(data))

    def check(self) -> None:
        """Raise InputError if it cannot be counted in this scene."""

    def rows(self) -> list[Row]:
        """The result so far, as a table."""
        raise NotImplementedError

    def sentence(self) -> str:
        """What the result so far says, with its settings marked as in an `InputError`."""
        raise NotImplementedError

    def charts(self, look: Look) -> list[Figure]:
        """The result so far, in up to three charts."""
        raise NotImplementedError

    def parts(self) -> Iterable[HasSettings]:
        return [self.setup]

    @property
    def overridden(self) -> Set[str]:
        return DECORATIONS

    def acting(self) -> set[str]:
        return self.keys()

    @property
    def claim(self) -> Claim:
        if not self.of_one_set:
            raise InputError("Each set here has its own claim: see the table.")
        return self.setup.method.claim(self.setup.sample())

    @property
    def partial_note(self) -> str:
        return f"partial count, {self.done:,} of {self.total:,}" if self.done < self.total else ""

    def columns(self) -> Columns:
        return rows_columns(self._finished().rows())

    def summary(self) -> str:
        if self.done == self.total:
            return in_keys(self.sentence())
        progress = f"{self.label}: {self.done:,} of {self.total:,} replicates are done; call run()."
        return f"{progress} So far: {in_keys(self.sentence())}" if self.done else progress

    def origin(self) -> Origin:
        methods = [self.setup.method] if self.of_one_set else []
        title = [self.label, *(method.label for method in methods)]
        title += [count(self.reps, "replicate")] if self.total and self.done == self.total else []
        data = ", data=data" if self.observations else ""
        return Origin(
            self.scene,
            self.setup,
            " · ".join(title),
            " ".join([self.name, *(method.name for method in methods)]),
            self.acting(),
            f"bandviz.{type(self).__name__}(bandviz.Scene({{settings}}){data}).run()",
            stated={"set"},
            page=self.page,
            view={self.chosen_by: self.name},
            note=self.partial_note,
        )

    def draw_charts(self, look: Look) -> list[Figure]:
        """`charts`, in the user's own units."""
        return list(map(self._in_own_units, self.charts(look)))

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        """Showing it must not start a long count."""
        ready = self.done == self.total or self.interrupted
        return super()._repr_mimebundle_(**options) if ready else {"text/plain": self.summary()}

    def _finished(self) -> Self:
        return self if self.interrupted else self.run()

    def _draw(self, look: Look) -> Figure:
        return in_a_row(self._finished().charts(look), self.y_titles)

    def _in_own_units(self, figure: Figure) -> Figure:
        return super()._in_own_units(figure) if self.along_x else figure

    def _rows(self) -> list[Row] | None:
        rows = self._finished().rows()
        return None if self._dated and self.along_x else rows
