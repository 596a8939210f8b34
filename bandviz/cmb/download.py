"""WMAP's spectra from NASA's archive: the only outside request, and made only by `download`."""

import os
import time
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pooch
import requests

from bandviz.cmb.models import FIRST_MULTIPOLE
from bandviz.cmb.spectrum import LIMITS, Spectrum, read_spectrum
from bandviz.errors import InputError

ARCHIVE = "https://lambda.gsfc.nasa.gov"
CREDIT = "NASA / WMAP Science Team"
# The longest silence and the longest transfer. Together they stay under a page's own time-out.
SILENCE_SECONDS, TRANSFER_SECONDS = 8.0, 12.0


@dataclass(frozen=True)
class Release:
    label: str
    path: str
    last_multipole: int

    @property
    def file(self) -> Path:
        folder = os.environ.get("BANDVIZ_CACHE") or pooch.os_cache("bandviz")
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

    def fetch(url: str, temporary: str, _: object) -> None:
        content = _get(url)
        _validate(release, content)
        Path(temporary).write_bytes(content)

    url, file = f"{archive.rstrip('/')}/{release.path}", release.file
    pooch.get_logger().setLevel("WARNING")
    try:
        file.unlink(missing_ok=True)
        pooch.retrieve(url, None, file.name, file.parent, downloader=fetch)
    except InputError as error:
        raise InputError(f"The download failed, and nothing was saved. {error}") from None
    except OSError as error:
        raise InputError(f"The download cannot be saved in {file.parent}: {error}") from None
    return _validate(release, file.read_bytes())


def _release(name: str) -> Release:
    if name not in RELEASES:
        raise InputError(f"The release must be one of {', '.join(RELEASES)}.")
    return RELEASES[name]


def _get(url: str) -> bytes:
    content, deadline = bytearray(), time.monotonic() + TRANSFER_SECONDS
    try:
        with requests.get(url, timeout=SILENCE_SECONDS, stream=True) as response:
            if not response.ok:
                raise InputError(f"The archive answered with status {response.status_code}.")
            for chunk in response.iter_content(256):
                content += chunk
                LIMITS.check_size(len(content))
                if time.monotonic() > deadline:
                    raise requests.Timeout
    except requests.Timeout:
        raise InputError("The archive did not answer in time.") from None
    except requests.RequestException:
        cause = "The connection broke off" if content else "The archive cannot be reached"
        raise InputError(f"{cause}: check the network and try again.") from None
    return bytes(content)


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
