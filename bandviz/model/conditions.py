"""What a method may require of the data, and a truth, a design or a noise law may break."""

from enum import StrEnum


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
