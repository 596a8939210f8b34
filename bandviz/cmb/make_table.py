"""Compute the table of model spectra: `python -m bandviz.cmb.make_table`, with CAMB installed."""

import io

import numpy as np

from bandviz.arrays import Array
from bandviz.cmb.options import BARYON_SPAN, CONCORDANCE_BARYON
from bandviz.cmb.spectrum import FIRST_MULTIPOLE, LAST_MULTIPOLE, TABLE_FILE
from bandviz.saving import save_file

BARYON_GRID = np.linspace(*BARYON_SPAN, 19)
# Ω_b h² + Ω_c h² of WMAP's first-year best fit, which gives the other parameters too.
_MATTER = CONCORDANCE_BARYON + 0.11061


def camb_spectrum(baryon: float) -> Array:
    """The unlensed D_l in µK² from l = 2 on, with total matter and flatness held fixed."""
    import camb

    parameters = camb.set_params(
        H0=71.992,
        ombh2=baryon,
        omch2=_MATTER - baryon,
        omk=0,
        tau=0.11027,
        ns=0.9582,
        As=2.181e-9,
        mnu=0,
        num_massive_neutrinos=0,
        YHe=0.24,
        lmax=LAST_MULTIPOLE + 300,
        DoLensing=False,
    )
    spectra = camb.get_results(parameters).get_unlensed_scalar_cls(LAST_MULTIPOLE, CMB_unit="muK")
    return np.asarray(spectra[FIRST_MULTIPOLE:, 0])


def main() -> None:
    power = np.array([camb_spectrum(baryon) for baryon in BARYON_GRID], dtype=np.float32)
    table = io.BytesIO()
    np.savez_compressed(table, baryon=BARYON_GRID, power=power)
    save_file(TABLE_FILE, [table.getvalue()])


if __name__ == "__main__":
    main()
