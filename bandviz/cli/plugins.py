"""Run the files that --plugin names."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from hashlib import sha256
from pathlib import Path
from types import ModuleType

import cloudpickle

from bandviz.errors import InputError
from bandviz.scene.model import PLUGINS, SETTINGS
from bandviz.scene.plugins import registered
from bandviz.sets.plugin import failure


def load_plugins(files: Iterable[str], taken: Iterable[str] = ()) -> None:
    """Run each file, which must register a set. Its parameters keep clear of the `taken` flags."""
    flags = {flag.replace("-", "_") for flag in taken}
    PLUGINS.reserved |= flags - SETTINGS.keys() | {"help", "output"}
    owners: dict[str, Path] = {}
    for path in dict.fromkeys(Path(file).resolve() for file in files):
        before = registered()
        with redirect_stdout(sys.stderr):
            _run(path)
        added = [name for name, kind in registered().items() if kind is not before.get(name)]
        if not added:
            raise InputError(f"{path.name} adds no set: put @bandviz.register above a function.")
        for name in added:
            registered()[name].prints_to_stderr = True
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
