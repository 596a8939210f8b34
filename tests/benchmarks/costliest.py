"""The costliest legal requests that a search found, by CPU time with cold caches."""

import base64
import functools
import gc
import io
import time

import numpy as np
from PIL import Image

from bandviz import arrays
from bandviz.catalogs.base import MAX_ENTRIES
from bandviz.model.columns import Labels
from bandviz.model.observations import Observations
from bandviz.plotting.sheet import size_of
from bandviz.probes.peaks import most_terms
from bandviz.reading.options import UPLOAD_LIMITS
from bandviz.web.app import create_app
from bandviz.web.timetable import TIMETABLE
from bandviz.web.uploads import hand_over
from tests.support.benchmark import Row

BUDGET_SECONDS = 2
SHOWN = 10
WINDOWS = "0% to 33%, 20% to 53%, 50% to 83%, 66% to 100%"


def columns(n):
    """Random x, and a curve with detail at every scale."""
    rng = np.random.default_rng(0)
    x = np.sort(rng.random(n))
    return x, np.sin(9 * x) + np.cumsum(rng.normal(size=n)) / np.sqrt(n) + rng.normal(0, 0.1, n)


def upload(n):
    """As a browser sends it to a worker that has not seen it."""
    return hand_over(Observations.of(*columns(n))) | {"key": f"{time.time_ns():032}"}


def cpu_seconds(client, name, scene, **fields):
    """The request's cost, and its reply."""
    for found in gc.get_objects():
        if type(found) is functools._lru_cache_wrapper and "bandviz" in found.__module__:
            found.cache_clear()
    arrays._cache.clear()
    # A worker that is booked ahead would cut its steps short, and draw no traces.
    TIMETABLE._booked_until = 0.0
    began = time.process_time()
    response = client.post(f"/api/{name}", json={"scene": scene, **fields})
    return time.process_time() - began, response.json


def as_csv(n):
    return "x,y\n" + "".join(map("{!r},{!r}\n".format, *(c.tolist() for c in columns(n))))


def dated_file(n):
    times = (np.datetime64("2000-01-01T00:00:00") + 977 * np.arange(n)).tolist()
    rows = (f'"{time:%d %b %Y %H:%M:%S}";"{k % 977},5 %"\n' for k, time in enumerate(times))
    return base64.b64encode(f"t;y\n{''.join(rows)}".encode()).decode()


def frames():
    """As many as an animation may have, each with its own cloud of dots."""
    size, rng, files = size_of("slide"), np.random.default_rng(0), []
    for _ in range(MAX_ENTRIES):
        shades = rng.integers(256, size=(size.height, size.width, 3), dtype=np.uint8)
        shades[rng.random(shades.shape[:2]) > 0.05] = 255
        Image.fromarray(shades).save(file := io.BytesIO(), "PNG")
        files.append(base64.b64encode(file.getvalue()).decode())
    return files


def svg():
    dot = '<path d="M2,0A2,2 0 1,1 0,-2Z" transform="translate({:.2f},{:.2f})" opacity="0.5"/>'
    dots = "".join(map(dot.format, *np.random.default_rng(0).uniform(0, 500, (2, 60_000))))
    text = f'<svg xmlns="http://www.w3.org/2000/svg" width="500" height="500">{dots}</svg>'
    return base64.b64encode(text.encode()).decode()


def deck(*scenes, **data):
    return {"format": 1, "scenes": [{"title": "A"} | scene for scene in scenes], "data": data}


