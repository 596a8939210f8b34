"""The curves that simulated data come from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.model.series import first_eigenfunction, fixed_normals, orders, sine_series
from bandviz.scene import Scene

CUSP_AT = 0.7
_CUSP_WEIGHT = 5.0


@dataclass(frozen=True, eq=False)
class Truth:
    """A fixed curve, with what is known of its regularity (None: not of that kind, or unknown)."""

    function: Callable[[Array], Array]
    # Cusps, kinks and jumps, which a uniform grid would step over.
    singular_points: tuple[float, ...] = ()
    holder: float | None = None
    self_similarity: float | None = None
    # Order of a Gaussian series as in Sniekers' Theorem 3.3.
    gaussian_order: float | None = None


@dataclass(frozen=True)
class PriorTruth:
    """scale·W, drawn afresh in every replicate."""

    scale: float


@dataclass(frozen=True)
class TruthFamily:
    label: str
    # Called with the values of `settings`, in order.
    make: Callable[..., Truth | PriorTruth]
    settings: tuple[str, ...] = ()


def scene_truth(scene: Scene) -> Truth | PriorTruth:
    values = [getattr(scene, key) for key in TRUTHS[scene.truth].settings]
    return _cached_truth(scene.truth, *values)


@lru_cache(maxsize=16)
def _cached_truth(name: str, *values: float | str) -> Truth | PriorTruth:
    return TRUTHS[name].make(*values)


@lru_cache(maxsize=12)
def self_similar_series(beta: float) -> Callable[[Array], Array]:
    """Σ ± j^(−½−β) e_j with fixed signs: the `series` truth without its cusp."""
    return sine_series(np.sign(fixed_normals()) * orders() ** (-0.5 - beta))


def _self_similar(beta: float) -> Truth:
    return Truth(self_similar_series(beta), holder=beta, self_similarity=beta)


def _series(alpha: float, beta: float) -> Truth:
    def cusp(x: Array) -> Array:
        # 0 at x = 0 and flat at x = 1, so that the ends add no roughness.
        tilt = alpha * (1 - CUSP_AT) ** (alpha - 1)
        return np.asarray(CUSP_AT**alpha - np.abs(x - CUSP_AT) ** alpha + tilt * x)

    midpoints = (np.arange(4000) + 0.5) / 4000
    # Removing the first eigenfunction keeps the picture level as α moves.
    lift = np.mean(cusp(midpoints) * first_eigenfunction(midpoints))
    series = self_similar_series(beta)
    return Truth(
        lambda x: series(x) + _CUSP_WEIGHT * (cusp(x) - lift * first_eigenfunction(x)),
        (CUSP_AT,),
        holder=min(alpha, beta),
        self_similarity=min(beta, alpha + 0.5),
    )


def _cusp(alpha: float) -> Truth:
    return Truth(lambda x: np.abs(x - CUSP_AT) ** alpha, (CUSP_AT,), alpha, self_similarity=0.5)


def _gaussian(alpha: float) -> Truth:
    series = sine_series(fixed_normals() * orders() ** (-0.5 - alpha))
    return Truth(series, holder=alpha, gaussian_order=alpha)


def _prior(sigma: float, c: float | str) -> PriorTruth:
    # Where c is to be estimated there is no number to draw with; take c = 1.
    return PriorTruth(sigma * (1.0 if isinstance(c, str) else c**0.5))


def _steps() -> Truth:
    jumps, heights = (0.3, 0.6, 0.8), np.array([1.5, 0.5, 2.0, 0.0])
    return Truth(lambda x: heights[np.searchsorted(jumps, x, side="right")], _both_sides(jumps))


def _sawtooth() -> Truth:
    """Slope ±4, four teeth."""
    corners = tuple(k / 8 for k in range(1, 8))
    return Truth(lambda x: 0.5 - np.abs((4 * x) % 1 - 0.5), corners, holder=1.0)


def _peaks(x: Array) -> Array:
    return np.asarray(
        4 * np.exp(-(((x - 0.3) / 0.1) ** 2)) + 2.5 * np.exp(-(((x - 0.7) / 0.1) ** 2))
    )


def _demo_signal(name: str, height: float) -> Truth:
    """One of Donoho and Johnstone's test signals, scaled to be visible at σ = 1."""
    import pywt

    points = 2**16
    values = height * pywt.data.demo_signal(name, points)
    lattice = np.arange(1, points + 1) / points
    return Truth(lambda x: np.interp(x, lattice, values))


def _both_sides(jumps: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(point for jump in jumps for point in (jump - 1e-9, jump))


TRUTHS: dict[str, TruthFamily] = {
    "series": TruthFamily("Series with a cusp", _series, ("alpha", "beta")),
    "self-similar": TruthFamily("Series without a cusp", _self_similar, ("beta",)),
    "cusp": TruthFamily("Cusp (Example 3.7)", _cusp, ("alpha",)),
    "gaussian": TruthFamily("Gaussian series", _gaussian, ("alpha",)),
    "prior": TruthFamily("Drawn from the prior", _prior, ("sigma", "c")),
    "f0": TruthFamily("Zero (f₀)", lambda: Truth(np.zeros_like, holder=2.0)),
    "f1": TruthFamily(
        "Smooth bump (f₁)", lambda: Truth(lambda x: 2 * 6.75**3 * x**6 * (1 - x) ** 3, holder=2.0)
    ),
    "f2": TruthFamily("Steps (f₂)", _steps),
    "sawtooth": TruthFamily("Sawtooth", _sawtooth),
    "wave": TruthFamily(
        "Gentle wave", lambda: Truth(lambda x: 0.2 * np.sin(2 * np.pi * x), holder=2.0)
    ),
    "sigmoid": TruthFamily(
        "Rising sigmoid", lambda: Truth(lambda x: 2 * special.expit(12 * (x - 0.5)), holder=2.0)
    ),
    "parabola": TruthFamily("Parabola", lambda: Truth(lambda x: 8 * (x - 0.5) ** 2, holder=2.0)),
    "peaks": TruthFamily("Two peaks", lambda: Truth(_peaks, holder=2.0)),
    "doppler": TruthFamily("Doppler", lambda: _demo_signal("Doppler", 5.0)),
    "bumps": TruthFamily("Bumps", lambda: _demo_signal("Bumps", 1.0)),
    "blocks": TruthFamily("Blocks", lambda: _demo_signal("Blocks", 1.0)),
    "heavisine": TruthFamily("HeaviSine", lambda: _demo_signal("HeaviSine", 1.0)),
}
