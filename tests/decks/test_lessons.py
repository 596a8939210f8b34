"""Each lesson's step is run, its claims are checked, and the cause that it names is changed."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bandviz.catalogs import plan_catalog
from bandviz.cmb.options import CmbOptions
from bandviz.cmb.spectrum import simulated_spectrum
from bandviz.cmb.study import case_study, chosen_peaks
from bandviz.decks.files import lessons
from bandviz.diagnostics.coefficients import TruthCoefficients
from bandviz.diagnostics.each_truth import EachTruth
from bandviz.diagnostics.scale import ScaleChoice
from bandviz.model.truths import Truth
from bandviz.priors.eigenbasis import coefficients, series_at
from bandviz.probes.linear import block_average
from bandviz.probes.models import check_bump, check_polynomial
from bandviz.scene import Scene
from bandviz.sets.requirements import assess
from bandviz.web.api import Request, call
from bandviz.web.page import all_pages
from tests.support.scenes import coverage_of, experiment_of, method_of, probe_outcomes

SCENES = [step for lesson in lessons().values() for step in lesson.scenes]
STEPS = {step.title: step for step in SCENES if step.page != "text"}
CLAIMS = {}


def claims_of(title):
    return lambda check: CLAIMS.setdefault(title, check)


@pytest.mark.parametrize("title", STEPS)
def test_a_step_shows_what_its_text_claims(title):
    step = STEPS[title]
    scene = Scene(**all_pages()[step.page].defaults | step.settings)
    reply = call(step.page, Request(scene))
    assert not set(step.controls) & set(reply.inactive), "it offers a control that does nothing"
    assert all([step.ask, step.answer, step.text, step.controls, step.explain])
    CLAIMS[title](scene)


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_ends_with_a_summary(name):
    *steps, last = lessons()[name].scenes
    assert (last.title, last.page, bool(last.text)) == ("Summary", "text", True)
    assert all(STEPS[step.title] is step for step in steps if step.page != "text"), "a title twice"


def rate(scene, reps=1000, **changes):
    return coverage_of(scene.replace(**changes), reps).rate


def near(level, reps=1000):
    return pytest.approx(level, abs=3.5 * np.sqrt(level * (1 - level) / reps))


def built(scene, **changes):
    scene = scene.replace(**changes)
    return method_of(scene).build(experiment_of(scene).sample(scene.replicate))


def miss_rates(scene, reps):
    """The design, and how often the band misses at each of its points."""
    experiment = experiment_of(scene)
    samples = map(experiment.sample, range(reps))
    bands = ((method_of(scene).build(sample), sample) for sample in samples)
    misses = [band.misses(s)[np.searchsorted(band.x, experiment.x)] for band, s in bands]
    return experiment.x, np.mean(misses, axis=0)


def bias_at(scene, x, reps=30, **changes):
    centres = [built(scene, replicate=k, **changes) for k in range(reps)]
    truth = experiment_of(scene.replace(**changes)).sample().truth_at(x)
    return abs(np.mean([np.interp(x, band.x, band.centre) for band in centres]) - truth)


def study_of(scene):
    return case_study(scene.build(CmbOptions), simulated_spectrum(scene.seed, scene.replicate))


@claims_of("One x at a time")
def _(scene):
    assert miss_rates(scene, 500)[1][[20, 100, 180]] == near(0.05, 500)
    assert miss_rates(scene.replace(level=0.8), 200)[1].mean() == pytest.approx(0.2, abs=0.02)


@claims_of("The whole curve at once")
def _(scene):
    assert 0.06 < rate(scene) < 0.14
    assert 24 < np.log(rate(scene)) / np.log(0.95) < 100, "dozens of separate chances"
    assert miss_rates(scene, 200)[1].max() < 0.15, "the escapes move around"
    assert rate(scene, n=10) > 0.65, "fewer chances to escape"


@claims_of("Does more data help?")
def _(scene):
    assert 0.68 < rate(scene) < 0.8
    assert rate(scene, 200, n=5000) < 0.02
    assert miss_rates(scene.replace(n=5000), 50)[1].mean() == pytest.approx(0.05, abs=0.01)


@claims_of("A band for the whole curve")
def _(scene):
    assert built(scene).critical_value == pytest.approx(3.4, abs=0.05)
    assert built(scene).size < 2 * built(scene, set="pointwise").size
    assert rate(scene) == near(0.95)
    more = built(scene, n=20_000).critical_value
    assert built(scene).critical_value < more < np.sqrt(2 * np.log(20_000))


@claims_of("A truth from the prior")
def _(scene):
    assert (rate(scene), rate(scene, level=0.5)) == (near(0.8), near(0.5))
    assert rate(scene, truth="f1") != near(0.8)


@claims_of("One fixed truth")
def _(scene):
    x, missed = miss_rates(scene, 100)
    assert missed[np.searchsorted(x, 2 / 3)] > 0.95
    assert rate(scene, truth="prior") == near(0.95)


@claims_of("Bias and the choice of c")
def _(scene):
    assert rate(scene) < 0.02
    assert rate(scene, c=3) > 0.98
    assert built(scene, c=3).size > built(scene).size
    assert bias_at(scene, 2 / 3, c=3) < built(scene).size < bias_at(scene, 2 / 3)


@claims_of("Let the data choose c")
def _(scene):
    assert rate(scene) > 0.98
    jumps = scene.replace(truth=STEPS["Let the data choose c"].values[0])
    assert rate(jumps) < 0.02
    assert (
        built(scene).c
        < built(jumps).c
        == pytest.approx(200 / np.log(200))
        == pytest.approx(38, abs=0.5)
    )
    assert (rate(jumps, c=150), rate(jumps, c=300)) == (near(2 / 3), near(0.95))
    x, missed = miss_rates(jumps, 100)
    truth = experiment_of(jumps).sample().truth_at(x)
    from_a_jump = np.abs(x[:, None] - x[1:][np.diff(truth) != 0]).min(axis=1)
    assert missed[from_a_jump < 0.02].sum() > 0.95 * missed.sum()


@claims_of("Equally rough everywhere")
def _(scene):
    assert min(rate(scene), rate(scene, beta=0.8)) > 0.99
    assert built(scene, beta=0.6).size > built(scene).size
    assert built(scene, beta=0.6).c > built(scene).c


@claims_of("One sharp point")
def _(scene):
    assert rate(scene, alpha=0.3) < 0.02
    assert rate(scene, alpha=0.8) > 0.98
    assert built(scene, alpha=0.3).size < 4 / 3 * built(scene).size
    assert bias_at(scene, 0.7, alpha=0.3) > built(scene, alpha=0.3).size
    assert bias_at(scene, 0.9, alpha=0.3) < built(scene, alpha=0.3).size / 4


@claims_of("More data make it worse")
def _(scene):
    assert 0.35 < rate(scene) < 0.5
    assert rate(scene, 100, n=16_000) < 0.03
    assert rate(scene, 100, n=16_000, alpha=0.75) > 0.97
    widths = [
        np.mean([built(scene, n=n, replicate=k).size for k in range(30)]) for n in (256, 16_000)
    ]
    assert widths[1] / widths[0] == pytest.approx(0.5, abs=0.05)
    assert bias_at(scene, 0.7, n=16_000) > 0.75 * bias_at(scene, 0.7)
    assert bias_at(scene, 0.7, n=16_000, alpha=0.75) < 0.4 * bias_at(scene, 0.7, alpha=0.75)


@claims_of("Buying coverage back")
def _(scene):
    assert rate(scene, ell=9) > 0.98
    assert rate(scene, ell=4) < 0.7
    assert built(scene, ell=9).size == pytest.approx(3 * built(scene).size)


@claims_of("A set of curves")
def _(scene):
    ball = built(scene)
    assert ball.radius == pytest.approx(0.3, abs=0.05)
    assert ball.radius * np.sqrt(scene.n) == pytest.approx(9, abs=1)
    assert ball.distance(ball.centre + 5 * (np.arange(scene.n) == 100)) < ball.radius
    assert ball.distance(ball.centre + 5 * (np.arange(scene.n) < 100)) > ball.radius


@claims_of("Probe it with an average")
def _(scene):
    long, short = (block_average(built(scene), block) for block in [(0.1, 0.5), (0.25, 0.35)])
    assert (short.high - short.low) / (long.high - long.low) == pytest.approx(2, abs=0.03)


@claims_of("Ask as often as you like")
def _(scene):
    covered, right = probe_outcomes(scene, experiment_of(scene), range(300))
    assert len(scene.probes.split(",")) == 6
    assert right[covered].all()
    assert right.mean() >= 0.95
    more = scene.replace(probes=STEPS["Ask as often as you like"].values[-1])
    assert probe_outcomes(more, experiment_of(more), range(300))[1][covered].all()


@claims_of("Checking a model")
def _(scene):
    assert check_polynomial(built(scene), 1).rejected
    assert not check_bump(built(scene)).rejected
    assert not check_polynomial(built(scene, truth="f0"), 1).rejected


@claims_of("The assumption sets the width")
def _(scene):
    assert built(scene, truth="f0").size == pytest.approx(built(scene).size, rel=0.01)
    assert rate(scene, 300) >= 0.95
    assert built(scene, lipschitz=16).size > 1.5 * built(scene).size


@claims_of("A catalog of bands")
def _(scene):
    catalog = plan_catalog(scene)
    loose, tight = catalog[0], catalog[catalog.values.index(1)]
    assert (loose.value, loose.status, tight.status) == (7.94, "stands", "stands")
    assert loose.shown_size / tight.shown_size == pytest.approx(2, abs=0.2)
    assert all((entry.status == "stands") == (entry.value > 0.8) for entry in catalog)
    more = plan_catalog(scene.replace(n=8 * scene.n, entries="7.94"))
    assert more[0].size / catalog[0].size == pytest.approx(8 ** (-1 / 3), abs=0.05)


@claims_of("Assuming too much")
def _(scene):
    experiment = experiment_of(scene)
    slopes = np.diff(experiment.curve[experiment.design_index]) / np.diff(experiment.x)
    assert np.abs(slopes).max() == pytest.approx(1.26, abs=0.005)
    assert rate(scene, 300) >= 0.95
    assert rate(scene, 300, lipschitz=0.5) < 0.02
    assert built(scene, lipschitz=0.5).refuted


@claims_of("Testing first does not help")
def _(scene):
    for version in ("honest", "smallest"):
        assert built(scene, pretest=version).size >= built(scene, set="bonferroni").size
    assert built(scene).size < built(scene, pretest="honest").size / 4
    assert not built(scene).refuted, "the step speaks of the band that it opens on"
    counted = coverage_of(scene, 3000)
    assert counted.rate < 1 / 3
    assert 0.4 < counted.refuted / counted.reps < 0.5
    assert rate(scene, truth="f0") > 0.85, "with no bias to ignore, it covers"
    assert rate(scene, 300, pretest="honest") >= 0.95


@claims_of("Find the tent")
def _(scene):
    catalog = plan_catalog(scene)
    honest, narrow, tent = catalog[0], catalog[-1], catalog.added_tent
    assert (honest.value, narrow.value, narrow.status) == (7.94, 0.4, "stands")
    assert (tent.x, tent.slope, tent.height) == pytest.approx((0.62, 7.94, honest.size), rel=0.01)
    assert narrow.size / honest.size == pytest.approx(1 / 3, abs=0.02)
    others = [plan_catalog(scene.replace(replicate=k, entries="0.4")) for k in range(200)]
    assert np.mean([other[0].status == "stands" for other in others]) > 0.9
    batch = catalog.setup.experiment().batch(range(200))
    assert catalog.hits(0.4, batch).mean() < 0.02
    assert catalog.hits(7.94, batch).mean() >= 0.95
    flat = plan_catalog(scene.replace(tent=0))
    assert flat.hits(0.4, flat.setup.experiment().batch(range(200))).mean() >= 0.95


@claims_of("Are the peaks real?")
def _(scene):
    checks = study_of(scene).checks
    assert checks["no peaks"].distance > 1.5 * checks["no peaks"].radius
    assert not checks["concordance"].rejected
    spectrum = simulated_spectrum(scene.seed, scene.replicate)
    blind = replace(spectrum, errors=np.where(spectrum.ell > 100, 30, 1) * spectrum.errors)
    assert not case_study(scene.build(CmbOptions), blind).checks["no peaks"].rejected


@claims_of("Weighing ordinary matter")
def _(scene):
    low, high = study_of(scene).baryon_interval
    assert low < scene.baryon < high < 0.035
    first_peak = [study_of(scene).model(baryon)[100:350].max() for baryon in (0.022, 0.044)]
    assert first_peak[1] > first_peak[0]


@claims_of("Where is the first peak?")
def _(scene):
    scenes = (scene, scene.replace(peak_terms=30))
    few, many = (
        chosen_peaks(each.build(CmbOptions), study_of(each)).peaks["first"].location
        for each in scenes
    )
    assert many[0] < few[0] < 220 < few[1] < many[1]


def mean_size(scene, reps=40, **changes):
    return coverage_of(scene.replace(**changes), reps).mean_size


@claims_of("ggplot's ribbon, counted")
def _(scene):
    assert 0.65 < rate(scene) < 0.75
    assert miss_rates(scene, 400)[1][[20, 100, 180]] == near(0.05, 400)
    assert rate(scene, intervals="simultaneous") == near(0.95)
    wider = mean_size(scene, intervals="simultaneous") / mean_size(scene)
    assert wider == pytest.approx(1.4, abs=0.05)


@claims_of("The ribbon knows nothing of bias")
def _(scene):
    assert rate(scene) < 0.01
    assert rate(scene, span=0.2) == near(0.95)
    assert mean_size(scene, span=0.2) / mean_size(scene) == pytest.approx(2, abs=0.1)
    assert bias_at(scene, 2 / 3) / mean_size(scene) == pytest.approx(2, abs=0.15)
    assert bias_at(scene, 2 / 3, span=0.2) < mean_size(scene, span=0.2) / 5


@claims_of("A Gaussian process picks its own smoothness")
def _(scene):
    jumps = scene.replace(truth="blocks")
    assert 0.85 < rate(scene, 200) < 0.97
    assert rate(jumps, 100) < 0.25
    assert 3.5 < mean_size(jumps) / mean_size(scene) < 5
    x, missed = miss_rates(jumps, 30)
    steps = np.diff(experiment_of(jumps).sample().truth_at(x)) != 0
    from_a_jump = np.abs(x[:, None] - x[1:][steps]).min(axis=1)
    assert missed[from_a_jump < 0.02].sum() > 0.9 * missed.sum()
    lengths = [built(each).estimates["length_scale"] for each in (jumps, scene)]
    assert lengths[0] < lengths[1] / 3
    assert rate(jumps, 60, set="local") > 0.9, "a smoothness that varies along x mends it"


@claims_of("Break it")
def _(scene):
    assert rate(scene, 200) > 0.97
    assert rate(scene, 200, b=0.01) < 0.1
    x, missed = miss_rates(scene.replace(b=0.01), 30)
    assert missed[np.abs(x - 0.5) < 0.01].sum() > 0.9 * missed.sum()
    assert rate(scene, 60, b=0.01, set="local") > 0.9, "a c for each x mends it"


@claims_of("Mend it by force")
def _(scene):
    assert rate(scene, 200) < 0.05 < 0.97 < rate(scene, 200, c=300)
    before, after = built(scene), built(scene, c=300)
    flat = np.abs(before.x - 0.2).argmin()
    widths = [(band.upper - band.lower)[flat] for band in (before, after)]
    assert widths[1] / widths[0] == pytest.approx(1.75, abs=0.05)


@claims_of("Mend it locally")
def _(scene):
    counted = coverage_of(scene, 60)
    assert counted.rate > 0.95
    forced = mean_size(scene, set="posterior", c=300)
    assert counted.mean_size / forced == pytest.approx(0.5, abs=0.06)
    chosen = ScaleChoice.of(scene)
    assert chosen.x[chosen.scales.argmax()] == pytest.approx(0.5, abs=0.02)
    assert chosen.scales.max() > 20 * np.median(chosen.scales)


@claims_of("What no narrow band can do")
def _(scene):
    assert rate(scene, 60) > 0.9
    assert rate(scene, 60, a=0.6) < 0.1
    assert mean_size(scene, a=0.6) == pytest.approx(mean_size(scene, a=0), rel=0.1)
    assert rate(scene, 60, a=0.6, sigma=0.05) > 0.9, "where the data can show it, it is held"


@claims_of("Heavy tails")
def _(scene):
    assert built(scene).size == pytest.approx(3.9, abs=0.01)
    assert rate(scene) == near(0.95)
    # Student's t₃ has variance 3.
    beyond = 2 * stats.norm.sf(3.89), 2 * stats.t.sf(3.89 * np.sqrt(3), 3)
    assert beyond == pytest.approx((1 / 10_000, 1 / 150), rel=0.03)
    assert rate(scene, noise_law="t3") == near((1 - beyond[1]) ** 500)


@claims_of("Averages forgive")
def _(scene):
    heavy = scene.replace(noise_law="t3")
    assert rate(heavy, 300) > 0.9
    assert assess(method_of(scene), experiment_of(scene)).hold
    assert assess(method_of(heavy), experiment_of(heavy)).hold is False
    assert rate(heavy, 300, lipschitz=1e5) < 0.2, "with nothing averaged, it fails"


@claims_of("Neighbours that agree")
def _(scene):
    assert rate(scene) == near(0.95)
    assert rate(scene, correlation=0.6) < 0.4
    assert mean_size(scene, correlation=0.6) == pytest.approx(mean_size(scene), rel=0.1)
    spreads = [
        np.std([built(scene, correlation=rho, replicate=k).centre for k in range(60)])
        for rho in (0, 0.6)
    ]
    assert spreads[1] / spreads[0] == pytest.approx(2, abs=0.15)


@claims_of("Tell the band")
def _(scene):
    untold, told = (coverage_of(scene.replace(assume_correlation=rho), 100) for rho in (0, 0.6))
    assert 0.55 < untold.rate < 0.8
    assert told.rate > 0.95
    assert told.mean_size / untold.mean_size == pytest.approx(1.25, abs=0.05)


def order_of(scene, **changes):
    """The median estimate."""
    orders = [built(scene, replicate=k, **changes).estimates["prior_order"] for k in range(9)]
    return np.median(orders)


def ball_bias(scene, **changes):
    """The distance from the truth to the centre that noiseless data give, over the radius."""
    scene = scene.replace(**changes)
    sample = experiment_of(scene).sample()
    ball = method_of(scene).build(replace(sample, y=sample.truth_at(sample.x)))
    return ball.distance(sample.truth_at(sample.x)) / ball.radius


@claims_of("From prior to posterior")
def _(scene):
    def waves(n, **changes):
        """The spread of the draws' first and tenth wave: under the prior, and the posterior."""
        band = built(scene, n=n, **changes)
        both = [draw(40, np.random.default_rng(0)) for draw in (band.draw_prior, band.draw)]
        sines = np.sin(np.outer(band.x, [0.5 * np.pi, 9.5 * np.pi]))
        return np.array([np.trapezoid(d[..., None] * sines, band.x, axis=1).std(0) for d in both])

    (prior, few), (same_prior, many) = waves(10), waves(300)
    assert same_prior == pytest.approx(prior, rel=1e-3)
    assert many[0] < 0.3 * few[0]
    assert few[0] > 0.6 * prior[0]
    assert many[1] == pytest.approx(prior[1], rel=0.05)
    assert waves(10, prior_order=2)[0, 1] == pytest.approx(prior[1] / 10, rel=0.01)


