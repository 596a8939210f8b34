"""A hall of 300 against two workers on loopback, one of which is killed in each run.

Each student behaves as the page does: the counter asks for batch after batch, waits as long as it
is told, and starts again when the slider moves. The students run on the same cores as the server.
"""

import asyncio
import gzip
import random
import time
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import numpy as np
import orjson
import psutil

import bandviz
from tests.support.benchmark import Row
from tests.support.live import serving

STUDENTS, SECONDS, KILLED_AT = 300, 30, 3
# After a sign of a crowd, a page asks for no traces in this many seconds.
AFTER_CROWD = 5
LESSON = {"set": "pointwise", "truth": "prior", "c": 1, "n": 200}
COSTLY = {"set": "local", "prior": "spline", "n": 100_000, "pin": "local,prior=spline,level=0.9"}


@dataclass
class Count:
    scene: dict
    began: float
    reps: int = 0
    hits: int = 0
    # Seconds until it had one replicate, and a thousand.
    first: float = np.inf
    thousand: float = np.inf


@dataclass
class Hall:
    port: int
    counts: list = field(default_factory=list)
    slider_seconds: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    costly_steps: int = 0
    # How many traces each request for some was given.
    traces: list = field(default_factory=list)
    # When each connection was opened that later broke, so that its request was sent again.
    broken: list = field(default_factory=list)


class Connection:
    def __init__(self, hall):
        self.hall, self.streams, self.traces_due = hall, None, 0

    async def post(self, name, body):
        content = orjson.dumps(body)
        head = (
            f"POST /api/{name} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Accept-Encoding: gzip\r\nContent-Length: {len(content)}\r\n\r\n"
        )
        for tries in range(20):
            try:
                if not self.streams:
                    self.opened = time.monotonic()
                    self.streams = await asyncio.open_connection("127.0.0.1", self.hall.port)
                reader, writer = self.streams
                writer.write(head.encode() + content)
                headers = (await reader.readuntil(b"\r\n\r\n")).lower()
                text = await reader.readexactly(
                    int(headers.split(b"content-length:")[1].split()[0])
                )
            except (OSError, asyncio.IncompleteReadError):
                self.hall.broken.append(self.opened)
                self.streams = None
                await asyncio.sleep(min(0.06 * 2**tries, 1) * (0.5 + random.random()))
                continue
            if b"connection: close" in headers:
                writer.close()
                self.streams = None
            reply = orjson.loads(gzip.decompress(text) if b"encoding: gzip" in headers else text)
            if "error" in reply:
                self.hall.errors.append(reply)
            return reply
        raise ConnectionError("The server stayed away.")


async def count_until(connection, count, until):
    while time.monotonic() < until and count.reps < 40_000:
        body = {"scene": count.scene, "progress": {"done": count.reps, "total": 40_000}}
        reply = await connection.post("coverage", body)
        if (now := time.monotonic()) > until:
            return
        count.reps += len(reply["data"]["outcomes"])
        count.hits += reply["data"]["outcomes"].count("1")
        count.first = min(count.first, now - count.began)
        if count.reps >= 1000:
            count.thousand = min(count.thousand, now - count.began)
        if reply["data"].get("crowded"):
            connection.traces_due = now + AFTER_CROWD
        if now > connection.traces_due:
            await ask_for_traces(connection, count)
        await asyncio.sleep(min(reply["wait"], until - now))


async def ask_for_traces(connection, count):
    newest = list(range(count.reps)[::-1][:4])
    # A truth that is redrawn has traces only in this view.
    scene, began = count.scene | {"less_truth": True}, time.monotonic()
    reply = await connection.post("traces", {"scene": scene, "replicates": newest})
    connection.hall.traces.append(len(reply["data"]["traces"]))
    rest = max(0.12, 4 * (time.monotonic() - began), reply["wait"])
    connection.traces_due = time.monotonic() + (rest if reply["data"]["traces"] else AFTER_CROWD)


