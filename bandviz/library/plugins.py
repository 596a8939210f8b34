"""Add a band of your own, from Python or from a file."""

import sys
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import TypeVar, overload

import cloudpickle

from bandviz.errors import InputError
from bandviz.scene.model import PLUGINS
from bandviz.scene.plugins import registered
from bandviz.sets.plugin import BandFunction, Ranges, failure

Function = TypeVar("Function", bound=BandFunction)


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
        (centre, lower, upper), with one value for each x.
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


def load_plugins(files: Iterable[str]) -> None:
    """Run each file, which must register a set."""
    owners: dict[str, Path] = {}
    for path in dict.fromkeys(Path(file).resolve() for file in files):
        before = registered()
        _run(path)
        added = [name for name, kind in registered().items() if kind is not before.get(name)]
        if not added:
            raise InputError(f"{path.name} adds no set: put @bandviz.register above a function.")
        for name in added:
            if owners.setdefault(name, path) != path:
                raise InputError(f"{owners[name]} and {path} both register {name}; rename one.")


def _run(path: Path) -> None:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the plug-in {path}: {error.strerror}.") from None
    # Under its own name, a file such as random.py would take the place of another module.
    module = ModuleType(f"bandviz_plugin_{sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    cloudpickle.register_pickle_by_value(module)
    # As a script can, it may import the files beside it.
    sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"The plug-in {path.name} raised {failure(error, str(path))}") from error
