import json
import re
from pathlib import Path

import numpy as np
import pytest

import bandviz
from bandviz.catalogs import plan_catalog
from bandviz.cli.commands.site import chosen_parts
from bandviz.decks.files import lessons, site_pages
from bandviz.decks.model import Step
from bandviz.errors import InputError
from bandviz.plotting.look import Look
from bandviz.web.export.frames import SiteFrames
from bandviz.web.export.packing import coordinates_of, recolourings, unpacked

FIXTURE = Path(__file__).parent / "format-1" / "deck.yaml"
DECK = """
format: 1
title: <b>Week</b> one
scenes:
- {title: A, settings: {set: bonferroni, n: 20}, notes: Say hello, slider: n, values: [30]}
"""
FAILING = DECK + "- {title: B, settings: {set: wavelet-ball, n: 100}}"


def frame_of(index=0, reps=200, **step):
    return unpacked(SiteFrames(Step(title="A", **step), None, reps).frame(index))


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.fixture
def build(cli, tmp_path):
    def run(*flags, text=DECK, name="week 1", output=tmp_path / "site"):
        (deck := tmp_path / f"{name}.yaml").write_text(text)
        return cli("site", deck, "--only", "--reps", 20, "-o", output, *flags)

    return run


def test_a_frame_has_the_whole_count_and_its_first_miss(monkeypatch):
    # However slow the machine, no clock cuts the count short.
    monkeypatch.setattr("bandviz.web.counter.TIMETABLE.slice_seconds", lambda first: 0)
    settings = {"set": "bonferroni", "n": 20, "level": 0.99}
    frame = frame_of(settings=settings, reps=400)
    hits = bandviz.count_coverage(reps=400, **settings).outcomes[:, 0] > 0
    assert [digit == "1" for digit in frame["outcomes"]] == hits.tolist()
    first_miss = int(np.argmin(hits))
    assert first_miss > 2
    assert [sample["replicate"] for sample in frame["samples"]] == [0, 1, 2, first_miss]
    assert frame["miss"] == first_miss
    picture = frame["samples"][-1]["shown"]
    assert "missed" in picture["facts"]
    traces = (frame["traces"][index] for index in picture["figures"][0]["data"])
    y = coordinates_of(next(trace["y"] for trace in traces if trace["name"] == "data"))
    np.testing.assert_allclose(y, bandviz.simulate(replicate=first_miss, **settings).sample.y, 1e-5)


def test_a_catalogs_entry_has_the_count_of_its_band():
    step = Step(title="A", page="catalog", settings={"entries": "4, 0.85", "n": 500})
    frames = SiteFrames(step, None, 200)
    settings = {"set": "lipschitz", "truth": "wave", "sigma": 0.1, "n": 500}
    for index, slope in enumerate(plan_catalog(frames.base).values):
        counted = bandviz.count_coverage(reps=200, lipschitz=slope, **settings)
        assert unpacked(frames.frame(index))["outcomes"].count("1") == counted.hits
    assert counted.hits < 200


def test_three_sliders_move_over_a_thousand_combinations_and_no_more():
    tens = {"seed": list(range(10)), "sigma": list(range(1, 11))}
    step = {"slider": "n", "values": list(range(100, 1100, 100)), "also": tens}
    assert len(SiteFrames(Step(title="A", **step), None).changes) == 1000
    with pytest.raises(InputError, match="14,000 combinations"):
        SiteFrames(Step(title="A", page="catalog", **step, settings={"sigma": 1}), None).frame(0)


def test_a_scenes_controls_move_too_up_to_three_sliders():
    step = Step(title="A", controls=["reveal", "sigma", "n", "level", "alpha"], slider="n")
    assert list(SiteFrames(step, None).tracks) == ["n", "sigma", "level"]


@pytest.mark.parametrize("page", ["explore", "probes", "catalog", "cmb"])
def test_recolouring_a_frame_gives_the_light_themes_own_picture(page, monkeypatch):
    monkeypatch.setattr(SiteFrames, "_sample_count", lambda *_: 1)
    dark, swaps = json.dumps(frame_of(page=page, reps=1)), recolourings()["light"]
    monkeypatch.setattr(SiteFrames, "look", Look("light"))
    recoloured = re.sub("|".join(map(re.escape, swaps)), lambda found: swaps[found[0]], dark)
    assert recoloured != dark
    assert json.loads(recoloured) == frame_of(page=page, reps=1)


