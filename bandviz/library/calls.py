"""Read a file, and fit a set to data or to a simulation."""

from typing import Any

from numpy.typing import ArrayLike

from bandviz.library.arguments import (
    Curve,
    on_data,
    resolve,
    rows_of,
    warn_of_unused,
    with_non_defaults,
)
from bandviz.library.fit import Fit
from bandviz.library.groups import GroupFits
from bandviz.reading.example import example_csv
from bandviz.reading.loading import Loaded, Pick, load
from bandviz.reading.options import ReadOptions
from bandviz.reading.table import Source, read_table
from bandviz.sets.plugin import BandFunction


def read(
    source: Source,
    x: Pick = None,
    y: Pick = None,
    error: Pick = None,
    group: Pick = None,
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
    **options
        Those of `bandviz fit`: sheet, header, delimiter, decimal, date_order, first_year, missing.

    Returns
    -------
    Loaded
        To pass in place of x and y. Its `remarks()` list the choices made and the rows dropped.
    """
    return load(read_table(source, ReadOptions.of(options)), x, y, error, group)


def example() -> Loaded:
    """Quarterly sea surface temperature in the Niño 3 region, 1950 to 2015 (NOAA)."""
    return read(example_csv().encode())


def fit(
    x: ArrayLike | Loaded,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    group: ArrayLike | None = None,
    log_x: bool = False,
    set: str | BandFunction | None = None,
    level: float = 0.95,
    prior: str = "brownian",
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
    group : array_like, optional
        A label for each row, for one band in each of up to eight groups.
    log_x : bool, default False
        Fit against log x. The result is still in x.
    set : str or callable, default "local"
        The band or ball to build, or a function of the kind that `register` takes.
    level : float, default 0.95
        The confidence or credibility.
    prior : {"brownian", "spline"}
        The spline is smoother and narrower, and misses kinks more often.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    Fit, or GroupFits where the data have groups

    Examples
    --------
    >>> band = bandviz.fit(bandviz.example(), level=0.9)
    >>> band.table().columns.tolist()
    ['x', 'centre', 'lower', 'upper']
    """
    settings = with_non_defaults(settings, level=level, prior=prior, log_x=log_x)
    scene, rows = on_data(rows_of(x, y, error, group), settings | ({"set": set} if set else {}))
    side_by_side = rows.groups and "group_shown" not in settings
    result = GroupFits.of(scene, rows) if side_by_side else Fit.of(scene, rows)
    warn_of_unused(
        result.scene, {*result.setup.keys(), "reveal", *(() if side_by_side else ["pin"])}
    )
    return result


def simulate(
    truth: Curve = "series",
    *,
    set: str | BandFunction = "sniekers",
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
        A built-in truth's name, or a function on [0, 1].
    set : str or callable, default "sniekers"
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
    settings = with_non_defaults(settings, set=set, n=n, sigma=sigma, level=level, seed=seed)
    result = Fit.of(
        *resolve(None, None, None, truth, with_non_defaults(settings, replicate=replicate))
    )
    warn_of_unused(result.scene, {*result.setup.keys(), "pin", "reveal", "show_answers"})
    return result
