"""The familiar methods and a plug-in, in the page."""

from playwright.sync_api import expect

import bandviz
from tests.support.live import serving
from tests.support.pages import choose, count, type_value
from tests.support.plugins import STRIP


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