def test_the_course_is_the_pages_and_lessons_and_a_file_may_replace_one(tmp_path):
    for name in ("credible", "mine"):
        (tmp_path / f"{name}.yaml").write_text(DECK)
    files = [str(tmp_path / "credible.yaml"), str(tmp_path / "mine.yaml")]
    parts = {part.name: part for part in chosen_parts(files, only=False)}
    assert {*site_pages(), *lessons(), "mine"} <= set(parts)
    assert (parts["credible"].deck.title, parts["credible"].kind) == ("<b>Week</b> one", "lesson")
    assert [part.name for part in chosen_parts(["balls", files[1]], False)] == ["balls", "mine"]


def test_the_size_is_told_first_and_notes_go_in_only_when_asked_for(build, tmp_path):
    status, out, err = build()
    estimate, size = map(float, re.findall(r"([\d.]+) MB", out))
    assert (status, estimate) == (0, pytest.approx(size, abs=0.11))
    assert "Estimating" in err
    assert "&lt;b&gt;Week" in (tmp_path / "site/index.html").read_text()
    assert not any(b"Say hello" in (text or b"") for text in contents(tmp_path / "site").values())
    build("--with-notes")
    assert "Say hello" in (tmp_path / "site/week 1/index.html").read_text()


def test_own_data_go_in_only_when_asked_for(build, tmp_path):
    status, _, err = build(text=FIXTURE.read_text())
    assert (status, (tmp_path / "site").exists()) == (2, False)
    assert "holds your data (trial)" in err
    assert build("--with-data", text=FIXTURE.read_text())[0] == 0
    assert (tmp_path / "site/week 1/frames/3-1.js").exists()


def test_two_jobs_write_the_same_site(build, tmp_path):
    build()
    assert build("--jobs", 2, output=tmp_path / "other")[0] == 0
    assert contents(tmp_path / "other") == contents(tmp_path / "site")


def test_a_build_replaces_only_its_own_files(build, tmp_path):
    site, theirs = tmp_path / "site", ["CNAME", ".git/HEAD", "week 1/notes.txt", "slides/a.html"]
    build()
    for name in theirs:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text("mine")
    assert build(name="week 2")[0] == 0
    assert all((site / name).read_text() == "mine" for name in theirs)
    assert [path.name for path in (site / "week 1").iterdir()] == ["notes.txt"]
    before = contents(site)
    assert "slides is in the way" in build(name="slides")[2]
    assert contents(site) == before


def test_a_folder_of_other_files_is_refused(build, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    status, _, err = build(output=tmp_path)
    assert (status, "did not write" in err) == (2, True)
    assert sorted(contents(tmp_path)) == ["index.html", "week 1.yaml"]


@pytest.mark.parametrize("fault", ["scene", "interrupt", "rename"])
def test_a_failed_build_leaves_the_old_site_whole(build, tmp_path, monkeypatch, fault):
    build()
    before, rename = contents(tmp_path / "site"), Path.rename

    def interrupt(*_):
        raise KeyboardInterrupt

    def rename_until_full(source, target):
        if source.parts[-3:] == ("new", "week 2", "index.html"):
            raise OSError("No space left")
        return rename(source, target)

    if fault == "interrupt":
        monkeypatch.setattr("bandviz.web.export.site.Site.write_pages", interrupt)
    if fault == "rename":
        monkeypatch.setattr(Path, "rename", rename_until_full)
    status = build(name="week 2", text=FAILING if fault == "scene" else DECK)[0]
    assert status == (130 if fault == "interrupt" else 2)
    assert contents(tmp_path / "site") == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--only"], "--only needs a deck"),
        (["nothing"], "neither a file nor a lesson"),
        (["--reps", 0], "reps must be"),
        (["--jobs", 0], "jobs must be"),
    ],
)
def test_site_refuses_before_any_work(cli, tmp_path, flags, cause):
    status, _, err = cli("site", "-o", tmp_path / "site", *flags)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert cause in err
