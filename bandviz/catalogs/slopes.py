"""What a Lipschitz constant means in the plot: its cone, its hidden tent, and what refutes it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth
from bandviz.plotting.look import Look, Trace
from bandviz.plotting.traces import dots, polyline, unkeyed, words_at
from bandviz.scene.sources import Simulation
from bandviz.sets.assuming.lipschitz import Refutation
from bandviz.sets.base import Method

# The cone's radius, as shares of the plot's width and height.
_CONE_REACH = 0.13, 0.27
_ARC_POINTS = 13


@dataclass(frozen=True)
class Cone:
    """A curve through (x, y) must keep between the lines of slope −`fall` and `rise`."""

    x: float
    y: float
    rise: float
    fall: float


@dataclass(frozen=True)
class Tent:
    """The tallest bump of this `slope` at `x` that the noise can hide.

    Its height w solves Σ (w − slope·|xᵢ − x|)₊²/σᵢ² = q², and so is the band's half-width at x.
    """

    x: float
    height: float
    slope: float

    @property
    def corners(self) -> Array:
        return np.asarray(self.x + np.array([-1, 0, 1]) * self.height / self.slope)

    def at(self, x: Array) -> Array:
        return np.asarray(np.maximum(self.height - self.slope * np.abs(x - self.x), 0))


class SimulationWithTent(Simulation):
    """The same noise, around a truth that has a tent added."""

    added: Tent

    def experiment(self, method: Method) -> Experiment:
        return _with_tent(super().experiment(method), self.added)


@lru_cache(maxsize=2)
def _with_tent(experiment: Experiment, tent: Tent) -> Experiment:
    plain = experiment.truth
    assert isinstance(plain, Truth)
    kinks = (*plain.singular_points, *(x for x in tent.corners.tolist() if 0 <= x <= 1))
    truth = Truth(
        lambda x: plain.function(x) + tent.at(x), kinks, plain.holder and min(plain.holder, 1)
    )
    return replace(experiment, truth=truth)


@dataclass(frozen=True)
class Canvas:
    """Draws marks, and labels them where they are."""

    look: Look
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def share(self, x: float) -> float:
        """How far `x` lies along the plot's width."""
        return (x - self.x_range[0]) / (self.x_range[1] - self.x_range[0])

    def words(
        self, text: str, x: float, y: float, role: str, side: str = "top", way: str = "center"
    ) -> Trace:
        """Above or below (x, y), and to its left or right. Near the plot's edge they turn in."""
        share, (bottom, top), room = self.share(x), self.y_range, 0.2 * self.look.scale
        way = "right" if share < room else "left" if share > 1 - room else way
        height = 0.08 * self.look.scale * (top - bottom) * (1 + text.count("<br>"))
        y = (
            min(max(y, bottom), top - height)
            if side == "top"
            else max(min(y, top), bottom + height)
        )
        return words_at(text, x, y, self.look, role, f"{side} {way}")

    def cone(self, cone: Cone) -> list[Trace]:
        """Two fans, which open and close with L."""
        across, up = np.ptp([self.x_range, self.y_range], axis=1) * _CONE_REACH
        lowest, highest = np.arctan(np.array([-cone.fall, cone.rise]) * across / up)
        angles = np.linspace(lowest, highest, _ARC_POINTS)
        dx, dy = np.pad(across * np.cos(angles), 1), np.pad(up * np.sin(angles), 1)
        fans = self._area(cone.x + np.append(dx, -dx), cone.y + np.append(dy, -dy), "cone")
        top = cone.y + float(np.abs(dy).max())
        return [fans, self.words("slopes allowed", cone.x, top, "draws")]

    def tent(self, x: Array, floor: Array, tent: Tent, name: str) -> list[Trace]:
        """Standing on `floor`, which is given at `x`."""
        top = floor + tent.at(x)
        area = self._area(np.append(x, x[::-1]), np.append(top, floor[::-1]), "tent", 0.45)
        return [area, self.words(name, tent.x, float(np.interp(tent.x, x, top)), "draws")]

    def refutation(self, found: Refutation, allowed: float, text: str, role: str) -> list[Trace]:
        """The line that the data demand, beside one of the `allowed` slope that falls short."""
        reach = found.y[0], found.y[0] + allowed * (found.x[1] - found.x[0])
        short = polyline(found.x, reach, self.look, "draws", width=2, dash="dot")
        ends = dots(found.x, found.y, self.look, role, size=12, line=self.look.rim)
        joined = ends | {"mode": "lines+markers", "line": self.look.line(role, 3)}
        # The words stand under the lower place, where the line cannot cross them.
        lower = int(np.argmin(found.y))
        return [
            unkeyed(short),
            unkeyed(joined | {"name": "refuting places"}),
            self.words(text, found.x[lower], found.y[lower], role, "bottom"),
        ]

    def _area(self, x: Array, y: Array, name: str, opacity: float = 0.16) -> Trace:
        fill = {"fill": "toself", "fillcolor": self.look.colour("draws", opacity), "name": name}
        return unkeyed(polyline(x, y, self.look, "draws", width=1.6) | fill)