async def student(hall, number, load):
    """`load` is "lesson", "counters" or "sliders"."""
    rng, views, batches = random.Random(number), Connection(hall), Connection(hall)
    pause = 3 if load == "sliders" else SECONDS
    await asyncio.sleep(rng.random() * pause * (load == "sliders"))
    start, counting = time.monotonic(), None
    for move in range(SECONDS // pause):
        await asyncio.sleep(start + move * pause - time.monotonic())
        began = time.monotonic()
        scene = LESSON if load == "lesson" else {"alpha": rng.randint(30, 90) / 100, "seed": number}
        hall.counts.append(count := Count(scene, began))
        if load != "counters":
            await views.post("explore", {"scene": scene})
            hall.slider_seconds.append(time.monotonic() - began)
        await asyncio.sleep(began + 0.12 - time.monotonic())
        if counting:
            await counting
        counting = asyncio.create_task(count_until(batches, count, start + (move + 1) * pause))
    await counting


async def run_hall(server, load):
    hall = Hall(urlsplit(server.url).port)
    students = asyncio.gather(*(student(hall, number, load) for number in range(STUDENTS)))
    await asyncio.sleep(KILLED_AT)
    victim, survivor = psutil.Process(server.process.pid).children()
    victim.kill()
    await asyncio.sleep(0.1)
    dead = time.monotonic()
    await asyncio.sleep(SECONDS / 3)
    early = survivor.memory_info().rss / 1e6
    await students
    hall.errors += [opened for opened in hall.broken if opened > dead]
    return hall, early, survivor.memory_info().rss / 1e6


async def costly_visitor(hall, number, until):
    """Each step of the slider asks for two local bands on a new sample of the largest size."""
    connection, scene = Connection(hall), COSTLY | {"seed": number}
    while time.monotonic() < until:
        if (await connection.post("explore", {"scene": scene})).get("busy"):
            await asyncio.sleep(0.5 + random.random())
        else:
            hall.costly_steps += 1
            scene["replicate"] = hall.costly_steps


async def beside_costly_visitors(server):
    """Twenty students move sliders. Also gives the largest memory of a worker, in MB."""
    hall, until, peak = Hall(urlsplit(server.url).port), time.monotonic() + SECONDS, 0
    everyone = asyncio.gather(
        *(costly_visitor(hall, number, until) for number in range(8)),
        *(student(hall, number, "sliders") for number in range(20)),
    )
    while not everyone.done():
        workers = psutil.Process(server.process.pid).children()
        peak = max([peak, *(worker.memory_info().rss / 1e6 for worker in workers)])
        await asyncio.sleep(0.2)
    await everyone
    return hall, peak


def wrong_counts(counts):
    """Each scene is counted again by the library, as far as any student took it."""
    scenes = {}
    for count in counts:
        scenes.setdefault(tuple(count.scene.items()), []).append(count)
    wrong = 0
    for scene, same in scenes.items():
        again = bandviz.count_coverage(reps=max(c.reps for c in same), **dict(scene))
        hits = np.cumsum(again.columns()["covered"])
        wrong += sum(hits[c.reps - 1] != c.hits for c in same)
    return wrong


def targets(load, hall):
    reps = np.array([count.reps for count in hall.counts])
    if load == "lesson":
        last = max(count.thousand for count in hall.counts)
        yield "the last to show 1,000 replicates", f"{last:.1f} s", "≤ 5 s", last <= 5
    elif load == "counters":
        last, share = max(count.first for count in hall.counts), reps.max() / np.median(reps)
        yield "the last to have a count", f"{last:.1f} s", "≤ 5 s", last <= 5
        yield "the largest share, against the median", f"{share:.1f}×", "≤ 3×", share <= 3
    else:
        middle, slow = 1000 * np.percentile(hall.slider_seconds, [50, 95])
        result = f"{slow:.0f} ms (median {middle:.0f} ms)"
        yield "slider reply, 95th percentile", result, "≤ 300 ms", slow <= 300
        counted = np.mean(reps > 0)
        yield "scenes with a count", f"{counted:.1%} of {len(reps):,}", "≥ 90%", counted >= 0.9


def measure():
    names = {"lesson": "one lesson step", "counters": "300 counters", "sliders": "300 sliders"}
    for load, name in names.items():
        with serving(workers=2) as server:
            hall, early, late = asyncio.run(run_hall(server, load))
        for what, *rest in targets(load, hall):
            yield Row(f"Hall, {name}: {what}", *rest)
        wrong = wrong_counts([count for count in hall.counts if count.reps])
        result = f"{len(hall.errors)}; {wrong}; {early:.0f} to {late:.0f} MB"
        sound = not hall.errors and not wrong and late < 1.15 * early
        yield Row(f"Hall, {name}: errors; wrong counts; memory", result, "0; 0; flat", sound)
    yield from costly_visitors()


def costly_visitors():
    with serving(workers=2) as server:
        hall, peak = asyncio.run(beside_costly_visitors(server))
    slow = np.percentile(hall.slider_seconds, 95)
    result = (
        f"{1000 * slow:.0f} ms; {hall.costly_steps} costly steps; at most {peak:.0f} MB a worker"
    )
    name = "Beside eight costly visitors: the others' slider reply, 95th percentile"
    yield Row(name, result, "≤ 1 s", slow <= 1 and not hall.errors)
