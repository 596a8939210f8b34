"""Temperature power spectra: the models' from a CAMB table, a file's, and a simulated one."""

from dataclasses import astuple, dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bandviz.arrays import Array, frozen, interpolate_rows
from bandviz.cmb.options import CONCORDANCE_BARYON
from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth
from bandviz.reading.options import Limits
from bandviz.reading.table import read_table

TABLE_FILE = Path(__file__).with_name("camb_table.npz")
FIRST_MULTIPOLE, LAST_MULTIPOLE = 2, 1500

FEWEST_ROWS = 20
LIMITS = Limits(rows=10_000, megabytes=2)
# These limits lie far past any spectrum in µK², and are safe to square.
_LARGEST, _LEAST_ERROR = 1e12, 1e-6
_COLUMN_NAMES = (
    {"l", "ell", "multipole"},
    {"dl", "d_l", "cl", "c_l", "tt", "power"},
    {"se", "err", "error", "sigma"},
)

_LAST_SIMULATED = 900
# Round figures for an instrument of WMAP's kind: white noise in µK² sr behind a Gaussian beam.
_SKY_FRACTION = 0.8
_WHITE_NOISE = 0.08
_BEAM_FWHM = np.radians(0.27)


def model_family(ell: Array) -> "scipy.interpolate.CubicSpline":
    """Takes Ω_b h² to D_l in µK² at `ell`, which must lie within the table's multipoles."""
    baryon, power = _table()
    multipoles = np.arange(FIRST_MULTIPOLE, LAST_MULTIPOLE + 1.0)
    return scipy.interpolate.CubicSpline(
        baryon, interpolate_rows(multipoles, power, ell), extrapolate=False
    )


def concordance(ell: Array) -> Array:
    """The flat ΛCDM model that best fits WMAP's first year."""
    return np.asarray(model_family(ell)(CONCORDANCE_BARYON))


@cache
def _table() -> tuple[Array, Array]:
    with np.load(TABLE_FILE) as table:
        return table["baryon"], table["power"].astype(float)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """D_l = l(l+1)C_l/2π and its standard error, in µK², at ascending multipoles `ell`.

    Spectra with the same contents are equal, so that results can be cached by spectrum.
    """

    ell: Array
    power: Array
    errors: Array
    label: str
    credit: str = ""
    simulated: bool = False
    rows_dropped: int = field(default=0, kw_only=True)
    # Where in a file the errors stood, as in "column 3 ('se')".
    error_column: str = field(default="", kw_only=True)

    @classmethod
    def of(
        cls, columns: ArrayLike, label: str, rows_dropped: int = 0, error_column: str = ""
    ) -> "Spectrum":
        """From three columns, checked and sorted. The monopole and dipole are dropped."""
        try:
            table = np.array(columns, dtype=float)
        except (TypeError, ValueError, OverflowError):
            table = np.empty(0)
        if table.ndim != 2 or len(table) != 3 or not (np.abs(table) < _LARGEST).all():
            raise InputError("A spectrum needs three columns of numbers: l, D_l and its error.")
        kept = table[:, table[0] >= FIRST_MULTIPOLE]
        ell, power, errors = frozen(np.ascontiguousarray(kept[:, kept[0].argsort()]))
        _check(ell, power, errors, error_column or "it")
        dropped = rows_dropped + len(table[0]) - len(ell)
        return cls(ell, power, errors, label, rows_dropped=dropped, error_column=error_column)

    @cached_property
    def _contents(self) -> tuple[object, ...]:
        numbers = np.array([self.ell, self.power, self.errors]).tobytes()
        return numbers, *(value for value in astuple(self) if not isinstance(value, np.ndarray))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spectrum) and self._contents == other._contents

    def __hash__(self) -> int:
        return hash(self._contents)

    def binned(self, width: float) -> tuple[Array, Array, Array]:
        """l, D_l and its error, averaged by precision over bins of `width`, for display."""
        _, bins = np.unique(self.ell // width, return_inverse=True)
        weights = self.errors**-2
        total = np.bincount(bins, weights)
        ell, power = (np.bincount(bins, weights * v) / total for v in (self.ell, self.power))
        return ell, power, np.asarray(total**-0.5, dtype=float)


def read_spectrum(file: bytes | Path, label: str) -> Spectrum:
    """l, D_l and the error are the columns so named, or else the first three."""
    table = read_table(file, limits=LIMITS)
    if len(table.names) < 3:
        raise InputError(
            f"A spectrum needs three columns, l, D_l and its error; found {len(table.names)}."
        )
    names = [name.lower() for name in table.names]
    named = [[i for i, name in enumerate(names) if name in known] for known in _COLUMN_NAMES]
    positions = [found[0] for found in named] if all(named) else [0, 1, 2]
    chosen, name = table.select(positions), table.layout.names[positions[2]]
    error_column = f"column {positions[2] + 1}" + (f" ({name!r})" if name else "")
    return Spectrum.of(chosen.values, label, chosen.rows_dropped, error_column)


def _check(ell: Array, power: Array, errors: Array, source: str) -> None:
    LIMITS.check_rows(len(ell))
    usable = int(np.sum(ell <= LAST_MULTIPOLE))
    if usable < FEWEST_ROWS:
        raise InputError(
            f"A spectrum needs at least {FEWEST_ROWS} rows with l from {FIRST_MULTIPOLE} to "
            f"{LAST_MULTIPOLE:,}; got {usable}."
        )
    if (repeated := ell[1:][np.diff(ell) == 0]).size:
        raise InputError(f"Each multipole may appear once, but l = {repeated[0]:g} is repeated.")
    if (errors < _LEAST_ERROR).any():
        row = np.argmax(errors < _LEAST_ERROR)
        raise InputError(
            f"Each error must be positive, in µK², but {source} is {errors[row]:g} at "
            f"l = {ell[row]:g}."
        )
    if ((power <= ell) & (ell <= errors)).all() and (errors[:-1] <= power[1:]).all():
        raise InputError(
            "The second and third columns are the edges of bins; they must be D_l and its error."
        )


def simulated_errors(ell: Array) -> Array:
    """Cosmic variance and detector noise: √(2/((2l+1)·f_sky))·(D_l + N_l)."""
    beam = np.exp(ell * (ell + 1) * _BEAM_FWHM**2 / (8 * np.log(2)))
    noise = ell * (ell + 1) / (2 * np.pi) * _WHITE_NOISE * beam
    return np.asarray(np.sqrt(2 / ((2 * ell + 1) * _SKY_FRACTION)) * (concordance(ell) + noise))


@lru_cache(maxsize=4)
def simulated_experiment(seed: int) -> Experiment:
    ell = frozen(np.arange(FIRST_MULTIPOLE, _LAST_SIMULATED + 1.0))
    return Experiment(
        ell, Truth(concordance), frozen(simulated_errors(ell)), seed, design=Observed()
    )


def simulated_spectrum(seed: int = 0, replicate: int = 0) -> Spectrum:
    sample = simulated_experiment(seed).sample(replicate)
    return Spectrum(sample.x, sample.y, np.asarray(sample.sigma), "Simulated", simulated=True)
