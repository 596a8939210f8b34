"""One colour for one thing, on every page and in both themes."""

from dataclasses import dataclass
from typing import Any

Figure = dict[str, Any]
Trace = dict[str, Any]

# The page's --bv-* variables are made from these, for coloured words.
PALETTES = {
    "light": {
        "paper": "#ffffff",
        "ink": "#1d2433",
        "muted": "#5b6577",
        "grid": "#e8ebf0",
        "data": "#667085",
        "estimate": "#1560c4",
        "pinned": "#1a7a2e",
        "truth": "#1d2433",
        "miss": "#c8281a",
        "draws": "#7a4fc9",
        "probe": "#9a5700",
        "model": "#0a7560",
        "rose": "#b5246f",
        "olive": "#5f6f00",
        "cyan": "#00718f",
    },
    "dark": {
        "paper": "#171b24",
        "ink": "#e9edf5",
        "muted": "#a2acbe",
        "grid": "#2a303d",
        "data": "#98a2b5",
        "estimate": "#6cb0ff",
        "pinned": "#7ddc82",
        "truth": "#f4f6fb",
        "miss": "#ff7d6e",
        "draws": "#bd9cff",
        "probe": "#f5b553",
        "model": "#4fd1b3",
        "rose": "#ff8fc4",
        "olive": "#c3d45a",
        "cyan": "#63d8f5",
    },
}

FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif'
_LEAST_ON_STAGE = 18

# Plotly's default toolbar has a button that uploads the figure.
PLOT_CONFIG: dict[str, Any] = {
    "showSendToCloud": False,
    "displaylogo": False,
    # A deck loads MathJax, which would take dollar signs in a column's name for a formula.
    "typesetMath": False,
    "responsive": True,
    "doubleClick": "reset",
    "showAxisRangeEntryBoxes": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}


@dataclass(frozen=True)
class Look:
    theme: str = "light"
    # Large type and lines can be read from the back row.
    large: bool = False

    @property
    def scale(self) -> float:
        return 1.5 if self.large else 1.0

    @property
    def rim(self) -> Trace:
        """A marker's edge, which sets it off from the lines beneath it."""
        return {"color": self.colour("paper"), "width": 1}

    def colour(self, role: str, opacity: float = 1.0) -> str:
        code = PALETTES[self.theme][role]
        if opacity == 1:
            return code
        red, green, blue = bytes.fromhex(code[1:])
        return f"rgba({red},{green},{blue},{opacity:.3g})"

    def line(self, role: str, width: float = 2.0, opacity: float = 1.0, **more: Any) -> Trace:
        return {"color": self.colour(role, opacity), "width": width * self.scale, **more}

    def font(self, role: str = "muted", size: float = 13) -> dict[str, Any]:
        pixels = max(size * self.scale, _LEAST_ON_STAGE) if self.large else size
        return {"color": self.colour(role), "size": pixels, "family": FONT}

    def axis(self, title: str = "", **more: Any) -> dict[str, Any]:
        return {
            "title": {"text": title, "standoff": 4},
            "gridcolor": self.colour("grid"),
            "linecolor": self.colour("muted", 0.5),
            "zeroline": False,
            **more,
        }

    def layout(self, **more: Any) -> dict[str, Any]:
        # The margins are fixed, since measuring labels for automatic ones redraws the plot twice.
        margin = {"l": 52 * self.scale, "r": 12, "t": 10, "b": 40 * self.scale}
        return {
            "template": {},
            "paper_bgcolor": self.colour("paper"),
            "plot_bgcolor": self.colour("paper"),
            "font": self.font(),
            "margin": margin,
            "showlegend": False,
            "hovermode": False,
            "shapes": [],
            "annotations": [],
            "modebar": {
                "bgcolor": "rgba(0,0,0,0)",
                "color": self.colour("muted", 0.7),
                "activecolor": self.colour("estimate"),
            },
            **more,
        }