def requests():
    """A description, the endpoint, the scene, and the request's other fields."""
    rows, count = UPLOAD_LIMITS.rows, {"progress": {"total": 10**6}}
    draws = {"set": "posterior", "c": "risk", "draws": 20}
    yield f"20 draws on {rows:,} rows", "explore", draws, {"source": upload(rows)}
    extremes = {"set": "extremes", "extremes": 50}
    yield "50 extremes on 200,000 rows", "coverage", extremes, {"source": upload(200_000), **count}

    probes = {"set": "pivot-ball", "windows": WINDOWS, "terms": most_terms(rows), "degree": 20}
    fields = {"source": upload(rows), **count}
    yield (
        f"peaks and models on {rows:,} rows",
        "probe-coverage",
        probes | {"tool": "models"},
        fields,
    )
    peaks = {"set": "chi2-ball", "tool": "peaks", "windows": WINDOWS, "truth": "f0"}
    yield "four peaks, J = 128", "probes", peaks | {"n": 15_000, "terms": 128}, {}
    summaries = [{"value": 1e4, "size": 1, "status": "stands"}]
    curvature = {"catalog": "peak-curvature", "entries": "1e4"}
    fields = {"source": upload(rows), "summaries": summaries}
    yield f"a peak on {rows:,} rows", "catalog-coverage", curvature, fields

    panel = draws | {"panel": "error"}
    yield "bias on 100,000 rows", "panel-step", panel, {"source": upload(100_000)}
    sizes = ",".join(str(100_000 - k) for k in range(16))
    sweep = {"study": "sweep", "set": "cosine", "sweep_values": sizes}
    yield "16 sizes near 100,000", "save", sweep, {"subject": "compare", "kind": "csv"}
    ell = np.linspace(2, 700, 10_000)
    power = 3000 + 2000 * np.sin(ell / 40) + 300 * np.sin(ell)
    file = {"columns": [ell.tolist(), power.tolist(), [50] * len(ell)]}
    cmb = {"spectrum": "file", "question": "peaks", "peak_bound": "curvature"}
    yield "the curvature catalog on 10,000 rows", "cmb", cmb, {"file": file}

    yield f"{rows:,} dates in words", "read", {}, {"file": dated_file(rows), "reading": {}}
    csv = as_csv(rows)
    yield f"{rows:,} rows of data", "deck-write", {}, {"deck": deck({}, mine=csv)}
    yield "19,500 formulas", "deck", {}, {"deck": deck(*[{"text": "$a$ " * 500}] * 39)}
    step = {"page": "probes", "settings": peaks | {"n": 99_991, "terms": 50}}
    yield "four peaks, n = 99,991", "export-frame", {}, {"deck": deck(step)}

    yield "a Gaussian process, n = 3,000", "explore", {"set": "gp", "n": 3000}, {}
    matern = {"set": "gp", "kernel": "matern32", "n": 1000, "intervals": "simultaneous"}
    yield "a Matérn process, n = 1,000", "explore", matern, {}
    groups = Labels("group", np.arange(8000) % 8)
    source = hand_over(Observations.of(*columns(8000), labels=groups)) | {"key": f"{8:032}"}
    matern = {"set": "gp", "kernel": "matern52", "intervals": "simultaneous"}
    yield "a Matérn process on 8 groups of 1,000 rows", "explore", matern, {"source": source}
    for name in ("loess", "bootstrap"):
        wide = {"set": name, "n": 2000, "intervals": "simultaneous"}
        yield f"{name}, n = 2,000", "explore", wide, {}
    for prior in ("brownian", "spline"):
        local = {"set": "local", "prior": prior, "draws": 20}
        yield f"`local`, {prior}, on {rows:,} rows", "explore", local, {"source": upload(rows)}
    pinned = {"set": "local", "prior": "spline", "pin": "local,prior=spline,level=0.9"}
    yield "two smooth `local` bands, n = 100,000", "explore", pinned | {"n": 100_000}, {}
    series = {"set": "posterior", "prior": "series"}
    for key in ("prior_order", "c"):
        label = f"the series prior on 1,000 rows, hierarchical `{key}`"
        yield label, "explore", series | {key: "hierarchical"}, {"source": upload(1000)}
    errors = series | {"prior_order": "hierarchical", "panel": "error"}
    label = "bias under a hierarchical order"
    yield f"{label}, on 1,000 rows", "panel-step", errors, {"source": upload(1000)}
    yield f"{label}, n = 100,000", "panel-step", errors | {"n": 100_000}, {}
    mixture = {"set": "posterior", "c": "hierarchical", "n": 100_000}
    yield f"hierarchical `c` on {rows:,} rows", "explore", mixture, {"source": upload(rows)}
    uneven = series | {"design": "random", "n": 1000}
    for label, scene in [("hierarchical `c`, n = 100,000", mixture), ("series, n = 1,000", uneven)]:
        yield label, "cause", scene | {"correlation": 0.5}, {}
        yield label, "traces", scene | {"less_truth": True}, {"replicates": [1, 2, 3, 4]}
        yield label, "animation-step", scene, {"over": "sigma"}
        gif = {"subject": "animation", "over": "sigma", "kind": "gif", "size": "slide"}
        yield f"a slider's GIF, {label}", "save", scene, gif
    for name in ("lipschitz", "extremes"):
        claim = {"catalog": name, "claim": "not-constant"}
        yield (
            f"a claim put to `{name}` on {rows:,} rows",
            "catalog",
            claim,
            {"source": upload(rows)},
        )
    yield (
        "a claim put to `cosine`, n = 100,000",
        "catalog",
        claim | {"catalog": "cosine", "n": 100_000},
        {},
    )
    formula = {"truth": "formula", "formula": "+".join(["sign(sin(999*x))"] * 17), "n": 100_000}
    yield "a formula with hundreds of jumps", "explore", formula, {}
    yield "two assumptions", "catalog-pairs-step", {"n": 100_000}, {"progress": {"total": 1}}
    extremes = {"catalog": "extremes", "entries": ",".join(map(str, range(21, 51)))}
    gif = {"subject": "catalog", "kind": "gif", "size": "slide", "source": upload(200_000)}
    yield "30 entries of `extremes` on 200,000 rows", "save", extremes, gif
    yield "a GIF of 30 frames", "convert", {}, {"kind": "gif", "size": "slide", "images": frames()}
    yield "a PDF of 60,000 dots", "convert", {}, {"kind": "pdf", "size": "slide", "images": [svg()]}


def measure():
    client, costs = create_app().server.test_client(), []
    # A worker's first request also imports what all later ones share.
    cpu_seconds(client, "explore", {})
    for label, name, scene, fields in requests():
        seconds, reply = cpu_seconds(client, name, scene, **fields)
        # A refusal would be quick, and would measure nothing.
        assert "error" not in reply, (name, reply["error"])
        assert "problem" not in reply.get("data", ()), (name, reply["data"]["problem"])
        costs.append((seconds, f"Costliest requests: `{name}`, {label}"))
    for seconds, label in sorted(costs, reverse=True)[:SHOWN]:
        yield Row(
            label, f"{seconds:.2f} s of CPU", f"≤ {BUDGET_SECONDS} s", seconds <= BUDGET_SECONDS
        )
