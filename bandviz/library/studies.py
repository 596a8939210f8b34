"""Studies and diagnostics as results. Each takes a `Scene`."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, ClassVar, Self

from bandviz.analysis.diagnostics.registry import DIAGNOSTICS
from bandviz.analysis.studies.registry import STUDIES
from bandviz.analysis.work import Row, Work
from bandviz.errors import InputError
from bandviz.figures.look import Figure, Look
from bandviz.figures.work import OVER_THE_DATA, side_by_side
from bandviz.library.arguments import resolve, warn_of_unused
from bandviz.library.origin import Origin, partial_note
from bandviz.library.progress import progress_bar, warn_of_interruption
from bandviz.library.result import Result
from bandviz.library.tables import Columns, rows_columns
from bandviz.model.own_truth import OwnFunction, OwnTruth
from bandviz.reading.loading import Loaded
from bandviz.scene.model import Data, Scene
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
    data : Loaded, optional
        For a diagnostic, what `read` returned, in place of a simulation.
    """

    kind: ClassVar[type[Work]]
    work: Work
    interrupted = False

    def __init__(
        self, scene: Scene, truth: OwnTruth | None = None, *, data: Loaded | None = None
    ) -> None:
        given: Data = None if truth is None else OwnFunction.of(truth)
        if data and (given or self.kind.name in STUDIES):
            raise InputError("Only a diagnostic takes data, and then no truth.")
        if data:
            scene, given = resolve(data, None, None, None, scene.given())
        super().__init__(scene, scene.setup(given))
        self.work = scene.plan(self.kind, given)
        used = self._used_keys()
        if truth is not None and "truth" not in used:
            raise InputError(f"{type(self).__name__} has truths of its own, and takes no function.")
        # The user's function replaces the scene's truth.
        used -= set() if truth is None else {"truth"}
        naming = {key for key in ("study", "panel") if getattr(scene, key) == self.kind.name}
        warn_of_unused(scene, used | naming)

    @staticmethod
    def named(name: str) -> type["StudyResult"]:
        return next(each for each in StudyResult.__subclasses__() if each.kind.name == name)

    @classmethod
    def so_far(cls, scene: Scene, data: Data, work: Work) -> Self:
        """Work that has been counted elsewhere, as it stands."""
        result = cls.__new__(cls)
        Result.__init__(result, scene, scene.setup(data))
        result.work, result.interrupted = work, True
        return result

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

    def origin(self) -> Origin:
        work, name = self.work, self.kind.name
        # The slope has a band of its own, whichever set is on show.
        of_one = [self.setup.method] if hasattr(work, "setup") and name != "slope" else []
        title = [work.label, *(method.label for method in of_one)]
        title += [count(work.reps, "replicate")] if work.total and work.done == work.total else []
        data = ", data=data" if self.observations else ""
        return Origin(
            self.scene,
            self.setup,
            " · ".join(title),
            " ".join([name, *(method.name for method in of_one)]),
            self._used_keys(),
            f"bandviz.{type(self).__name__}(bandviz.Scene({{settings}}){data}).run()",
            stated={"set"},
            page="compare" if name in STUDIES else "",
            view={"study" if name in STUDIES else "panel": name},
            note=partial_note(work),
        )

    def _used_keys(self) -> set[str]:
        # A study judges every replicate.
        idle = {"draws", "surface"} | ({"replicate"} if self.kind.name in STUDIES else set())
        drawn = {"reveal"} if self.kind.name in ("pivot", "slope") else set()
        return self.work.keys() - idle | drawn

    def summary(self) -> str:
        work = self.work
        if work.done == work.total:
            return work.summary()
        progress = f"{work.label}: {work.done:,} of {work.total:,} replicates are done; call run()."
        return f"{progress} So far: {work.summary()}" if work.done else progress

    def _draw(self, look: Look) -> Figure:
        return side_by_side(self._finished(), look, self.scene.reveal)

    def _in_own_units(self, figure: Figure) -> Figure:
        return super()._in_own_units(figure) if self.work.name in OVER_THE_DATA else figure

    def _rows(self) -> list[Row] | None:
        rows = self._finished().rows()
        return None if self._dated else rows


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
