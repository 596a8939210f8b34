"""What every symbol and term in the pages means. A setting's own help serves for its symbol.

An entry is listed under all its spellings, with | between them.
"""

from dash import html
from dash.development.base_component import Component

from bandviz.scene import SETTINGS

_SYMBOLS = {
    "α|effective α": "alpha",
    "β": "beta",
    "ℓₙ": "ell",
    "c|scale c": "c",
    "σ": "sigma",
    "ρ": "correlation",
    "L|Lipschitz": "lipschitz",
    "k": "extremes",
    "J": "terms",
    "C|radius C": "besov",
    "baryon density|baryons": "baryon",
    "replicate|replicates": "replicate",
    "length scale": "length_scale",
    "bandwidth": "bandwidth",
    "kernel": "kernel",
}

# These are underlined wherever they stand in a sentence.
_TERMS = {
    "ĉ": "The prior scale c as estimated from the same data (empirical Bayes). The band then "
    "treats it as if it were known.",
    "σ̂": "The size of the noise as estimated from the data.",
    "κ": "The length of the smoother's path as x runs its range. The longer it is, the more "
    "nearly separate estimates the band must hold at once.",
    "w": "The half-width: how far the band reaches above and below its centre.",
    "coverage": "The share of repeated samples in which the set holds the true curve, everywhere "
    "that it claims to. One escape, however small, makes a sample a miss.",
    "grey region": "The band says nothing here, so an escape here is no miss. Sniekers' theorem "
    "leaves out a stretch next to x = 0, which shrinks slowly as n grows.",
    "design points|design point|design": "The values of x at which there are observations.",
    "prior": "The curves that a Bayesian method finds plausible before it sees data, each with "
    "its probability.",
    "oversmooths|undersmooths": "A prior oversmooths if it takes the curve to be smoother than it "
    "is, and undersmooths if it takes it to be rougher.",
    "posterior": "The probability that a Bayesian method gives to each curve once it has seen "
    "the data.",
    "posterior mass": "Probability according to the posterior. A band with 95% of it need not "
    "cover 95% of the time: that is promised only on average over curves drawn from the prior.",
    "Brownian motion|Brownian": "A random curve made of many tiny independent steps: continuous, "
    "and equally rough everywhere.",
    "pointwise": "Meant to hold at one x at a time. All the intervals together hold far less "
    "often than each does.",
    "simultaneous": "Meant to hold at all x at once.",
    "asymptotic": "Proved only in the limit of large n. At this n, only the count can tell.",
    "finite-sample": "Proved at this very n, provided that the assumptions hold.",
    "approximate": "Proved for known noise, and used here with an estimate in its place.",
    "by simulation": "Simulations on many curves support the level. No theorem does.",
    "Monte Carlo": "The count is itself an estimate. This is its uncertainty: a 95% interval "
    "for the true coverage.",
    "refuted|refute": "No curve that meets the assumption fits these data. The band is then "
    "empty, and counts as a miss.",
    "rejected|reject": "A test at the chosen level speaks against it. That can happen by chance, "
    "but rarely.",
    "lower confidence bound": "The data rule out smaller values. They can never rule out larger "
    "ones, so the assumption stays your choice.",
    "not counted": "The true curve leaves the band there, but the band claims nothing at that x, "
    "so the sample is no miss.",
    "half-width": "How far the band reaches above and below its centre.",
    "critical value": "How many standard errors the band reaches each way. One 95% interval "
    "takes 1.96; a whole curve takes more.",
    "ball|balls": "All curves whose average distance from a fitted curve is within a radius. "
    "Unlike a band it has no edges: a curve may stray far, if only briefly.",
    "radius": "The largest distance from the ball's centre that a curve in the ball may have.",
    "root-mean-square": "Square the gap between two curves at each design point, average, and "
    "take the square root.",
    "probe|probes": "A question put to a ball, such as an average over a stretch of x. The answer "
    "is the range that the ball's curves allow.",
    "pivot": "A quantity whose distribution is about the same for every true curve. The ball's "
    "radius is worked out from it.",
    "effective terms": "How many cosines the fit uses, counting a shrunken one as a fraction.",
    "cosines": "Waves of rising frequency. A sum of a few is smooth; enough of them can make "
    "any curve.",
    "wavelet|wavelets": "Short waves at many places and widths. A few suffice for a curve with "
    "spikes or jumps.",
    "Besov ball|Besov": "The curves whose fine detail fades at least at a stated rate, as "
    "measured by wavelets.",
    "bias": "The error that averaging over samples does not remove. Smoothing causes it by "
    "flattening peaks and filling dips.",
    "smoother's own expectation": "The fitted curve averaged over samples: a blurred copy of the "
    "true curve, and not the true curve itself.",
    "cusp": "A sharp point at which a curve is infinitely steep.",
    "self-similar": "About as rough at every magnification, so that what the data show of coarse "
    "wiggles foretells the fine ones.",
    "Gaussian series": "A sum of waves whose sizes are drawn at random, and shrink with frequency.",
    "Theorem 3.2": "From Sniekers' thesis (2015): the band's coverage tends to 1 if the curve is "
    "nowhere rougher than it is overall (α ≥ β), and smooth enough (β > ½).",
    "Theorem 3.3": "From Sniekers' thesis (2015): coverage at the design points tends to 1 for a "
    "Gaussian series that is not too smooth.",
    "oracle c̃": "The c at which bias and noise balance. Finding it takes the true curve.",
    "likelihood": "A rule for ĉ: the c under which the data are most probable.",
    "risk": "A rule for ĉ: the c with the least estimated squared error.",
    "tail ratio|polished-tail ratio": "All the curve's detail from one wave on, divided by that in "
    "the next octave alone. If it is large, coarse wiggles do not foretell the fine ones.",
    "dimension|dimensions|accepted": "Simple fits, with this many free numbers, are tested against "
    "the data. The set is built from those that pass.",
    "withheld": "The set is not shown, because it cannot allow for something in these data.",
    "catalog": "One band for each strength of an assumption, so that you see what each buys.",
    "residuals": "What is left of the data once the fitted curve is taken away.",
    "autocorrelation": "How alike residuals are that lie one, two or more places apart.",
    "CMB": "The cosmic microwave background: the oldest light in the universe.",
    "power spectrum|spectrum": "How much the sky's temperature varies at each angular size.",
    "multipole|multipoles|ℓ": "An angular frequency on the sky: ℓ stands for patches about "
    "180°/ℓ across.",
    "boxcar": "A flat-topped bump added to the ball's centre. The tallest that stays in the ball "
    "shows how large a feature could hide.",
}

