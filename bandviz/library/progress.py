"""The progress bar of a long count."""

import sys
import warnings

from tqdm import tqdm


def progress_bar(total: int, wanted: bool = False) -> tqdm:
    """It shows on a terminal, or anywhere if it is `wanted`, once the count has taken a second."""
    hidden = not (wanted or sys.stderr.isatty())
    return tqdm(total=total, unit=" replicates", leave=False, delay=1, disable=hidden)


def warn_of_interruption(done: int, total: int) -> None:
    """Call it from the public function itself, so that the warning points at the user's line."""
    warnings.warn(f"Interrupted after {done:,} of {total:,} replicates.", stacklevel=3)