@claims_of("A prior that is too smooth")
def _(scene):
    assert rate(scene, 300) < 0.02
    assert min(rate(scene, 300, prior_order=1), rate(scene, 300, beta=2)) > 0.9
    assert ball_bias(scene) > 1 > ball_bias(scene, prior_order=1)


@claims_of("Can data overrule the prior?")
def _(scene):
    assert rate(scene) == pytest.approx(0.75, abs=0.08)
    assert rate(scene, 40, n=10_000) == 0
    assert rate(scene, 40, n=10_000, prior_order=1) > 0.8
    assert ball_bias(scene) < 1 < ball_bias(scene, n=1000) < ball_bias(scene, n=10_000)
    shrinkage = built(scene, n=10_000).radius / built(scene, n=1000).radius
    assert shrinkage == pytest.approx(10 ** (-2 / 5), rel=0.06)


@claims_of("A prior that is too rough")
def _(scene):
    assert rate(scene, 300) == 1
    assert 1.7 < built(scene).radius / built(scene, prior_order=1).radius < 2
    assert rate(scene, 300, beta=0.5) < 1, "once the waves are there, the room is used"


@claims_of("Exactly the right prior")
def _(scene):
    rates = np.array([row["coverage"] for row in EachTruth.of(scene).run().rows()])
    assert (rate(scene), rates.mean()) == (near(0.95), pytest.approx(0.95, abs=0.015))
    assert rates.min() < 0.87
    worst = experiment_of(scene).batch(range(len(rates))).truth[rates.argmin()]
    waves = coefficients(worst) / np.sqrt(scene.n + 0.5)
    waves[4:] /= 2
    calmer = replace(experiment_of(scene), truth=Truth(lambda x: series_at(waves, x)))
    assert method_of(scene).judge(calmer.batch(range(300))).hits.mean() > 0.93