# These are explained only where they stand alone: in a plot's key, on a tab, over a column.
_LABELS = {
    "band": "A range of plausible values at each x. It covers if the true curve stays inside.",
    "truth": "The curve f that made these data. A simulation knows it; the set never sees it.",
    "data": "One sample: the true curve plus noise, at each design point.",
    "centre|ball's centre": "The fitted curve, around which the set is built.",
    "posterior mean": "The fitted curve: the average of all curves, weighted by the posterior.",
    "pinned band": "A second band, kept for comparison. It is built on the same samples.",
    "○ pinned miss": "The true curve lies outside the pinned band here.",
    "slope": "A band for how steep the curve is, which shows where it surely rises or falls.",
    "draws": "Curves drawn at random from the posterior.",
    "prior draws": "Curves drawn at random from the prior, at the c and the order in use.",
    "draws in the ball": "Curves from the posterior, without the few that lie outside the ball.",
    "each truth": "How often each random truth is covered when it is held fixed.",
    "size that the prior expects": "Each wave's standard deviation under the prior in use.",
    "✕ miss": "The true curve lies outside the band here.",
    "rises overall|falls overall": "If the band covers, the curve ends each such stretch higher "
    "(or lower) than it began. It may wiggle on the way.",
    "surface": "Curves at the very edge of the ball. Countless others lie there too.",
    "highest|lowest": "The curves in the ball that give the two ends of the probe's interval.",
    "guarantee": "What stands behind the set's level: a theorem, simulations, or nothing.",
    "no guarantee": "Nothing is proved about covering the whole curve.",
    "○ its assumptions fail here": "This truth or noise breaks a condition of the set's guarantee.",
    "talk|the talk|ours": "“Talk” is the figure that Genovese and Wasserman published in their "
    "talk on confidence sets. “Ours” is computed here.",
    "concordance": "The spectrum of the standard cosmological model.",
    "binned ± error": "Averages of neighbouring multipoles, each with its standard error.",
    "D₁": "The price of bias, which falls as c grows and the fit follows the data.",
    "D₂": "The price of noise, which rises as c grows and the fit follows the data.",
    "bias −μₙ": "The part of the error that smoothing causes. It is the same in every sample.",
    "noise Tₙ": "The part of the error that this sample's noise causes.",
    "weights aᵢ(x)": "How much observation i counts in the fit at x.",
    "Proposition 3.1's decay": "How fast the weights fall away from x, by Sniekers' formula.",
    "shrinkage bⱼ": "The share of the data's j-th wave that the ball's centre keeps.",
    "N(0, 1)": "The standard normal distribution, which the pivot approaches as n grows.",
    "averages": "The ball's interval for the curve's average over a stretch of x.",
    "true value": "What the probe gives for the true curve. It should lie in the interval.",
    "full-basis band": "The band that assumes no smoothness at all, for comparison.",
    "error of one ℓ": "The standard error of a single point of the spectrum.",
    "model": "The curve that a theory predicts. It is rejected if it lies outside the ball.",
    "block": "Bound the curve's average over a stretch of x.",
    "difference": "Bound the gap between the averages over two stretches of x.",
    "peaks|troughs": "Bound the place and the height of the curve's extreme in a window.",
    "models": "Ask whether the ball holds any curve of a simple family, such as a straight line.",
    "bias and noise": "Split the fit's error into what smoothing causes and what chance does.",
    "where it misses": "How often the true curve escapes, at each x.",
    "choice of c": "How the data choose the amount of smoothing.",
    "weights": "How much each observation counts in the fit at one x.",
    "coefficients": "The curve and the data as sums of waves, from coarse to fine.",
    "shrinkage and pivot": "How a ball's centre is smoothed, and where its radius comes from.",
}
# The words in the plot that stand for a term.
_ALIASES = {"no claim here": "grey region", "✕ refuted": "refuted"}


def _by_spelling(entries: dict[str, str]) -> dict[str, str]:
    return {word: text for words, text in entries.items() for word in words.split("|")}


TERMS = _by_spelling({words: SETTINGS[key].help for words, key in _SYMBOLS.items()} | _TERMS)
LABELS = _by_spelling(_LABELS) | {words: TERMS[term] for words, term in _ALIASES.items()}


def explained(label: str) -> Component | str:
    """A heading in a layout, which explains itself if the glossary has it."""
    meanings = TERMS | LABELS
    meaning = meanings.get(label) or meanings.get(label[:1].lower() + label[1:])
    marks = {"data-meaning": meaning}
    return html.Span(label, className="term", tabIndex=0, **marks) if meaning else label  # type: ignore[arg-type]
