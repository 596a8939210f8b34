"""Read a file, and fit a set to data or to a simulation."""

from typing import Any

from numpy.typing import ArrayLike

from bandviz.reading.example import example_csv
from bandviz.reading.loading import Loaded, Pick, load
from bandviz.model.observations import SIMULATION_KEYS, Observations
from bandviz.errors import InputError
from bandviz.library.result import Fit
from bandviz.reading.options import ReadOptions
from bandviz.reading.table import Source, read_table
from bandviz.model.experiment import Experiment
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.analysis.setup import scene_experiment
from bandviz.model.own_truth import OwnTruth, as_truth

# A built-in truth's name, or the user's function.
Curve = str | OwnTruth


def read(
    source: Source,
    x: Pick = None,
    y: Pick = None,
    error: Pick = None,
    **options: object,
) -> Loaded:
    """Read a CSV, TSV, whitespace, gzip or .xlsx file, from its path, its bytes or a stream.

    Columns are names, or positions from 0. `options` are those of `bandviz fit`: sheet, header,
    delimiter, decimal, date_order, first_year and missing.
    """
    return load(read_table(source, ReadOptions.of(options)), x, y, error)


def example() -> Loaded:
    """Quarterly sea surface temperature in the Niño 3 region, 1950 to 2015 (NOAA)."""
    return read(example_csv().encode())


def fit(
    x: ArrayLike | Loaded,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    **settings: Any,
) -> Fit:
    """A set for y against x, or for what `read` returned: by default the 95% posterior band.

    x may be unsorted, tied, irregular or dates. `error` is the standard deviation of each y, or of
    all; without it the noise is estimated. Rows with a missing value are dropped and counted.
    `settings` are scene keys, such as set, level, prior and scatter.
    """
    return Fit.of(*on_either(x, y, error, None, settings))


def simulate(truth: Curve = "series", **settings: Any) -> Fit:
    """A set for one simulated sample. `settings` are scene keys, such as set, n, sigma and seed."""
    return Fit.of(*on_either(None, None, None, truth, settings))


def on_either(
    x: ArrayLike | Loaded | None,
    y: ArrayLike | None,
    error: ArrayLike | None,
    truth: Curve | None,
    settings: dict[str, Any],
) -> tuple[Scene, Sample, Observations | None]:
    """The user's data if there are any, and else one sample simulated from `truth`."""
    if x is None and y is None and error is None and truth is not None:
        scene, experiment = on_truth(truth, settings)
        return scene, experiment.sample(scene.replicate), None
    if x is None or truth is not None:
        raise InputError("Give data, or a truth to simulate from.")
    scene, observations = on_data(x, y, error, settings)
    return scene, observations.sample(scene), observations


def on_data(
    x: ArrayLike | Loaded, y: ArrayLike | None, error: ArrayLike | None, settings: dict[str, Any]
) -> tuple[Scene, Observations]:
    """The checked scene and data. A stated sigma is the error of every row."""
    if isinstance(x, Loaded) and y is None and error is None:
        observations = x.observations
    elif isinstance(x, Loaded) or y is None:
        raise InputError("Give x and y, or what bandviz.read returned and nothing else.")
    else:
        observations = Observations.of(x, y, error)
    scene = Scene(**{"set": "posterior"} | without_sigma(settings))
    if "sigma" in settings:
        if observations.error is not None:
            raise InputError("Give the errors or sigma, not both.")
        observations = observations.with_error(settings["sigma"])
    for key in SIMULATION_KEYS:
        if key in settings and key not in ("sigma", "noise"):
            raise InputError(f"{key} describes a simulation, and does not apply to your own data.")
    if "noise" in settings and (scene.noise == "known") == (observations.error is None):
        raise InputError("The noise is known if errors or sigma are given, and else estimated.")
    return scene, observations


def without_sigma(settings: dict[str, Any]) -> dict[str, Any]:
    """On a user's data sigma is in their units, so a simulation's range for it does not apply."""
    return {key: value for key, value in settings.items() if key != "sigma"}


def on_truth(truth: Curve, settings: dict[str, Any]) -> tuple[Scene, Experiment]:
    if isinstance(truth, Truth) or callable(truth):
        scene = Scene(**settings)
        return scene, scene_experiment(scene, as_truth(truth))
    scene = Scene(truth=truth, **settings)
    return scene, scene_experiment(scene)
