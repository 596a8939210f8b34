"""What truths, designs, noise laws and methods share: parameters, and conditions on the data."""

from enum import StrEnum

from bandviz.settings.kinds import Number

MAX_REPLICATE = 10**9
# The bound on a value in a user's units, which can make any magnitude sensible.
ANY_UNITS = 1e18
# In place of a number, this word gives a prior's parameter a prior of its own.
HIERARCHICAL = "hierarchical"

SIGMA = Number(
    "Noise σ",
    "The standard deviation of the noise that is added to the true curve.",
    1e-3,
    100,
    log=True,
    slider=(0.01, 10),
).default(1.0)
SEED = Number(
    "Seed",
    "Another seed gives other noise. The true curve stays as it is.",
    0,
    2**32 - 1,
    whole=True,
    slider=False,
).default(0)
REPLICATE = Number(
    "Replicate",
    "One simulated sample: the same true curve with fresh noise. They are numbered from "
    "0, so you can go back to any.",
    0,
    MAX_REPLICATE,
    whole=True,
    slider=False,
    display_only=True,
).default(0)
LEVEL = Number(
    "Level",
    "The share aimed at, such as 0.95: of samples for a confidence set, and of the "
    "posterior for a Bayesian one.",
    0.5,
    0.999,
    slider=(0.5, 0.99),
).default(0.95)
PRIOR_SCALE = Number(
    "Prior scale c",
    "How much the prior lets the curve move: a small c smooths hard, and a large c "
    "follows the data. ĉ is c estimated from the data; hierarchical Bayes averages over c "
    "instead. The prior's curves are multiplied by σ√c.",
    1e-6,
    1e6,
    log=True,
    slider=(1e-3, 1e4),
    words={
        "likelihood": "ĉ by likelihood",
        "risk": "ĉ by risk",
        HIERARCHICAL: "Hierarchical Bayes",
    },
).default("likelihood")
ALPHA = Number(
    "Local smoothness α",
    "How smooth the true curve is at its roughest spot (its Hölder exponent). At 1 it may "
    "have a corner; below 1, a cusp, which is sharper the smaller α is.",
    0.1,
    2,
).default(1.0)
BETA = Number(
    "Global smoothness β",
    "How smooth the true curve is as a whole (its order of self-similarity): its j-th "
    "wave has size j^(−½−β). The smaller β, the rougher it is everywhere.",
    0.1,
    2,
).default(1.0)
PARAMETER_A = Number(
    "Parameter a", "The formula's a, such as a height.", -1e6, 1e6, slider=(0, 5)
).default(2.0)
PARAMETER_B = Number(
    "Parameter b", "The formula's b, such as a width.", -1e6, 1e6, log=True, slider=(0.002, 2)
).default(0.1)


class Condition(StrEnum):
    """Each value follows "It needs" in a sentence."""

    EQUAL_SPACING = "an equally spaced design"
    CONSTANT_NOISE = "constant noise"
    INDEPENDENT_NOISE = "noise that is independent, or whose correlation it is told"
    NORMAL_NOISE = "normal noise"
    KNOWN_SIGMA = "a known noise level"
    ZERO_START = "f(0) = 0"


# Each broken condition with the fact that breaks it, such as "the noise is skewed".
Breaches = dict[Condition, str]
WHITE_NOISE = frozenset({Condition.INDEPENDENT_NOISE, Condition.NORMAL_NOISE})
BALANCED = WHITE_NOISE | {Condition.EQUAL_SPACING, Condition.CONSTANT_NOISE}
