"""The settings that choose what a page shows. Run it for the manual's table of all settings."""

from bandviz.catalogs import CATALOGS
from bandviz.catalogs.base import MAX_ENTRIES
from bandviz.diagnostics import DIAGNOSTICS
from bandviz.probes.tools import TOOLS
from bandviz.scene.model import DEFAULTS, SETTINGS
from bandviz.scene.pin import parse_pin
from bandviz.settings.configurable import Configurable, Menu
from bandviz.settings.kinds import Choice, Number, Switch, Text
from bandviz.studies import STUDIES


class _NoPanel(Configurable):
    label = "None"


class View(Configurable):
    """Pages read these keys from the scene, and build only the option that they need."""

    reveal: bool = Switch(
        "Show the truth", "Draw the truth and its misses.", display_only=True
    ).default(True)
    less_truth: bool = Switch(
        "Less the truth",
        "In a simulation, subtract the truth from the band, so that a near miss can be seen.",
        display_only=True,
    ).default(False)
    watch: bool = Switch(
        "Earlier samples",
        "Draw the last sets that the counter judged as faint traces, with their misses.",
        display_only=True,
    ).default(True)
    show_answers: bool = Switch(
        "Read answers from the band",
        "In a simulation, show where the band says that the curve rises, falls and peaks.",
    ).default(False)
    pace: str = Choice(
        "Pace",
        "Slow shows each sample that the counter judges.",
        {"fast": "Fast", "slow": "Slow"},
        display_only=True,
    ).default("fast")
    pin: str = Text(
        "Pinned band",
        "A second band, with settings of its own, on the same samples.",
        "a band's name and its settings, such as posterior,prior=spline,level=0.9",
        parse_pin,
        max_length=300,
    ).default("")
    panel: str = Menu(
        "Diagnostic",
        "The panel under the Explore plot.",
        {"none": _NoPanel, **DIAGNOSTICS},
        display_only=True,
    ).default("none")
    tool: str = Menu("Question", "What the Probes page asks of the ball.", TOOLS).default("block")
    catalog: str = Menu(
        "Catalog",
        "The assumption whose strength varies from one band to the next.",
        CATALOGS,
        display_only=True,
    ).default("lipschitz")
    frame: int = Number(
        "Entry",
        "Which entry of the catalog is shown, counted from 0.",
        0,
        MAX_ENTRIES - 1,
        whole=True,
        display_only=True,
    ).default(0)
    speed: str = Choice(
        "Speed",
        "Frames a second while a catalog or a slider plays.",
        {rate: f"{rate} a second" for rate in ("1", "2", "5", "10", "30")},
        display_only=True,
    ).default("2")
    loop: bool = Switch("Loop", "Start again after the last entry.", display_only=True).default(
        True
    )
    published: bool = Switch(
        "Show published widths",
        "Set the half-widths in Genovese and Wasserman's talk beside those computed here.",
        display_only=True,
    ).default(False)
    study: str = Menu("Study", "What the Compare page shows.", STUDIES, display_only=True).default(
        "sets"
    )


def settings_table() -> str:
    lines = ["| key | meaning | values | default |", "| --- | --- | --- | --- |"]
    for key, setting in SETTINGS.items():
        value = DEFAULTS[key]
        default = "" if value == "" else f"`{str(value).lower()}`"
        cells = (f"`{key}`", f"{setting.label}. {setting.help}", setting.allowed(), default)
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(settings_table())
