import json
from urllib.parse import parse_qsl, urlsplit

import pytest

import bandviz
from bandviz.cli.main import main
from tests.support.pages import choose, count, settle, trace, type_value


def test_a_pinned_band_reopens_from_its_link_with_the_counts_of_the_command(visit, capsys):
    page = visit("/?set=posterior&truth=f1&n=60&level=0.8&c=2")
    page.click("#pin")
    page.wait_for_selector("#pinned-count:visible")
    choose(page, "set", "bonferroni")
    type_value(page, "n", 50)
    page.wait_for_url("**n=50*")
    link = urlsplit(page.url).query
    settings = dict(parse_qsl(link))
    assert settings["pin"] == "posterior,c=2,level=0.8"

    page = visit(f"/?{link}")
    count(page, 40)
    page.click("#counter-play")
    reps, hits = count(page)
    pinned = page.locator("#pinned-count").evaluate("node => ({...node.dataset})")
    flags = [f"--{key}={value}" for key, value in settings.items()]
    assert main(["coverage", "--json", f"--reps={reps}", *flags]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (hits, reps) == (record["hits"], int(pinned["reps"]))
    assert int(pinned["hits"]) == record["pinned"]["hits"] != hits

    del settings["c"]
    band, drawn = bandviz.simulate(**settings).pinned, trace(page, "pinned band")["y"]
    assert (min(drawn), max(drawn)) == pytest.approx((band.lower.min(), band.upper.max()), 1e-5)
    page.click("#unpin")
    settle(page)
    assert trace(page, "pinned band") is None
    assert page.locator("#pinned-count").is_hidden()
