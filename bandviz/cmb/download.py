"""WMAP's spectra from NASA's archive: the only outside request, and made only by `download`."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_dir

from bandviz.cmb import transfer
from bandviz.cmb.spectrum import FIRST_MULTIPOLE, LIMITS, Spectrum, read_spectrum
from bandviz.errors import InputError
from bandviz.saving import save_file

ARCHIVE = "https://lambda.gsfc.nasa.gov"
CREDIT = "NASA / WMAP Science Team"
# The longest silence and the longest download, which stays under a page's own time-out.
SILENCE_SECONDS, TOTAL_SECONDS = 8.0, 20.0


@dataclass(frozen=True)
class Release:
    label: str
    path: str
    last_multipole: int

    @property
    def file(self) -> Path:
        folder = os.environ.get("BANDVIZ_CACHE") or user_cache_dir("bandviz")
        return Path(folder).expanduser() / self.path.rpartition("/")[2]


RELEASES = {
    "wmap1": Release("WMAP, first year", "data/map/powspec/map_comb_tt_powspec_yr1_v1p1.txt", 900),
    "wmap9": Release(
        "WMAP, nine years", "data/map/dr5/dcp/spectra/wmap_tt_spectrum_9yr_v5.txt", 1200
    ),
}


def cached(name: str) -> Spectrum | None:
    """The release as downloaded earlier; None if it is absent or damaged."""
    release = _release(name)
    try:
        return _validate(release, release.file.read_bytes())
    except (OSError, InputError):
        return None


def download(name: str) -> Spectrum:
    """Fetch a release, unless the cache holds it. Only a valid file is kept."""
    if spectrum := cached(name):
        return spectrum
    release = _release(name)
    archive = os.environ.get("BANDVIZ_WMAP_URL") or ARCHIVE
    if archive == "off":
        raise InputError("Downloads are switched off here (BANDVIZ_WMAP_URL=off): give a file.")
    try:
        content = _get(f"{archive.rstrip('/')}/{release.path}")
        spectrum = _validate(release, content)
    except InputError as error:
        raise InputError(f"The download failed, and nothing was saved. {error}") from None
    folder = release.file.parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        save_file(release.file, [content])
    except OSError as error:
        raise InputError(f"The download cannot be saved in {folder}: {error.strerror}.") from None
    return spectrum


def _release(name: str) -> Release:
    if name not in RELEASES:
        raise InputError(f"The release must be one of {', '.join(RELEASES)}.")
    return RELEASES[name]


def _get(url: str) -> bytes:
    limits = [str(LIMITS.size + 1), str(SILENCE_SECONDS)]
    # With -P, the modules beside the script cannot hide those of the standard library.
    command = [sys.executable, "-P", transfer.__file__, url, *limits]
    try:
        done = subprocess.run(command, capture_output=True, timeout=TOTAL_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(transfer.TOO_SLOW) from None
    if done.returncode:
        raise InputError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    LIMITS.check_size(len(done.stdout))
    return done.stdout


@lru_cache(maxsize=2)
def _validate(release: Release, content: bytes) -> Spectrum:
    """The archive publishes no checksum to pin, so the contents are checked."""
    try:
        spectrum = read_spectrum(content, release.label)
    except InputError:
        raise InputError("The archive sent something other than a spectrum.") from None
    expected = np.arange(FIRST_MULTIPOLE, release.last_multipole + 1)
    before, last = content.strip().splitlines()[-2:]
    if not np.array_equal(spectrum.ell, expected) or len(last.split()) != len(before.split()):
        raise InputError(
            f"The file is cut off or altered: it should hold every multipole from "
            f"{FIRST_MULTIPOLE} to {release.last_multipole:,}."
        )
    return replace(spectrum, credit=CREDIT)
