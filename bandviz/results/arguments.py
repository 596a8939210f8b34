"""From the arguments of a public call to a scene and its data."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from bandviz.errors import InputError
from bandviz.model.columns import Labels, as_column, counts_draws, refuse_repeated_draws
from bandviz.model.designs import OwnDesign
from bandviz.model.observations import Observations
from bandviz.model.own_truth import OwnFunction, OwnTruth
from bandviz.model.subsets import split
from bandviz.priors.registry import FromThePrior
from bandviz.reading.loading import NO_SUBJECT, Loaded, guess_subjects, likeliest_subjects
from bandviz.scene.model import DEFAULTS, PLUGINS, Data, Scene
from bandviz.scene.setup import Setup, simulation_only_keys
from bandviz.scene.sources import Simulation
from bandviz.sets.credible.local import Local

if TYPE_CHECKING:
    import pandas as pd

# A built-in truth's name, or the user's function.
Curve = str | OwnTruth
# A data frame, a dictionary of columns, or what `read` returned.
Table = Any


def with_non_defaults(settings: dict[str, Any], **named: Any) -> dict[str, Any]:
    """`settings`, with those `named` parameters that are not left at their defaults."""
    return settings | {
        key: value
        for key, value in named.items()
        if value is not None and not (type(value) is type(DEFAULTS[key]) and value == DEFAULTS[key])
    }


def _as_frame(data: Table) -> "pd.DataFrame":
    """With text for the columns' names. Another library's frame is taken column by column."""
    import pandas as pd

    if not isinstance(data, pd.DataFrame) and hasattr(data, "columns"):
        data = {name: np.asarray(data[name]) for name in data.columns}
    try:
        return pd.DataFrame(data).rename(columns=str)
    except (TypeError, ValueError):
        raise InputError(
            "data must be a data frame, or a dictionary of columns of one length. For a file, use "
            "bandviz.read."
        ) from None


def _column(frame: Table | None, name: Any) -> Any:
    """`name` itself, unless it is the name of a column of the `frame`."""
    if not isinstance(name, str):
        return name
    if frame is None or isinstance(frame, Loaded):
        raise InputError(f"{name!r} can name a column only of a data frame, given as data=.")
    import pandas as pd

    if name in frame.columns:
        return frame[name]
    if name in frame.index.names:
        return pd.Series(frame.index.get_level_values(name), frame.index, name=name)
    raise InputError(f"There is no column {name!r}; try {', '.join(map(repr, frame.columns))}.")


def resolve(
    x: ArrayLike | Loaded | None,
    y: ArrayLike | None,
    error: ArrayLike | None,
    truth: Curve | None,
    settings: dict[str, Any],
    data: Table | None = None,
) -> tuple[Scene, Data]:
    """The user's data if there are any, and else a simulation from `truth`."""
    settings = PLUGINS.named(settings)
    if all(part is None for part in (x, y, error, data)) and truth is not None:
        if isinstance(truth, str):
            return Scene(**with_non_defaults(settings, truth=truth)), None
        return Scene(**settings), OwnFunction.of(truth)
    if (x is None and data is None) or truth is not None:
        raise InputError("Give data, or a truth to simulate from.")
    group, subject = settings.pop("group", None), settings.pop("subject", None)
    rows = rows_of(x, y, error, group, subject, data)
    if rows.groups and "group_shown" not in settings:
        raise InputError("This is about one curve: choose a group with group_shown, from 1.")
    return on_data(rows, settings)


def simulated(
    truth: Curve, x: ArrayLike | None, settings: dict[str, Any], method: Any
) -> tuple[Scene, Setup]:
    """A simulation, on the user's own `x` if there are any. `method` is a value of `set`."""
    if x is None and np.ndim(settings.get("design", "")):
        x = settings.pop("design")
    if x is None:
        scene, data = resolve(None, None, None, truth, with_non_defaults(settings, set=method))
        return scene, scene.setup(data)
    design = OwnDesign.of(as_column(x, "x").values)
    if "design" in settings or settings.get("n", len(design.x)) not in (len(design.x), np.size(x)):
        raise InputError("x is the design, so leave out n and design.")
    settings |= {"set": method or Local.name, "n": len(design.x)}
    if settings["set"] == Local.name:
        # The band that `fit` would give on these x.
        settings = {**Local.defaults_on_data, **settings}
    scene, data = resolve(None, None, None, truth, settings)
    # As on a user's data the start is free, unless the truth comes from a prior that pins it.
    usual = "pinned" if scene.truth == FromThePrior.name and not data else "free"
    start = scene.given().get("start", usual)
    setup = scene.replace(start=start).setup(data)
    assert isinstance(setup.source, Simulation)
    source = replace(setup.source, design=replace(design, from_zero=start == "pinned"))
    return scene, replace(setup, source=source)


