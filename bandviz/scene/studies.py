"""Settings of the diagnostic panels and comparison studies."""

import math
from typing import Annotated

from bandviz.settings.lists import refuse_grouped_number
from bandviz.settings.kinds import Choice, Number, SettingGroup, Text

MOST_SWEEP_VALUES = 16

PANEL_LABELS = {
    "none": "None",
    "error": "Bias and noise",
    "misses": "Where it misses",
    "scale": "Choice of c",
    "weights": "Weights",
    "coefficients": "Coefficients",
    "pivot": "Shrinkage and pivot",
}
STUDY_LABELS = {
    "sets": "Sets side by side",
    "map": "Coverage map",
    "sweep": "Sweep a setting",
    "tables": "The talk's tables",
}


def parse_sets(text: str) -> list[str]:
    """The set names in `text`, each once; "all" is the whole registry."""
    from bandviz.sets.registry import SETS

    names = text.replace(",", " ").split()
    if names == ["all"]:
        return list(SETS)
    if not names or not SETS.keys() >= set(names):
        raise ValueError("not a list of sets")
    return list(dict.fromkeys(names))


def parse_values(text: str) -> list[float]:
    """The numbers in `text`, ascending and each once."""
    refuse_grouped_number(text)
    values = sorted({float(word) for word in text.replace(",", " ").split()})
    if len(values) > MOST_SWEEP_VALUES or not all(map(math.isfinite, values)):
        raise ValueError("not a short list of numbers")
    return values


def _sweep_labels() -> dict[str, str]:
    from bandviz.scene.model import SETTINGS
    from bandviz.analysis.studies.sweep import sweep_keys

    return {key: SETTINGS[key].label for key in sweep_keys()}


class StudySettings(SettingGroup):
    panel: Annotated[
        str,
        Choice("Diagnostic", "The panel under the Explore plot.", PANEL_LABELS, display_only=True),
    ] = "none"
    at: Annotated[
        float,
        Number("Point x", "Where the smoother's weights are shown.", 0, 1, display_only=True),
    ] = 0.7
    study: Annotated[
        str, Choice("Study", "What the Compare page shows.", STUDY_LABELS, display_only=True)
    ] = "sets"
    reps: Annotated[
        int,
        Number(
            "Replicates",
            "Replicates in a panel, or in each cell of a study.",
            1,
            100_000,
            whole=True,
            log=True,
            slider=(20, 10_000),
            display_only=True,
        ),
    ] = 500
    sets: Annotated[
        str,
        Text(
            "Sets",
            "The sets to compare.",
            "all, or set names with commas between, such as sniekers,posterior",
            parse_sets,
            is_list=True,
            display_only=True,
        ),
    ] = "all"
    map_size: Annotated[
        int,
        Number("Cells a side", "Values of α, and of β.", 2, 20, whole=True, display_only=True),
    ] = 10
    sweep: Annotated[
        str, Choice("Setting to sweep", "The one that varies.", _sweep_labels, display_only=True)
    ] = "n"
    sweep_values: Annotated[
        str,
        Text(
            "Values",
            "The values of the swept setting.",
            f"up to {MOST_SWEEP_VALUES} numbers with commas between, or empty for its usual range",
            parse_values,
            max_length=500,
            is_list=True,
            display_only=True,
        ),
    ] = ""
