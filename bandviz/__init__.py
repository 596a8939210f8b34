"""Credible bands and confidence sets in nonparametric regression.

Each name is imported on first use, which keeps `import bandviz` instant.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bandviz.api import *  # noqa: F403
    from bandviz.web.notebook import explore as explore


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name == "explore":
        return import_module("bandviz.web.notebook").explore
    # Python also looks here for a submodule before it imports one.
    if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
        api = import_module("bandviz.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module 'bandviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "explore"]
