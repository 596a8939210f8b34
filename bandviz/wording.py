"""Numbers as they stand in sentences."""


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


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
