"""The curves that simulated data come from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pywt
from scipy import fft, special

from bandviz.arrays import Array, frozen, interpolate_rows
from bandviz.model.parameters import ALPHA, BETA
from bandviz.model.streams import Stream, normals
from bandviz.settings.configurable import Configurable, by_name

TERMS = 2**16
# The table has eight points to a period of the last term, so straight lines between them do.
_TABLE = 2**18

CUSP_AT = 0.7
_CUSP_WEIGHT = 5.0
# The inconvenient truth keeps only the terms between these.
_GAPS = (2, 31), (64, 1023), (2048, TERMS)


@cache
def orders() -> Array:
    return frozen(np.arange(1.0, TERMS + 1))


@cache
def fixed_normals() -> Array:
    """The same in every release: NumPy freezes the stream of its legacy generator."""
    return frozen(np.random.RandomState(0).standard_normal(TERMS))


def first_eigenfunction(x: Array) -> Array:
    return np.asarray(np.sqrt(2) * np.sin(np.pi * x / 2))


def sine_series(coefficients: Array) -> Callable[[Array], Array]:
    """Σ_j coefficients_j·e_j, exact on a fine lattice and linear between its points."""
    table = np.concatenate([[0.0], fft.dst(coefficients, type=2, n=_TABLE) / np.sqrt(2)])

    def evaluate(x: Array) -> Array:
        position = x * _TABLE
        left = np.minimum(position.astype(np.intp), _TABLE - 1)
        return np.asarray(table[left] + (position - left) * (table[left + 1] - table[left]))

    return evaluate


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
    # For a series that leaves terms out: its β, and the first and last index of each gap.
    gapped_order: float | None = None
    gaps: tuple[tuple[int, int], ...] = ()


class RandomTruth:
    """A curve that is drawn afresh in every replicate, from (seed, replicate) alone."""

    def at_design(self, seed: int, replicates: range, x: Array) -> Array:
        """(R, n)."""
        raise NotImplementedError

    def on_grid(self, seed: int, replicates: range, x: Array, drawn: Array, grid: Array) -> Array:
        """(R, len(grid)), through the values `drawn` at `x`; by default, straight between them."""
        return interpolate_rows(x, drawn, grid)


@dataclass(frozen=True)
class PriorTruth(RandomTruth):
    """`scale` times Brownian motion, or times a subclass's process."""

    scale: float
    # The coefficients fall as j^(−½−order).
    order: float = 0.5

    def at_design(self, seed: int, replicates: range, x: Array) -> Array:
        return self.scale * _brownian(seed, replicates, x, Stream.PRIOR)

    def on_grid(self, seed: int, replicates: range, x: Array, drawn: Array, grid: Array) -> Array:
        # Bending an independent path through the values already drawn gives Brownian bridges.
        free = self.scale * _brownian(seed, replicates, grid, Stream.PRIOR_BRIDGE)
        gaps = np.pad(drawn - free[:, np.searchsorted(grid, x)], ((0, 0), (1, 0)))
        return free + interpolate_rows(np.pad(x, (1, 0)), gaps, grid)


def _brownian(seed: int, replicates: range, points: Array, stream: Stream) -> Array:
    steps = normals(seed, replicates, len(points), stream) * np.sqrt(np.diff(points, prepend=0.0))
    return np.asarray(np.cumsum(steps, axis=1))


class TruthFamily(Configurable):
    """A curve, with the parameters that shape it."""

    menu = "truth"

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """The settings whose defaults differ for this curve."""
        return {}

    def truth(self) -> Truth | RandomTruth:
        raise NotImplementedError


def _self_similar_coefficients(beta: float) -> Array:
    return np.asarray(np.sign(fixed_normals()) * orders() ** (-0.5 - beta))


@lru_cache(maxsize=12)
def self_similar_series(beta: float) -> Callable[[Array], Array]:
    """Σ ± j^(−½−β) e_j with fixed signs: the `series` truth without its cusp."""
    return sine_series(_self_similar_coefficients(beta))


class SelfSimilar(TruthFamily):
    name = "self-similar"
    label = "Series without a cusp"
    beta: float = BETA

    def truth(self) -> Truth:
        return Truth(self_similar_series(self.beta), holder=self.beta, self_similarity=self.beta)


