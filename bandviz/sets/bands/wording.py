"""Sentences that the honest bands share."""

from bandviz.model.sample import Sample
from bandviz.sets.base import Assumptions, Claim, Guarantee
from bandviz.wording import percent

AT_THE_DESIGN = "f at all design points"
NO_ASSUMPTION = Assumptions(True, "It assumes nothing about f, so the guarantee applies.")
REDRAWN = Assumptions(False, "A truth drawn from the prior is too rough to meet the assumption.")


def honest_claim(level: float, sample: Sample, condition: str, what: str = AT_THE_DESIGN) -> Claim:
    """`condition` opens the sentence: "If f is convex"."""
    chance = percent(level)
    promise = (
        f"at least {chance}, at this very n"
        if sample.noise_known
        else f"about {chance} or more, allowing for the estimated noise"
    )
    text = (
        f"{condition}, under {sample.noise_words} the band covers {what} with probability "
        f"{promise}."
    )
    guarantee = Guarantee.FINITE_SAMPLE if sample.noise_known else Guarantee.APPROXIMATE
    return Claim(text, guarantee, level)


def verdict(holds: bool, fact: str) -> Assumptions:
    """`fact` follows "This truth"."""
    outcome = "holds" if holds else "fails and nothing is promised"
    return Assumptions(bool(holds), f"This truth {fact}, so the assumption {outcome}.")
