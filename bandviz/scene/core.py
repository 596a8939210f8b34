"""Settings of the simulated experiment, the Brownian sets and the view."""

from typing import Annotated

from bandviz.settings.kinds import Choice, Number, SettingGroup, Switch

MAX_REPLICATE = 10**9


def _set_labels() -> dict[str, str]:
    from bandviz.sets.registry import SETS

    return {name: set_type.label for name, set_type in SETS.items()}


def _truth_labels() -> dict[str, str]:
    from bandviz.model.truths import TRUTHS

    return {name: family.label for name, family in TRUTHS.items()}


class CoreSettings(SettingGroup):
    set: Annotated[str, Choice("Set type", "The band or ball to build.", _set_labels)] = "sniekers"
    truth: Annotated[
        str, Choice("True curve f", "The curve that generates the data.", _truth_labels)
    ] = "series"
    n: Annotated[
        int, Number("Sample size n", "Number of design points.", 10, 100_000, whole=True, log=True)
    ] = 500
    sigma: Annotated[
        float,
        Number(
            "Noise σ", "Standard deviation of the noise.", 1e-3, 100, log=True, slider=(0.01, 10)
        ),
    ] = 1.0
    seed: Annotated[
        int,
        Number("Seed", "Moves the noise, not the truth.", 0, 2**32 - 1, whole=True, slider=False),
    ] = 0
    level: Annotated[
        float, Number("Level", "Confidence or credibility.", 0.5, 0.999, slider=(0.5, 0.99))
    ] = 0.95
    noise: Annotated[
        str,
        Choice(
            "Noise level",
            "Whether the set is told σ or estimates it from the sample.",
            {"known": "Known", "estimated": "Estimated"},
        ),
    ] = "known"
    c: Annotated[
        float | str,
        Number(
            "Prior scale c",
            "Signal-to-noise ratio of the prior σ√c·W, or the rule that estimates it.",
            1e-6,
            1e6,
            log=True,
            slider=(1e-3, 1e4),
            words={"likelihood": "ĉ by likelihood", "risk": "ĉ by risk"},
        ),
    ] = "likelihood"
    alpha: Annotated[
        float, Number("Hölder smoothness α", "Local smoothness of the truth.", 0.1, 2)
    ] = 1.0
    beta: Annotated[
        float,
        Number("Self-similarity β", "Decay of the truth's coefficients, j^(−½−β).", 0.1, 2),
    ] = 1.0
    ell: Annotated[
        float,
        Number(
            "Inflation ℓₙ",
            "Widens Sniekers' bands by its square root.",
            0.01,
            100,
            log=True,
            slider=(0.1, 20),
        ),
    ] = 1.0
    multiplier: Annotated[
        float, Number("Multiplier L", "The constant in front of band (3.5).", 0.1, 10, log=True)
    ] = 1.0


class ViewSettings(SettingGroup):
    replicate: Annotated[
        int,
        Number(
            "Replicate",
            "Which sample is shown, counted from 0.",
            0,
            MAX_REPLICATE,
            whole=True,
            slider=False,
            display_only=True,
        ),
    ] = 0
    draws: Annotated[
        int,
        Number("Curves drawn", "Posterior draws to show.", 0, 20, whole=True, display_only=True),
    ] = 0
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
