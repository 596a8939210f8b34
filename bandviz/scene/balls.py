"""Settings of the confidence balls."""

from typing import Annotated

from bandviz.settings.kinds import Choice, Number, SettingGroup


class BallSettings(SettingGroup):
    radius: Annotated[
        str,
        Choice(
            "Radius",
            "The corrected radius allows for the fitted shrinkage and is never zero; the "
            "published one is Genovese and Wasserman's.",
            {"corrected": "Corrected", "published": "Published"},
        ),
    ] = "corrected"
    modulator: Annotated[
        str,
        Choice(
            "Modulator",
            "Monotone shrinks each cosine no less than the one before; nested keeps the first "
            "few whole. Your own data always get the nested one.",
            {"monotone": "Monotone", "nested": "Nested"},
        ),
    ] = "monotone"
    thresholds: Annotated[
        str,
        Choice(
            "Thresholds",
            "SureShrink picks a soft threshold for each level or one for all; the universal "
            "threshold is σ√(2 log n / n).",
            {"levelwise": "Levelwise", "global": "Global", "universal": "Universal"},
        ),
    ] = "levelwise"
    surface: Annotated[
        int,
        Number(
            "Surface curves",
            "How many curves to draw from the ball's surface.",
            0,
            9,
            whole=True,
            display_only=True,
        ),
    ] = 3
