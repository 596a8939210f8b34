"""Write a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path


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