@claims_of("Let the data choose the order")
def _(scene):
    assert rate(scene, 300) == near(0.8, 300)
    assert rate(scene, 200, blowup=1.5) > 0.99
    assert [order_of(scene), order_of(scene, beta=1)] == pytest.approx([0.5, 1], abs=0.15)
    assert rate(scene, 50, blowup=1.5, truth="inconvenient") < 0.1, "it must be equally rough"


@claims_of("A curve with gaps")
def _(scene):
    assert rate(scene, 100) < 0.03
    assert min(rate(scene, 100, prior_order=0.5), rate(scene, 100, truth="self-similar")) > 0.97
    assert order_of(scene) > 3
    assert np.linalg.norm(1 / np.arange(32, 64)) > built(scene).radius


@claims_of("Why it is fooled")
def _(scene):
    assert order_of(scene) > 3
    assert order_of(scene, sigma=0.4) < 1, "less noise, and the waves after the gap are seen"
    panel = TruthCoefficients.of(scene)
    assert 1 < np.sqrt(np.mean(panel.values[31:63] ** 2)) / panel.noise_level < 1.5
    assert (panel.expected[31:63] < np.abs(panel.values[31:63]) / 1000).all()


@claims_of("Coverage comes and goes")
def _(scene):
    assert rate(scene, 300) > 0.75
    assert rate(scene, 100, n=1000) < 0.03
    assert rate(scene, 60, n=10_000) > 0.6
    hidden = np.linalg.norm(1 / np.arange(32, 64))
    assert built(scene, n=1000).radius < hidden < built(scene).radius
    assert order_of(scene, n=10_000) < 1 < order_of(scene, n=3000)
    assert built(scene, n=10_000).radius > built(scene, n=3000).radius
    assert rate(scene, 30, n=10_000, sigma=2) < 0.1, "twice the noise hides the waves again"


@claims_of("Is hierarchical Bayes wiser?")
def _(scene):
    assert rate(scene, 30) < 0.1
    assert ScaleChoice.of(scene).hyperparameter.quantile(0.001) > 1
    assert ScaleChoice.of(scene.replace(n=10_000)).hyperparameter.quantile(0.999) < 1
    assert rate(scene, 30, prior_order=0.5) == 1, "with weight on a rough order it covers"


@claims_of("A ball that is not fooled")
def _(scene):
    pivot, flat = coverage_of(scene, 200), coverage_of(scene.replace(truth="f0"), 100)
    fooled = Scene(**STEPS["A curve with gaps"].settings | {"blowup": 1})
    credible = coverage_of(fooled, 100).mean_size
    assert pivot.rate > 0.93
    assert pivot.mean_size / credible == pytest.approx(5, abs=0.6)
    assert flat.mean_size > 4 * credible