def rows_of(
    x: ArrayLike | Loaded | None,
    y: ArrayLike | None,
    error: ArrayLike | None,
    group: ArrayLike | None = None,
    subject: ArrayLike | None = None,
    data: Table | None = None,
) -> Observations:
    """Each of the five may be the name of a column of `data`."""
    if isinstance(data, Loaded) and x is None:
        x = data
    elif data is not None and (x is None or y is None):
        raise InputError("With data, name its columns: x='…', y='…'.")
    elif data is not None and not isinstance(data, Loaded):
        data = _as_frame(data)
        x = str(x) if isinstance(x, int) else x
        y = str(y) if isinstance(y, int) else y
    chosen = [part for part in (x, y, error, group) if isinstance(part, str)]
    may_guess = subject is None and bool(chosen)
    subject = None if isinstance(subject, str) and subject == NO_SUBJECT else subject
    x, y, error, group, subject = (_column(data, part) for part in (x, y, error, group, subject))
    if isinstance(x, Loaded) and all(part is None for part in (y, error, group, subject)):
        return x.observations
    if chosen:
        _refuse_draws_in(data, [*chosen, getattr(subject, "name", None)], x)
    if isinstance(x, Loaded) or x is None or y is None:
        raise InputError(
            "Give x and y, or what bandviz.read returned and nothing else. A data frame goes in as "
            "data=, with its columns' names."
        )
    labels, subjects = _labels(group, "group"), _labels(subject, "subject")
    rows = Observations.of(x, y, error, labels=labels, subjects=subjects)
    if not (may_guess and (subjects := _subjects_in(data, chosen, x, y, error, labels))):
        return rows
    rows = Observations.of(x, y, error, labels=labels, subjects=subjects)
    return replace(rows, subjects=rows.subjects and replace(rows.subjects, guessed=True))


def _refuse_draws_in(frame: Table, chosen: list[Any], x: Any) -> None:
    others = [name for name in (*frame.columns, *frame.index.names) if name not in chosen]
    named = [name for name in others if counts_draws(str(name))]
    if numbered := [name for name in named if _column(frame, name).dtype.kind in "iuf"]:
        refuse_repeated_draws(numbered[0], as_column(x, "x", dates=True).values)


def _subjects_in(
    data: Table, chosen: list[str], x: Any, y: Any, error: Any, groups: Labels | None
) -> Labels | None:
    """An unchosen column of a data frame that clearly names subjects, as in a file."""
    import pandas as pd

    frame = data.drop(columns=chosen, errors="ignore")
    is_text = {
        place: column.dtype.kind == "O"
        for place, (_, column) in enumerate(frame.items())
        if column.dtype.kind in "Oiu" or (column.dtype.kind == "f" and not (column % 1).any())
    }
    names = list(map(str, frame.columns))
    candidates = {
        names[place]: frame.iloc[:, place].astype(object).where(pd.notna, "").tolist()
        for place in likeliest_subjects(names, is_text)
    }
    across, up = as_column(x, "x", dates=True).values, as_column(y, "y").values
    errors = None if error is None or np.ndim(error) == 0 else as_column(error, "error").values
    return guess_subjects(candidates, across, up, errors, groups)


def _labels(given: ArrayLike | None, role: str) -> Labels | None:
    return None if given is None else Labels(getattr(given, "name", None) or role, given, role)


def on_data(observations: Observations, settings: dict[str, Any]) -> tuple[Scene, Observations]:
    """A stated sigma is the error of every row, so a simulation's range for it does not apply."""
    scene = Scene(
        **{key: value for key, value in settings.items() if key not in ("sigma", "noise")}
    )
    if "sigma" in settings:
        if observations.error is not None:
            raise InputError("Give the errors or sigma, not both.")
        observations = observations.with_error(settings["sigma"])
    for key in simulation_only_keys():
        if key in scene.given():
            raise InputError(f"{key} describes a simulation, and does not apply to your own data.")
    if observations.groups and "group_shown" in settings:
        names = list(split(observations).parts)
        if int(scene.group_shown) > len(names):
            raise InputError(f"group_shown counts from 1 among {', '.join(map(repr, names))}.")
    known = observations.error is not None
    if "noise" in settings and (Scene(noise=settings["noise"]).noise == "known") != known:
        raise InputError("The noise is known if errors or sigma are given, and else estimated.")
    return scene, observations
