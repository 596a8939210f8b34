"""Every name of the `bandviz` namespace, and the public calls."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any, TypeVar, overload

from numpy.typing import ArrayLike

from bandviz.catalogs.result import CatalogResult
from bandviz.cmb.result import SpectrumResult, find_spectrum
from bandviz.coverage.count import CoverageResult
from bandviz.diagnostics.coefficients import TruthCoefficients
from bandviz.diagnostics.each_truth import EachTruth
from bandviz.diagnostics.error import ErrorSplit
from bandviz.diagnostics.misses import MissRate
from bandviz.diagnostics.pivot import BallPivot
from bandviz.diagnostics.scale import ScaleChoice
from bandviz.diagnostics.slope import SlopeCoverage
from bandviz.diagnostics.weights import SmootherWeights
from bandviz.errors import InputError, UnusedSettingWarning
from bandviz.examples import EXAMPLES
from bandviz.fitting.answers import AnswerTable
from bandviz.fitting.draws import DrawsFit
from bandviz.fitting.fit import Fit
from bandviz.fitting.groups import GroupFits
from bandviz.fitting.slope import SlopeFit
from bandviz.model.truths import Truth
from bandviz.probes.linear import linear_probe
from bandviz.probes.models import check_family
from bandviz.probes.result import ProbeResult
from bandviz.probes.tools import TOOLS
from bandviz.reading.files import Source
from bandviz.reading.loading import Loaded, Pick, load
from bandviz.reading.options import ReadOptions
from bandviz.reading.table import read_table
from bandviz.results.arguments import (
    Curve,
    Table,
    on_data,
    resolve,
    rows_of,
    simulated,
    with_non_defaults,
)
from bandviz.results.result import Result
from bandviz.scene import Scene
from bandviz.scene.model import PLUGINS
from bandviz.sets.plugin import BandFunction, Ranges
from bandviz.studies.animation import Animation
from bandviz.studies.map import CoverageMap
from bandviz.studies.on_data import ComparisonResult
from bandviz.studies.sets import SetComparison
from bandviz.studies.sweep import Sweep
from bandviz.studies.tables import TalkTables

__all__ = [
    "Animation",
    "AnswerTable",
    "BallPivot",
    "CatalogResult",
    "ComparisonResult",
    "CoverageMap",
    "CoverageResult",
    "EachTruth",
    "ErrorSplit",
    "Fit",
    "GroupFits",
    "InputError",
    "Loaded",
    "MissRate",
    "ProbeResult",
    "Result",
    "ScaleChoice",
    "Scene",
    "SetComparison",
    "SlopeCoverage",
    "SlopeFit",
    "SmootherWeights",
    "SpectrumResult",
    "Sweep",
    "TalkTables",
    "Truth",
    "TruthCoefficients",
    "UnusedSettingWarning",
    "animate",
    "catalog",
    "check_family",
    "compare",
    "count_coverage",
    "example",
    "fit",
    "from_draws",
    "linear_probe",
    "probe",
    "read",
    "register",
    "simulate",
    "study_spectrum",
]

Function = TypeVar("Function", bound=BandFunction)


def read(
    source: Source,
    x: Pick = None,
    y: Pick = None,
    error: Pick = None,
    group: Pick = None,
    subject: Pick = None,
    **options: object,
) -> Loaded:
    """Read a CSV, TSV, whitespace, gzip or .xlsx file.

    Parameters
    ----------
    source : path, bytes or binary stream
        The file.
    x, y, error : str or int, optional
        Columns by name, or by position from 0. By default x and y are the first that fit.
    group : str or int, optional
        A column of up to eight labels. `fit` then gives a band for each.
    subject : str or int, optional
        The column that says whose row it is, or "none". By default a column is taken if its labels
        recur along x and clearly explain the residuals.
    **options
        Those of `bandviz fit`: sheet, header, delimiter, decimal, date_order, first_year, missing.

    Returns
    -------
    Loaded
        To pass in place of x and y. Its `remarks()` list the choices made and the rows dropped.
    """
    return load(read_table(source, ReadOptions.of(options)), x, y, error, group, subject)


def example(name: str = "nino") -> Loaded:
    """Real data to try.

    Parameters
    ----------
    name : {"nino", "gapminder"}
        Quarterly sea surface temperature in the Niño 3 region, 1950 to 2015 (NOAA); or life
        expectancy against GDP per person in 142 countries in 2007 (Gapminder).

    Returns
    -------
    Loaded
    """
    if name not in EXAMPLES:
        raise InputError(f"The examples are {' and '.join(EXAMPLES)}; got {name!r}.")
    return read(EXAMPLES[name]().encode())


def fit(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    data: Table | None = None,
    group: ArrayLike | None = None,
    subject: ArrayLike | None = None,
    log_x: bool = False,
    set: str | BandFunction | None = None,
    level: float = 0.95,
    prior: str | None = None,
    **settings: Any,
) -> Fit | GroupFits:
    """Fit a band or a ball to y against x.

    Parameters
    ----------
    x : array_like or Loaded
        Numbers or dates, in any order and with any ties; or what `read` returned.
    y : array_like, optional
        One value for each x. Rows with a missing value are dropped and counted.
    error : array_like, optional
        The standard deviation of each y, or of all. Without it the noise is estimated.
    data : data frame or dict, optional
        With it, x, y and the other columns may be given by name.
    group : array_like, optional
        A label for each row, for one band in each of up to eight groups.
    subject : array_like, optional
        A label for each row that says whose it is. The set is then for the population's mean curve.
        With `data`, a column that clearly is the subject is taken, unless this is "none".
    log_x : bool, default False
        Fit against log x. The result is still in x.
    set : str or callable, default "local"
        The band or ball to build, or a function of the kind that `register` takes.
    level : float, default 0.95
        The confidence or credibility.
    prior : {"spline", "brownian"}, optional
        The default band is smooth except where the data show otherwise; with "brownian" it is
        rough everywhere. Other sets that have a prior take "brownian" by default.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    Fit, or GroupFits where the data have groups

    Examples
    --------
    >>> band = bandviz.fit(bandviz.example("gapminder"), level=0.9)
    >>> band.table().columns.tolist()
    ['x', 'centre', 'lower', 'upper']
    """
    settings = with_non_defaults(settings, level=level, log_x=log_x)
    settings |= {"prior": prior} if prior else {}
    rows = rows_of(x, y, error, group, subject, data)
    scene, rows = on_data(rows, settings | ({"set": set} if set else {}))
    if rows.groups and "group_shown" not in settings:
        return GroupFits.of(scene, scene.setup(rows)).warn_of_unused()
    return Fit.of(scene, scene.setup(rows)).with_pinned().warn_of_unused()


def from_draws(x: ArrayLike, draws: Any, level: float = 0.95) -> Fit:
    """A simultaneous band from your own posterior draws of a curve.

    Parameters
    ----------
    x : array_like
        The m numbers or dates at which the curve was drawn, in any order.
    draws : array_like or xarray.DataArray
        Of shape (draws, m) or (chains, draws, m), or with ArviZ's dimensions `chain` and `draw`.
        A 95% band needs 200 draws, and a 99% band 1,000.
    level : float, default 0.95
        The share of new draws that the band is to hold, each as a whole curve.

    Returns
    -------
    Fit
        Its `pointwise_share` is the share of whole curves that the usual pointwise ribbon holds.

    Examples
    --------
    >>> import numpy as np
    >>> walks = np.random.default_rng(0).normal(size=(2000, 50)).cumsum(axis=1)
    >>> bandviz.from_draws(np.arange(50), walks).pointwise_share < 0.8
    True
    """
    return DrawsFit.of_draws(x, draws, Scene(level=level))


def simulate(
    truth: Curve = "series",
    *,
    x: ArrayLike | None = None,
    set: str | BandFunction | None = None,
    n: int = 500,
    sigma: float = 1.0,
    level: float = 0.95,
    seed: int = 0,
    replicate: int = 0,
    **settings: Any,
) -> Fit:
    """Fit a band or a ball to one simulated sample.

    Parameters
    ----------
    truth : str or callable
        A built-in truth's name, or a function of x. One that also takes `rng`, a NumPy generator,
        is a new random curve in each replicate, such as a draw from your own prior.
    x : array_like, optional
        Your own design, in place of n points of [0, 1]. Tied x count as their mean.
    set : str or callable, default "sniekers", or "local" on your own x
        The band or ball to build, or a function of the kind that `register` takes.
    n : int, default 500
        The sample size.
    sigma : float, default 1
        The noise's standard deviation.
    level : float, default 0.95
        The confidence or credibility.
    seed : int, default 0
        It moves the noise, and never a fixed truth.
    replicate : int, default 0
        Which of the seed's samples to take, as `count_coverage` numbers them.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    Fit

    Examples
    --------
    >>> bandviz.simulate("f1", set="bonferroni", n=100).lower.shape
    (100,)
    """
    settings = with_non_defaults(settings, n=n, sigma=sigma, level=level, seed=seed)
    scene, setup = simulated(truth, x, with_non_defaults(settings, replicate=replicate), set)
    return Fit.of(scene, setup).with_pinned().warn_of_unused()


def count_coverage(
    truth: Curve = "series",
    reps: int = 1000,
    *,
    x: ArrayLike | None = None,
    set: str | BandFunction | None = None,
    n: int = 500,
    sigma: float = 1.0,
    level: float = 0.95,
    seed: int = 0,
    executor: Executor | None = None,
    **settings: Any,
) -> CoverageResult:
    """Count how often a set covers the truth.

    Parameters
    ----------
    truth : str or callable
        A built-in truth's name, or a function of x. One that also takes `rng`, a NumPy generator,
        is a new random curve in each replicate, such as a draw from your own prior.
    reps : int, default 1000
        Replicates 0 to `reps` − 1 are judged.
    x : array_like, optional
        Your own design, in place of n points of [0, 1]. Tied x count as their mean.
    set : str or callable, default "sniekers", or "local" on your own x
        The band or ball to build, or a function of the kind that `register` takes.
    n : int, default 500
        The sample size.
    sigma : float, default 1
        The noise's standard deviation.
    level : float, default 0.95
        The confidence or credibility.
    seed : int, default 0
        It moves the noise, and never a fixed truth.
    executor : concurrent.futures.Executor, optional
        It runs the replicates, with exactly the result of a serial run.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    CoverageResult
        After Ctrl-C it holds the count so far.

    Examples
    --------
    >>> bandviz.count_coverage("f1", reps=100, set="bonferroni").rate > 0.85
    True
    """
    settings = with_non_defaults(settings, n=n, sigma=sigma, level=level, seed=seed)
    scene, setup = simulated(truth, x, settings, set)
    if pinned := scene.pinned(setup):
        # A band that cannot be built is refused before the long count.
        pinned.experiment()
    result = CoverageResult.of_setup(scene, setup, reps, executor).warn_of_unused()
    if not pinned or result.reps < reps:
        return result
    return replace(result, pinned=CoverageResult.of_setup(scene, pinned, reps, executor))


def animate(
    over: str,
    values: ArrayLike | None = None,
    *,
    truth: Curve | None = None,
    data: Table | None = None,
    x: str | None = None,
    y: str | None = None,
    error: str | float | None = None,
    **settings: Any,
) -> Animation:
    """Play one setting: `save("FILE.gif")` writes a frame for each value, with its coverage.

    Parameters
    ----------
    over : str
        The key of the setting that moves, such as "n" or "alpha".
    values : array_like, optional
        Up to 16 values; by default those of its slider. α and β fall, and all others rise.
    truth : str or callable, default "series"
        A built-in truth's name, or a function on [0, 1].
    data : data frame or Loaded, optional
        Your data, in place of a simulation. The frames then have no count.
    x, y, error : str, optional
        The names of a data frame's columns.
    **settings
        Any other key of links and flags, such as `reps` for each frame and `speed`.

    Returns
    -------
    Animation
        Its table has the count of each frame.

    Examples
    --------
    >>> bandviz.animate("n", [50, 200], reps=20).table()["reps"].tolist()
    [20, 20]
    """
    truth = "series" if truth is None and data is None else truth
    scene, given = resolve(x, y, error, truth, settings, data)
    return Animation.over(over, "" if values is None else values, scene, given).warn_of_unused()


def compare(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    data: Table | None = None,
    sets: str | Iterable[str] = "all",
    level: float = 0.95,
    **settings: Any,
) -> ComparisonResult:
    """Build several sets on the same data. `SetComparison` counts their coverage in a simulation.

    Parameters
    ----------
    x, y, error, data
        The data, as `fit` takes them.
    sets : str or list of str, default "all"
        The sets to build.
    level : float, default 0.95
        The confidence or credibility.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    ComparisonResult

    Examples
    --------
    >>> list(bandviz.compare(bandviz.example(), sets="local,sniekers").fits)
    ['local']
    """
    settings = with_non_defaults(settings, sets=sets, level=level)
    return ComparisonResult.of(*resolve(x, y, error, None, settings, data)).warn_of_unused().run()


def catalog(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    data: Table | None = None,
    truth: Curve | None = None,
    catalog: str = "lipschitz",
    entries: str | Sequence[float] | None = None,
    level: float = 0.95,
    **settings: Any,
) -> CatalogResult:
    """Show one sample under a range of assumptions.

    Parameters
    ----------
    x, y, error, data
        The data, as `fit` takes them.
    truth : str or callable, optional
        A built-in truth's name, or a function on [0, 1], to simulate from in place of data.
    catalog : str, default "lipschitz"
        The assumption to vary; "lipschitz-correlation" varies two.
    entries : sequence of float, optional
        Its values. By default they are chosen to fit the data.
    level : float, default 0.95
        The confidence or credibility.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    CatalogResult

    Examples
    --------
    >>> [entry.label for entry in bandviz.catalog(truth="wave", entries=[2, 8])]
    ['L = 8', 'L = 2']
    """
    settings = with_non_defaults(settings, catalog=catalog, entries=entries, level=level)
    result = CatalogResult.of(*resolve(x, y, error, truth, settings, data))
    # These two act when it is drawn or saved.
    return result.warn_of_unused("frame", "speed")


def probe(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    data: Table | None = None,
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
    x, y, error, data
        The data, as `fit` takes them.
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
    scene, source = resolve(x, y, error, truth, settings, data)
    kind = next(kind for kind in TOOLS.values() if kind.asked_by in asked)
    result = ProbeResult.of(scene, scene.setup(source), kind)
    result.refuse_unanswered()
    return result.warn_of_unused()


def study_spectrum(
    file: str | os.PathLike[str] | bytes | None = None, **settings: Any
) -> SpectrumResult:
    """Put a question to the confidence ball of a CMB power spectrum.

    Parameters
    ----------
    file : path or bytes, optional
        Columns l, D_l and its error, in µK². Without it, the setting `spectrum` chooses one.
    **settings
        Keys of the CMB page, such as `question` and `level`.

    Returns
    -------
    SpectrumResult

    Examples
    --------
    >>> bandviz.study_spectrum(question="boxcar").table().columns.tolist()
    ['l', 'relative_height']
    """
    scene = Scene(**settings if file is None else {"spectrum": "file"} | settings)
    if file is not None and scene.spectrum != "file":
        raise InputError("file and spectrum name different spectra: give one.")
    return SpectrumResult.of(scene, find_spectrum(scene, file)).warn_of_unused()


@overload
def register(function: Function, /) -> Function: ...


@overload
def register(
    *,
    name: str | None = None,
    label: str | None = None,
    ranges: Ranges | None = None,
    max_n: int | None = None,
) -> Callable[[Function], Function]: ...


def register(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    label: str | None = None,
    ranges: Ranges | None = None,
    max_n: int | None = None,
) -> Function | Callable[[Function], Function]:
    """Make a function one of the sets, and its keyword parameters settings. Use it as a decorator.

    Parameters
    ----------
    function : callable
        It takes x and y, and may name `level`, `sigma` and `rng`. It returns (lower, upper) or
        (centre, lower, upper), with one value for each x; or posterior draws, as `from_draws`
        takes them.
    name : str, optional
        Its value of `set`. By default the function's name, with hyphens for underscores.
    label : str, optional
        Its words in the menu.
    ranges : dict, optional
        The lowest and highest value of any numeric parameter, by name.
    max_n : int, optional
        Larger samples are refused.

    Returns
    -------
    callable
        The function, unchanged.

    Examples
    --------
    >>> @bandviz.register  # doctest: +SKIP
    ... def strip(x, y, sigma, margin=4.0):
    ...     return y - margin * sigma, y + margin * sigma
    >>> bandviz.count_coverage(set="strip", margin=5).rate > 0.99  # doctest: +SKIP
    True
    """

    def add(function: Function) -> Function:
        if not callable(function):
            raise InputError("register takes a function; give a name as register(name=...).")
        PLUGINS.add(function, name, label, ranges, max_n)
        return function

    return add if function is None else add(function)
