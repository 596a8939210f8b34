"""What the sample on show says, in plain words. The theorem follows it in the sentence."""

import numpy as np

from bandviz.model.sample import Sample
from bandviz.sets.results import Ball, Band


def finding(sample: Sample, result: Band | Ball, reveal: bool) -> str:
    """Empty where the truth is unknown or hidden."""
    if sample.truth is None or not reveal:
        return ""
    if isinstance(result, Ball):
        return f"Here the truth lies {'inside' if result.covers(sample) else 'outside'} the ball."
    if result.refuted:
        return "These data refute the assumption, so there is no band."
    if not result.covers(sample):
        worst = np.where(result.judged, result.excess(sample), -np.inf).argmax()
        return f"Here the truth escapes the band, furthest at x = {sample.x_text(result.x[worst])}."
    where = "at every design point" if result.judged.sum() <= sample.n else "all along"
    if result.claimed_from is not None:
        where = "outside the grey region"
    return f"Here the band holds the truth {where}."
