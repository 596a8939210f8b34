"""A spectrum simulated from the concordance model, with noise like that of WMAP's first year."""

from functools import lru_cache

import numpy as np

from bandviz.arrays import Array, frozen
from bandviz.cmb.models import FIRST_MULTIPOLE, concordance
from bandviz.cmb.spectrum import Spectrum
from bandviz.model.designs import Observed
from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth

_LAST_MULTIPOLE = 900
# Round figures for an instrument of WMAP's kind: white noise in µK² sr behind a Gaussian beam.
_SKY_FRACTION = 0.8
_WHITE_NOISE = 0.08
_BEAM_FWHM = np.radians(0.27)


def simulated_errors(ell: Array) -> Array:
    """Cosmic variance and detector noise: √(2/((2l+1)·f_sky))·(D_l + N_l)."""
    beam = np.exp(ell * (ell + 1) * _BEAM_FWHM**2 / (8 * np.log(2)))
    noise = ell * (ell + 1) / (2 * np.pi) * _WHITE_NOISE * beam
    return np.asarray(np.sqrt(2 / ((2 * ell + 1) * _SKY_FRACTION)) * (concordance(ell) + noise))


@lru_cache(maxsize=4)
def simulated_experiment(seed: int) -> Experiment:
    ell = frozen(np.arange(FIRST_MULTIPOLE, _LAST_MULTIPOLE + 1.0))
    return Experiment(
        ell, Truth(concordance), frozen(simulated_errors(ell)), seed, design=Observed()
    )


def simulated_spectrum(seed: int = 0, replicate: int = 0) -> Spectrum:
    sample = simulated_experiment(seed).sample(replicate)
    return Spectrum(sample.x, sample.y, np.asarray(sample.sigma), "Simulated", simulated=True)
