"""Python that repeats a fit. Every value enters through `repr`, so none can become code."""

from collections.abc import Mapping

from bandviz.model.observations import Observations
from bandviz.scene import Scene
from bandviz.sets.plugin import Plugin


def python_code(
    scene: Scene,
    data: Observations | None = None,
    source: str | bytes | None = None,
    reading: Mapping[str, str | int] | None = None,
) -> str:
    """`source` is the name or the contents of the file that `data` came from by `reading`."""
    setup = scene.setup(data)
    used = setup.keys() | {"pin"} | (set() if data else {"reveal", "show_answers"})
    if data and data.groups and setup.method.shape == "band":
        used -= {"group_shown", "pin"}
    elif data and data.groups:
        scene = scene.replace(group_shown=scene.group_shown)
    settings = {"set": setup.method.name} | {k: v for k, v in scene.given().items() if k in used}
    if source is None:
        calls = [f"result = bandviz.simulate({_arguments(settings)})"]
    else:
        calls = [
            f"data = bandviz.read({source!r}, {_arguments(reading or {})})",
            f"result = bandviz.fit(data, {_arguments(settings)})",
        ]
    if isinstance(setup.method, Plugin):
        calls.insert(0, f"# First import the file that registers the plug-in {setup.method.name}.")
    shown = ["print(result)", "table = result.table()", "figure = result.figure()"]
    return "\n".join(["import bandviz", "", *calls, *shown, ""])


def _arguments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={value!r}" for key, value in values.items())
