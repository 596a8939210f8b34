"""Write a file, or a folder of files, so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bandviz.errors import InputError

_STAGING = ".bandviz-building-"


def save_file(path: str | os.PathLike[str], parts: Iterable[bytes]) -> None:
    """Put `parts` at `path` in one step. An OSError names `path`, never the temporary file."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device has no contents to lose, and must not be replaced.
            with Path(path).open("wb") as stream:
                stream.writelines(parts)
        else:
            # A symbolic link stays, and the file that it points to is replaced.
            _replace(Path(os.path.realpath(path)), parts)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def _replace(target: Path, parts: Iterable[bytes]) -> None:
    # Beside the target, because a rename is atomic only within one file system.
    temporary = target.with_name(f".bandviz-{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                # A rename would go through even where the file is write-protected.
                target.open("ab").close()
                shutil.copymode(target, temporary)
            stream.writelines(parts)
            stream.flush()
            # Some file systems report a full disk only now.
            os.fsync(stream.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def replacing_files(folder: Path, manifest: str, names: Iterable[str]) -> Iterator[Path]:
    """Give an empty folder, whose files then replace those that `folder` lists in its `manifest`.

    Any other file, such as a repository's, is never touched. `names` are the new files and folders
    at the top, so that a clash is told before the work.
    """
    old, is_new = _listed_files(folder, manifest), not folder.exists()
    ours = {path.parts[0] for path in old}
    _check_free(folder / name for name in names if name not in ours)
    # Inside the folder, because a rename is atomic only within one file system.
    staging = folder / f"{_STAGING}{secrets.token_hex(8)}"
    # What a killed build left must not be published.
    for stale in folder.glob(f"{_STAGING}*"):
        shutil.rmtree(stale, ignore_errors=True)
    try:
        for name in ("new", "old"):
            (staging / name).mkdir(parents=True)
        yield staging / "new"
        if not (staging / "old").is_dir():
            raise InputError(f"Another build has started in {folder}, so this one stops.")
        new = sorted(_files_in(staging / "new"))
        listing = "".join(f"{path.as_posix()}\n" for path in [*new, Path(manifest)])
        (staging / "new" / manifest).write_text(listing, "utf-8")
        _check_free(folder / path for path in new if path not in old)
        with ExitStack() as undo:
            _move(old, folder, staging / "old", undo)
            _move([Path(manifest), *new], staging / "new", folder, undo)
            undo.pop_all()
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        emptied = {folder / parent for path in old for parent in path.parents[:-1]}
        for path in sorted(emptied | ({folder} if is_new else set()), reverse=True):
            with suppress(OSError):
                path.rmdir()


def _listed_files(folder: Path, manifest: str) -> set[Path]:
    """Those that are really in the folder, whatever else the list may name."""
    if (folder / manifest).is_file():
        listed = (folder / manifest).read_text("utf-8", "replace").splitlines()
        return _files_in(folder) & {Path(manifest), *map(Path, listed)}
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} holds files that bandviz did not write; name a new folder.")
    return set()


def _files_in(folder: Path) -> set[Path]:
    return {
        Path(top, name).relative_to(folder) for top, _, names in os.walk(folder) for name in names
    }


def _check_free(paths: Iterable[Path]) -> None:
    if taken := next(filter(os.path.lexists, paths), None):
        raise InputError(f"{taken} is in the way, and bandviz did not write it; move it first.")


def _move(paths: Iterable[Path], source: Path, target: Path, undo: ExitStack) -> None:
    for path in paths:
        for parent in reversed((target / path).parents):
            if not parent.exists():
                parent.mkdir()
                undo.callback(parent.rmdir)
        (source / path).rename(target / path)
        undo.callback((target / path).rename, source / path)
