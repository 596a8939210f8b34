"""Parameters that several truths, methods or studies share."""

from bandviz.settings.kinds import Number

MAX_REPLICATE = 10**9
# The bound on a value in a user's units, which can make any magnitude sensible.
ANY_UNITS = 1e18

SIGMA = Number(
    "Noise σ", "Standard deviation of the noise.", 1e-3, 100, log=True, slider=(0.01, 10)
).default(1.0)
SEED = Number(
    "Seed", "Moves the noise, not the truth.", 0, 2**32 - 1, whole=True, slider=False
).default(0)
REPLICATE = Number(
    "Replicate",
    "Which sample is shown, counted from 0.",
    0,
    MAX_REPLICATE,
    whole=True,
    slider=False,
    display_only=True,
).default(0)
LEVEL = Number("Level", "Confidence or credibility.", 0.5, 0.999, slider=(0.5, 0.99)).default(0.95)
PRIOR_SCALE = Number(
    "Prior scale c",
    "Signal-to-noise ratio of the prior σ√c·W, or the rule that estimates it.",
    1e-6,
    1e6,
    log=True,
    slider=(1e-3, 1e4),
    words={"likelihood": "ĉ by likelihood", "risk": "ĉ by risk"},
).default("likelihood")
ALPHA = Number("Hölder smoothness α", "Local smoothness of the truth.", 0.1, 2).default(1.0)
BETA = Number("Self-similarity β", "Decay of the truth's coefficients, j^(−½−β).", 0.1, 2).default(
    1.0
)
PARAMETER_A = Number(
    "Parameter a", "The formula's a, such as a height.", -1e6, 1e6, slider=(0, 5)
).default(2.0)
PARAMETER_B = Number(
    "Parameter b", "The formula's b, such as a width.", -1e6, 1e6, log=True, slider=(0.002, 2)
).default(0.1)