class Inconvenient(TruthFamily):
    """The self-similar series with ever longer gaps, so that its tail is not polished.

    References
    ----------
    Szabó, van der Vaart and van Zanten (2015), Frequentist coverage of adaptive nonparametric
    Bayesian credible sets, Annals of Statistics 43.
    """

    name = "inconvenient"
    label = "Series with gaps (inconvenient)"
    beta: float = BETA

    def truth(self) -> Truth:
        coefficients = _self_similar_coefficients(self.beta)
        for first, last in _GAPS:
            coefficients[first - 1 : last] = 0
        return Truth(
            sine_series(coefficients), holder=self.beta, gapped_order=self.beta, gaps=_GAPS
        )


class SeriesWithCusp(TruthFamily):
    name = "series"
    label = "Series with a cusp"
    alpha: float = ALPHA
    beta: float = BETA

    def truth(self) -> Truth:
        alpha, beta = self.alpha, self.beta

        def cusp(x: Array) -> Array:
            # The cusp is 0 at x = 0 and flat at x = 1, so that the ends add no roughness.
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


class Cusp(TruthFamily):
    name = "cusp"
    label = "Cusp (Example 3.7)"
    alpha: float = ALPHA

    def truth(self) -> Truth:
        return Truth(lambda x: np.abs(x - CUSP_AT) ** self.alpha, (CUSP_AT,), self.alpha, 0.5)


class GaussianSeries(TruthFamily):
    name = "gaussian"
    label = "Gaussian series"
    alpha: float = ALPHA

    def truth(self) -> Truth:
        series = sine_series(fixed_normals() * orders() ** (-0.5 - self.alpha))
        return Truth(series, holder=self.alpha, gaussian_order=self.alpha)


def _fixed(name: str, label: str, make: Callable[[], Truth]) -> type[TruthFamily]:
    """A family of one curve."""
    members = {"name": name, "label": label, "truth": staticmethod(make), "__module__": __name__}
    return type(name, (TruthFamily,), members)


def _smooth(name: str, label: str, function: Callable[[Array], Array]) -> type[TruthFamily]:
    return _fixed(name, label, lambda: Truth(function, holder=2.0))


def _steps() -> Truth:
    jumps, heights = (0.3, 0.6, 0.8), np.array([1.5, 0.5, 2.0, 0.0])
    both_sides = tuple(point for jump in jumps for point in (jump - 1e-9, jump))
    return Truth(lambda x: heights[np.searchsorted(jumps, x, side="right")], both_sides)


def _sawtooth() -> Truth:
    """Slope ±4, four teeth."""
    corners = tuple(k / 8 for k in range(1, 8))
    return Truth(lambda x: 0.5 - np.abs((4 * x) % 1 - 0.5), corners, holder=1.0)


def _peaks(x: Array) -> Array:
    return np.asarray(
        4 * np.exp(-(((x - 0.3) / 0.1) ** 2)) + 2.5 * np.exp(-(((x - 0.7) / 0.1) ** 2))
    )


def _demo_signal(label: str, height: float = 1.0) -> type[TruthFamily]:
    """One of Donoho and Johnstone's test signals, scaled to be visible at σ = 1."""

    def make() -> Truth:
        points = 2**16
        values = height * pywt.data.demo_signal(label, points)
        lattice = np.arange(1, points + 1) / points
        return Truth(lambda x: np.interp(x, lattice, values))

    return _fixed(label.lower(), label, make)


TRUTHS = by_name(
    SeriesWithCusp,
    SelfSimilar,
    Inconvenient,
    Cusp,
    GaussianSeries,
    _smooth("f0", "Zero (f₀)", np.zeros_like),
    _smooth("f1", "Smooth bump (f₁)", lambda x: 2 * 6.75**3 * x**6 * (1 - x) ** 3),
    _fixed("f2", "Steps (f₂)", _steps),
    _fixed("sawtooth", "Sawtooth", _sawtooth),
    _smooth("wave", "Gentle wave", lambda x: 0.2 * np.sin(2 * np.pi * x)),
    _smooth("sigmoid", "Rising sigmoid", lambda x: 2 * special.expit(12 * (x - 0.5))),
    _smooth("parabola", "Parabola", lambda x: 8 * (x - 0.5) ** 2),
    _smooth("peaks", "Two peaks", _peaks),
    _demo_signal("Doppler", 5.0),
    _demo_signal("Bumps"),
    _demo_signal("Blocks"),
    _demo_signal("HeaviSine"),
)


def truth_order(truth: Truth | RandomTruth) -> float | None:
    """β where the truth's coefficients are known to fall as j^(−½−β)."""
    if isinstance(truth, Truth):
        return truth.self_similarity or truth.gaussian_order or truth.gapped_order
    return truth.order if isinstance(truth, PriorTruth) else None
