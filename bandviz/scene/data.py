"""Settings of inference on a user's own data."""

from typing import Annotated

from bandviz.settings.kinds import Choice, SettingGroup


class DataSettings(SettingGroup):
    prior: Annotated[
        str,
        Choice(
            "Prior",
            "The cubic spline is smoother and narrower, and misses kinks and spikes more often.",
            {"brownian": "Brownian motion", "spline": "Cubic spline"},
        ),
    ] = "brownian"
    scatter: Annotated[
        str,
        Choice(
            "Noise along x",
            "How the noise in your data is estimated, unless a column gives it.",
            {"local": "May vary", "constant": "Constant"},
        ),
    ] = "local"
