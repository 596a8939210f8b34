"""The familiar methods and plug-ins, in the page."""

import pytest
from playwright.sync_api import expect

import bandviz
from tests.support.live import serving, stripping_proxy
from tests.support.pages import choose, count, type_value
from tests.support.plugins import STRIP


@pytest.mark.thorough
def test_a_gp_and_a_plugin_count_as_outside_the_page(visit, cli_json, tmp_path):
    (file := tmp_path / "mine.py").write_text(STRIP)
    with serving("--plugin", str(file)) as server:
        page = visit("/?n=60&set=gp&stretch=20&intervals=simultaneous", at=server)
        expect(page.locator("#value-set [label='Bands from other software']")).to_contain_text(
            "GAM"
        )
        settings = {"set": "gp", "n": 60, "intervals": "simultaneous"}
        length = bandviz.simulate(**settings).band.estimates["length_scale"]
        expect(page.locator("#value-length_scale")).to_have_value(f"{length:.3g}")
        reps, hits = count(page, 100)
        assert hits == bandviz.count_coverage(reps=reps, **settings).hits

        choose(page, "set", "my-strip")
        expect(page.get_by_text("The plug-in my-strip raised ValueError").first).to_be_visible()
        type_value(page, "stretch", 0.8)
        expect(page.locator("#claim")).to_contain_text("plug-in my-strip")
        reps, hits = count(page, 100)
        flags = ("--set", "my-strip", "--stretch", 0.8, "--n", 60, "--reps", reps)
        assert hits == cli_json("coverage", "--plugin", file, *flags)["hits"]
        page.close()


FICKLE = """
import bandviz

@bandviz.register
def fickle(x, y, rng):
    if rng.random() < 0.05:
        raise ValueError("no convergence")
    return y - 4, y + 4
"""


@pytest.mark.thorough
def test_a_plugin_that_fails_on_some_samples_behind_a_proxy_that_strips_its_prefix(visit, tmp_path):
    (file := tmp_path / "mine.py").write_text(FICKLE)
    prefix = "/user/ada@example.org/proxy/8050"
    environment = {"DASH_REQUESTS_PATHNAME_PREFIX": f"{prefix}/"}
    with (
        serving("--plugin", str(file), workers=1, env=environment) as server,
        stripping_proxy(server, prefix) as proxy,
    ):
        page = visit("/?n=60&set=fickle", at=proxy)
        expect(page.locator("#coverage")).to_contain_text("no convergence (replicate")

        page.goto(f"{proxy.url}/compare?n=60&sets=fickle,bonferroni&reps=200")
        expect(page.locator("[data-state=finished][data-done='200']")).to_be_attached()
        expect(page.locator("#page")).to_contain_text("1 of 2 sets cannot run")
        expect(page.locator("#page")).to_contain_text("no convergence (replicate")

        page.locator("#nav-lessons").click()
        page.wait_for_url(f"{proxy.url}/lessons*")
        page.close()
