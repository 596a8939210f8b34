"""The size of an export of ten scenes, each as heavy as a scene of its kind can be."""

import numpy as np

from bandviz.catalogs.base import MAX_ENTRIES
from bandviz.decks.model import Deck, Step
from bandviz.reading.snapshot import read_snapshot
from bandviz.web.export.document import export_shell
from bandviz.web.export.frames import ExportFrames
from tests.support.benchmark import Row

LIMIT = 15e6
SEEDS = {"slider": "seed", "values": list(range(1, ExportFrames.MOST_COMBINATIONS // 2))}
# With the scene's own values, this makes the most combinations that a scene may have.
LEVELS = {"level": [0.9]}
ENTRIES = ", ".join(f"{value:.3g}" for value in np.geomspace(400, 40, MAX_ENTRIES))
HEAVY = {
    "n = 100,000, rough truth, 20 draws, a panel": {
        "settings": {"set": "pointwise", "truth": "prior", "c": 100, "n": 100_000}
        | {"draws": 20, "panel": "error"}
    },
    "n = 1,200, rough truth, 20 draws, a panel": {
        "settings": {"set": "pointwise", "truth": "prior", "c": 100, "n": 1200}
        | {"draws": 20, "panel": "error"}
    },
    "a catalog of 30 entries, n = 20,000": {
        "page": "catalog",
        "settings": {"n": 20_000, "entries": ENTRIES, "truth": "series", "beta": 0.6},
    },
    "a catalog of 30 entries, n = 1,200": {
        "page": "catalog",
        "settings": {"n": 1200, "entries": ENTRIES, "truth": "series", "beta": 0.6},
    },
    "a catalog of 30 entries, 1,200 dated rows": {
        "page": "catalog",
        "settings": {"entries": ENTRIES},
        "data": "days",
    },
    "probes, n = 100,000": {"page": "probes", "settings": {"n": 100_000}},
    "the CMB": {"page": "cmb"},
}


def dated_rows():
    rng = np.random.default_rng(0)
    moments = np.datetime64("2000-01-01T00:00") + rng.integers(0, 10**7, 1200)
    return "\n".join(["day,y", *(f"{moment},{rng.normal()}" for moment in moments)])


def measure():
    data = {"days": dated_rows()}
    for name, scene in HEAVY.items():
        step = Step(title=name, **scene, **SEEDS, also=LEVELS)
        shell = "".join(
            export_shell(Deck(format=1, scenes=[step] * 10, data=data), "light")
        ).encode()
        scene_frames = ExportFrames(step, read_snapshot(data[step.data]) if step.data else None)
        # A scene's frames are much alike, but for the first, which may hold more samples.
        count = len(scene_frames.changes)
        first, *others = (
            len(scene_frames.frame(index)) + 3 for index in (0, count // 2, count - 1)
        )
        size = len(shell) + 10 * (first + (count - 1) * max(others))
        result = f"{size / 1e6:.1f} MB"
        yield Row(f"Export of ten scenes: {name}", result, "under 15 MB", size < LIMIT)
