"""Settings of the probes of a ball, and the words in which blocks and windows are listed."""

import re
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from bandviz.model.axes import to_days
from bandviz.scene.catalogs import parse_place
from bandviz.settings.kinds import Choice, Number, SettingGroup, Text

MOST_PROBES = 12
MOST_WINDOWS = 4
MAX_DEGREE = 20
MODELS = {
    "constant": "Constant",
    "line": "Straight line",
    "polynomial": "Polynomial",
    "monotone": "Monotone",
    "bump": "Gaussian bump",
}


@dataclass(frozen=True)
class Place:
    """A value of x or, if `share`, that share of the way across the design."""

    value: float
    share: bool = False

    def between(self, first: float, last: float) -> float:
        return (1 - self.value) * first + self.value * last if self.share else self.value


Stretch = tuple[Place, Place]


def list_items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


def read_probes(text: str) -> list[list[Stretch]]:
    """For each probe, its block and perhaps the block to subtract."""
    probes = [list(map(_stretch, re.split("(?i) minus ", item))) for item in list_items(text)]
    if len(probes) > MOST_PROBES or any(len(blocks) > 2 for blocks in probes):
        raise ValueError("too many blocks")
    return probes


def read_windows(text: str) -> list[Stretch]:
    windows = [_stretch(item) for item in list_items(text)]
    if len(windows) > MOST_WINDOWS:
        raise ValueError("too many windows")
    return windows


def _stretch(text: str) -> Stretch:
    start, end = re.split("(?i) to ", text)
    return _place(start), _place(end)


def _place(text: str) -> Place:
    value = parse_place(text.removesuffix("%").replace("−", "-"))
    if isinstance(value, float):
        return Place(value / 100, share=True) if text.endswith("%") else Place(value)
    # The axis has no time zone.
    if value is None or value.tzinfo:
        raise ValueError("not a place")
    return Place(float(to_days(np.datetime64(value))))


_ENDS = "whose ends are numbers, dates (2001-06-30) or shares of the range (25%)"


class ProbeSettings(SettingGroup):
    tool: Annotated[
        str,
        Choice(
            "Question",
            "What the Probes page asks of the ball.",
            {
                "block": "Block",
                "difference": "Difference",
                "boxcar": "Boxcar",
                "peaks": "Peaks",
                "models": "Models",
            },
        ),
    ] = "block"
    probes: Annotated[
        str,
        Text(
            "Blocks",
            "The block averages, and differences of two, to bound.",
            f"up to {MOST_PROBES} blocks, such as '0.1 to 0.3, 0.6 to 0.8 minus 0.3 to 0.6', "
            + _ENDS,
            read_probes,
            max_length=1500,
            is_list=True,
        ),
    ] = ""
    windows: Annotated[
        str,
        Text(
            "Windows",
            "Where to look for a peak.",
            f"up to {MOST_WINDOWS} windows, such as '0.1 to 0.5, 0.5 to 0.9', {_ENDS}",
            read_windows,
            is_list=True,
        ),
    ] = ""
    focus: Annotated[
        int,
        Number(
            "Probe shown",
            "Which block or window has its extreme curves drawn, from 1; 0 is the last.",
            0,
            MOST_PROBES,
            whole=True,
            slider=False,
            display_only=True,
        ),
    ] = 0
    boxcar: Annotated[
        float,
        Number(
            "Box width Δ",
            "The boxcar's width, as a share of the range of x.",
            0.001,
            1,
            log=True,
            slider=(0.01, 1),
            display_only=True,
        ),
    ] = 0.1
    boxcar_at: Annotated[
        float,
        Number(
            "Box position",
            "The middle of the box that is drawn, as a share of the range of x.",
            0,
            1,
            display_only=True,
        ),
    ] = 0.5
    model: Annotated[
        str,
        Choice("Model", "The family whose nearest member is drawn.", MODELS, display_only=True),
    ] = "line"
    degree: Annotated[
        int, Number("Polynomial degree", "Of the polynomial model.", 2, MAX_DEGREE, whole=True)
    ] = 3
