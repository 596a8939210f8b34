"""Model spectra as the baryon density varies, from a table computed with CAMB."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from bandviz.arrays import Array, interpolate_rows
from bandviz.cmb.options import CONCORDANCE_BARYON

TABLE_FILE = Path(__file__).with_name("camb_table.npz")
FIRST_MULTIPOLE, LAST_MULTIPOLE = 2, 1500


def model_family(ell: Array) -> CubicSpline:
    """Takes Ω_b h² to D_l in µK² at `ell`, which must lie within the table's multipoles."""
    baryon, power = _table()
    multipoles = np.arange(FIRST_MULTIPOLE, LAST_MULTIPOLE + 1.0)
    return CubicSpline(baryon, interpolate_rows(multipoles, power, ell), extrapolate=False)


def concordance(ell: Array) -> Array:
    """The flat ΛCDM model that best fits WMAP's first year."""
    return np.asarray(model_family(ell)(CONCORDANCE_BARYON))


@cache
def _table() -> tuple[Array, Array]:
    with np.load(TABLE_FILE) as table:
        return table["baryon"], table["power"].astype(float)
