"""The one place that holds a method's requirements against the data, and words the verdict."""

from bandviz.errors import InputError
from bandviz.model.designs import Design
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import Condition
from bandviz.model.sample import Sample
from bandviz.sets.base import Assumptions, Claim, Guarantee, Method, UnderCorrelation
from bandviz.wording import percent

AT_THE_DESIGN = "f at all design points"
NO_ASSUMPTION = Assumptions(True, "It assumes nothing about f, so the guarantee applies.")
REDRAWN = Assumptions(False, "A truth drawn from the prior is too rough to meet the assumption.")


def missing_from(design: Design, method: Method) -> str | None:
    """What the method cannot be computed without, and the design does not give."""
    return next((need for need in design.breaches() if need in method.requires()), None)


def check(method: Method, design: Design, n: int, evenly_sampled: bool) -> None:
    """Raise InputError, before any work, if the set cannot be built on `n` such points."""
    if need := missing_from(design, method):
        fact = design.breaches()[Condition(need)]
        raise InputError(f"{method.named()} is unavailable here: it needs {need}, but {fact}.")
    if (most := method.largest_n()) and n > most:
        raise InputError(f"{method.named()} works up to n = {most:,}; got n = {n:,}.")
    if not evenly_sampled and n > (method.largest_uneven_n() or n):
        raise InputError(
            f"With this ⟨prior⟩, {method.named()} works up to n = {method.largest_uneven_n():,} "
            f"unless it simulates equally spaced x and constant noise; got n = {n:,}."
        )
    if method.needs_power_of_two and n & (n - 1):
        below = 1 << (n.bit_length() - 1)
        near = " or ".join(str(m) for m in (below, 2 * below) if 16 <= m <= 65_536)
        raise InputError(f"{method.named()} needs n to be a power of two, such as {near}; got {n}.")


def check_correlation(method: Method, n: int, fact: str) -> None:
    """Raise InputError if the set cannot allow for correlated noise, of which `fact` tells."""
    most = method.max_correlated_n
    if method.under_correlation is UnderCorrelation.WITHHELD or (most and n > most):
        limit = f" above n = {most:,}" if most and n > most else ""
        raise InputError(
            f"{method.named()} is withheld: {fact}, and it cannot allow for that{limit}. To take "
            "the noise as independent, set ⟨assume_correlation⟩ to 0."
        )


def assess(method: Method, experiment: Experiment) -> Assumptions:
    """Whether the method's guarantee applies to the experiment."""
    return broken_requirements(method, experiment) or method.assumptions(experiment)


def broken_requirements(method: Method, experiment: Experiment) -> Assumptions | None:
    broken = {
        need: fact for need, fact in experiment.breaches().items() if need in method.requires()
    }
    if not broken:
        return None
    needs, facts = " and ".join(broken), " and ".join(broken.values())
    return Assumptions(False, f"It needs {needs}, but {facts}, so nothing is promised.")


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
