"""A page names what is on screen; the library names keys. Numbers read as a person writes them."""

import pickle

import numpy as np
import pytest

import bandviz
from bandviz.coverage.rate import wilson_interval
from bandviz.errors import InputError
from bandviz.scene import SETTINGS, Scene
from bandviz.sets.registry import SETS
from bandviz.web.api import Request, call, on_screen, settings_named
from bandviz.web.app import create_app
from bandviz.web.page import all_pages
from bandviz.wording import rate_text


@pytest.fixture(scope="module")
def client():
    return create_app("/").server.test_client()


def test_every_setting_is_refused_by_its_key_and_by_its_label():
    for key, setting in SETTINGS.items():
        with pytest.raises(InputError, match=f"^{key}\\b") as refusal:
            Scene(**{key: {}})
        # Counts on several processes send their errors back pickled.
        message = pickle.loads(pickle.dumps(refusal.value)).message
        assert on_screen(message).startswith(f"“{setting.label}”")
        assert settings_named(message) == (key,)


@pytest.mark.parametrize(
    ("endpoint", "scene", "key", "label"),
    [
        ("catalog", {"claim": "higher", "x_to": "7"}, "x_to", SETTINGS["x_to"].label),
        ("catalog", {"entries": "0, 1"}, "entries", SETTINGS["entries"].label),
        ("explore", {"set": "besov", "n": 500}, "besov", SETS["besov"].label),
        ("probes", {"set": "tube"}, "pivot-ball", SETS["pivot-ball"].label),
        ("explore", {"assume_correlation": 0.5}, "assume_correlation", "Assumed ρ"),
    ],
)
def test_a_page_gets_the_label_where_the_library_gets_the_key(client, endpoint, scene, key, label):
    shown = client.post(f"/api/{endpoint}", json={"scene": scene}).json
    assert f"“{label}”" in shown["error"]
    assert key not in shown["error"]
    assert shown.get("named", []) == [key] * (key in SETTINGS and key not in SETS)
    with pytest.raises(InputError, match=key):
        call(endpoint, Request(Scene(**scene)))


def test_a_comparison_names_its_sets_as_the_menu_does(client):
    scene = {"sets": "bonferroni,besov", "n": 50, "reps": 1}
    text = client.post("/api/compare", json={"scene": scene}).json["text"]
    assert f"the smallest is “{SETS['bonferroni'].label}”" in text["summary"]
    assert text["terms-besov"].startswith(f"“{SETS['besov'].label}” needs n")
    assert "smallest is bonferroni" in bandviz.SetComparison(Scene(**scene)).run().summary()


def test_places_have_no_more_digits_than_a_reader_can_use():
    assert bandviz.simulate(n=512).sample.x_text(0.107421875) == "0.107"
    days = np.datetime64("2024-01-01") + np.arange(43)
    y = np.random.default_rng(0).normal(size=43)
    daily, timed = (bandviz.fit(x, y).sample for x in (days, days + np.timedelta64(1, "h")))
    assert daily.x_text(daily.x[8] + 0.4) == "2024-01-09"
    assert timed.x_text(daily.x[8] + 0.4) == "2024-01-09T09:36"
    # The block runs from 09:36 on the 9th to 19:12 on the 17th.
    block = Scene(set="chi2-ball", probes="20% to 40%", assume_correlation=0)
    reply = call("probes", Request(block, own_data=bandviz.fit(days, y).setup.observations))
    assert "over 2024-01-10 to 2024-01-17 is" in reply.text["answer"]


def test_a_count_without_a_miss_has_an_interval_that_ends_at_100():
    assert {rate_text(wilson_interval(reps, reps)[1]) for reps in range(1, 500)} == {"100.0%"}
    assert " of 1 replicate:" in bandviz.count_coverage(reps=1).summary()


@pytest.mark.parametrize("name", all_pages())
def test_no_page_has_two_controls_for_one_setting(name):
    parts = all_pages()[name].layout()._traverse()
    keys = [key for part in parts if (key := getattr(part, "data-key", None))]
    assert [key for key in set(keys) if keys.count(key) > 1] == []
