"""Numbers as they stand in sentences."""

import math


def percent(level: float) -> str:
    """A level, with the digits that it was given."""
    return f"{100 * level:.4g}%"


def rate_text(rate: float) -> str:
    """A counted rate, which is never rounded to all or nothing."""
    digits = 1
    while digits < 7 and 0 < rate < 1 and round(100 * rate, digits) in (0, 100):
        digits += 1
    return f"{rate:.{digits}%}"


def signed(value: float) -> str:
    """Three significant digits, with a true minus sign."""
    return f"{value + 0.0:.3g}".replace("-", "−")


def rounded(value: float, scale: float) -> str:
    """`value` down to the third digit of `scale`, which keeps a small width on a large offset."""
    if not 0 < scale < math.inf:
        return f"{value:.3g}".replace("-", "−")
    place = math.floor(math.log10(scale)) - 2
    if abs(place) <= 7:
        text = f"{round(value, -place):z.{max(-place, 0)}f}"
    else:
        text = f"{value:.{max(math.floor(math.log10(abs(value) or scale)) - place, 0)}e}"
    return text.replace("-", "−")


def range_text(low: float, high: float) -> str:
    """As in "0.7 to 1.3", for 0 < `low` ≤ `high`. It is rounded outwards, and never to 0."""
    width = high - low if low < high < math.inf else low
    step = 10.0 ** math.floor(math.log10(width / 4))
    low_step = min(step, 10.0 ** math.floor(math.log10(low)))
    # The scale puts the last digit at the step.
    start = rounded(math.floor(low / low_step) * low_step, 300 * low_step)
    if high == math.inf:
        return f"at least {start}"
    return f"{start} to {rounded(math.ceil(high / step) * step, 300 * step)}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
