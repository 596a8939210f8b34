"""Studies and diagnostics as results. Each takes a `Scene`."""

import csv
import io
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import Any, ClassVar, Self

import numpy as np

from bandviz.analysis.diagnostics.registry import DIAGNOSTICS
from bandviz.analysis.studies.registry import STUDIES
from bandviz.analysis.work import Row, Work
from bandviz.errors import InputError
from bandviz.figures.look import Figure, Look
from bandviz.figures.work import side_by_side
from bandviz.library.arguments import warn_of_unused
from bandviz.library.progress import progress_bar, warn_of_interruption
from bandviz.library.result import Result
from bandviz.library.tables import Columns
from bandviz.model.own_truth import OwnFunction, OwnTruth
from bandviz.scene import Scene
from bandviz.sets.base import Claim
from bandviz.wording import count


class StudyResult(Result):
    """A result that `run` completes. It has the attributes of its work too, such as `slope()`.

    Its table, figure and files finish the work first.

    Parameters
    ----------
    scene : Scene
        The settings. One that cannot affect the result gets a warning.
    truth : callable, optional
        A function on [0, 1], in place of the scene's truth.
    """

    kind: ClassVar[type[Work]]
    work: Work
    interrupted = False

    def __init__(self, scene: Scene, truth: OwnTruth | None = None) -> None:
        data = None if truth is None else OwnFunction.of(truth)
        super().__init__(scene, scene.setup(data))
        self.work = scene.plan(self.kind, data)
        used = self.work.keys() - {"draws", "surface"}
        if data and "truth" not in used:
            raise InputError(f"{type(self).__name__} has truths of its own, and takes no function.")
        # A study judges every replicate, and the user's function replaces the scene's truth.
        used -= {"replicate"} if self.kind.name in STUDIES else set()
        used -= {"truth"} if data else set()
        naming = {key for key in ("study", "panel") if getattr(scene, key) == self.kind.name}
        warn_of_unused(
            scene, used | naming | ({"reveal"} if self.kind.name in ("pivot", "slope") else set())
        )

    def __getattr__(self, name: str) -> Any:
        if name == "work":
            raise AttributeError(name)
        return getattr(self.work, name)

    @property
    def claim(self) -> Claim:
        if not hasattr(self.work, "setup"):
            raise InputError("Each set here has its own claim: see the table.")
        return super().claim

    def run(
        self, progress: Callable[[int], object] | None = None, *, executor: Executor | None = None
    ) -> Self:
        """Finish the work. Ctrl-C keeps the count so far, and another `run` carries on.

        Parameters
        ----------
        progress : callable, optional
            It is told how many replicates each batch added, in place of the progress bar.
        executor : concurrent.futures.Executor, optional
            It runs the batches, with exactly the result of a serial run.
        """
        work, self.interrupted = self.work, False
        try:
            with progress_bar(work.total - work.done, wanted=bool(executor)) as bar:
                work.run(progress or bar.update, executor)
        except KeyboardInterrupt:
            if not work.done:
                raise
            self.interrupted = True
            warn_of_interruption(work.done, work.total)
        return self

    def _finished(self) -> Work:
        return self.work if self.interrupted else self.run().work

    def columns(self) -> Columns:
        return rows_columns(self._finished().rows())

    def summary(self) -> str:
        work = self.work
        if work.done == work.total:
            return work.summary()
        progress = f"{work.label}: {work.done:,} of {work.total:,} replicates are done; call run()."
        return f"{progress} So far: {work.summary()}" if work.done else progress

    def _draw(self, look: Look) -> Figure:
        work = self._finished()
        facts = [self.setup.method.name] if hasattr(work, "setup") else []
        facts += (
            ["interrupted" if self.interrupted else count(work.reps, "replicate")]
            if work.total
            else []
        )
        return side_by_side(work, " · ".join([work.label, *facts]), look, self.scene.reveal)

    def _file(self, kind: str) -> Iterable[bytes]:
        return (
            [rows_csv(self._finished().rows()).encode()] if kind == "csv" else super()._file(kind)
        )


def rows_columns(rows: list[Row]) -> Columns:
    cells = {name: [np.nan if row[name] is None else row[name] for row in rows] for name in rows[0]}
    return {name: np.array(c, object if str in map(type, c) else None) for name, c in cells.items()}


def rows_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


class SetComparison(StudyResult):
    """The sets named in `sets`, on the same replicates."""

    kind = STUDIES["sets"]


class CoverageMap(StudyResult):
    """One set's coverage over the settings `across` and `up`."""

    kind = STUDIES["map"]


class Sweep(StudyResult):
    """One set's coverage and size at each of `sweep_values` of the setting `sweep`."""

    kind = STUDIES["sweep"]


class TalkTables(StudyResult):
    """The tables of Genovese and Wasserman's talk, beside ours."""

    kind = STUDIES["tables"]


class ErrorSplit(StudyResult):
    """The centre's error in one sample, split into bias and noise."""

    kind = DIAGNOSTICS["error"]


class MissRate(StudyResult):
    """How often a band misses at each x."""

    kind = DIAGNOSTICS["misses"]


class SlopeCoverage(StudyResult):
    """The band for the slope on one sample, and its `hits` over all replicates."""

    kind = DIAGNOSTICS["slope"]


class ScaleChoice(StudyResult):
    """How empirical Bayes chooses c."""

    kind = DIAGNOSTICS["scale"]


class SmootherWeights(StudyResult):
    """The weights that the posterior mean at `at` gives to the observations."""

    kind = DIAGNOSTICS["weights"]


class TruthCoefficients(StudyResult):
    """The truth in the eigenbasis of Brownian motion."""

    kind = DIAGNOSTICS["coefficients"]


class BallPivot(StudyResult):
    """A pivot ball's shrinkage, and the law of its pivot."""

    kind = DIAGNOSTICS["pivot"]
