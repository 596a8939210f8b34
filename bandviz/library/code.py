"""Python that repeats a fit. Every value enters through `repr`, so none can become code."""

from collections.abc import Mapping

from bandviz.model.observations import SIMULATION_KEYS
from bandviz.scene import SETTINGS, Scene
from bandviz.sets.registry import SETS


def python_code(scene: Scene, source: str | bytes | None, reading: Mapping[str, str | int]) -> str:
    """`source` is a file's name or contents, read with `reading`; None for a simulation."""
    stated = scene.given() | {"set": scene.set}
    used = {"set", *SETS[scene.set].settings}
    used |= {*SIMULATION_KEYS, "seed"} if source is None else {"scatter"}
    settings = {key: stated[key] for key in SETTINGS if key in used and key in stated}
    if source is None:
        calls = [f"result = bandviz.simulate({_arguments(settings)})"]
    else:
        calls = [
            f"data = bandviz.read({source!r}, {_arguments(reading)})",
            f"result = bandviz.fit(data, {_arguments(settings)})",
        ]
    shown = ["print(result)", "table = result.table()", "figure = result.figure()"]
    return "\n".join(["import bandviz", "", *calls, *shown, ""])


def _arguments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={value!r}" for key, value in values.items())
