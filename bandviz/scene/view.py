"""The settings that choose what a page shows, and that no computation reads."""

from typing import Annotated

from bandviz.analysis.catalogs.base import MAX_ENTRIES
from bandviz.analysis.catalogs.registry import CATALOGS
from bandviz.analysis.diagnostics.registry import DIAGNOSTICS
from bandviz.analysis.studies.registry import STUDIES
from bandviz.probes.tools import TOOLS
from bandviz.settings.configurable import Configurable, Menu
from bandviz.settings.kinds import Choice, Number, Switch


class _NoPanel(Configurable):
    label = "None"


class View(Configurable):
    """Pages read these keys from the scene, and build only the option that they need."""

    reveal: Annotated[
        bool, Switch("Show the truth", "Draw the truth and its misses.", display_only=True)
    ] = True
    pace: Annotated[
        str,
        Choice(
            "Pace",
            "Slow shows each sample that the counter judges.",
            {"fast": "Fast", "slow": "Slow"},
            display_only=True,
        ),
    ] = "fast"
    panel: Annotated[
        str,
        Menu(
            "Diagnostic",
            "The panel under the Explore plot.",
            {"none": _NoPanel, **DIAGNOSTICS},
            display_only=True,
        ),
    ] = "none"
    tool: Annotated[str, Menu("Question", "What the Probes page asks of the ball.", TOOLS)] = (
        "block"
    )
    catalog: Annotated[
        str, Menu("Catalog", "The assumption to sweep.", CATALOGS, display_only=True)
    ] = "lipschitz"
    frame: Annotated[
        int,
        Number(
            "Entry",
            "Which entry of the catalog is shown, counted from 0.",
            0,
            MAX_ENTRIES - 1,
            whole=True,
            display_only=True,
        ),
    ] = 0
    speed: Annotated[
        str,
        Choice(
            "Speed",
            "Entries a second while the catalog plays.",
            {rate: f"{rate} a second" for rate in ("1", "2", "5", "10", "30")},
            display_only=True,
        ),
    ] = "2"
    loop: Annotated[
        bool, Switch("Loop", "Start again after the last entry.", display_only=True)
    ] = True
    study: Annotated[
        str, Menu("Study", "What the Compare page shows.", STUDIES, display_only=True)
    ] = "sets"
