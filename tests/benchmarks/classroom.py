"""Fifty students for a minute against two workers on loopback, one of which is killed half way.

Each student behaves as the page does: the counter asks for batch after batch, waits when the worker
is busy, and starts again when the slider moves, which it does once a second.
"""

import gzip
import http.client
import json
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import numpy as np
import psutil

from tests.support.benchmark import Row
from tests.support.live import ROOT, serving

STUDENTS, SECONDS = 50, 60
HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "gzip"}


@dataclass
class Count:
    scene: dict
    reps: int = 0
    hits: int = 0


@dataclass
class Student:
    port: int
    seed: int
    counts: list = field(default_factory=list)
    slider_seconds: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    # When a connection broke, and the request was sent again.
    broken: list = field(default_factory=list)
    quiet: threading.Event = field(default_factory=threading.Event)

    def post(self, connection, name, body, wanted):
        for tries in range(100):
            if not wanted():
                break
            try:
                connection.request("POST", f"/api/{name}", json.dumps(body), HEADERS)
                response = connection.getresponse()
                text = response.read()
                packed = response.getheader("Content-Encoding")
                reply = json.loads(gzip.decompress(text) if packed else text)
                if response.status != 200 or "error" in reply:
                    self.errors.append(reply)
                    break
                if not reply.get("busy"):
                    return reply
            except (OSError, http.client.HTTPException):
                self.broken.append(time.monotonic())
                connection.close()
            time.sleep(min(0.06 * 2**tries, 1) * (0.5 + random.random()))
        return None

    def slide(self, until):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        rng = random.Random(self.seed)
        time.sleep(rng.random())
        while (began := time.monotonic()) < until:
            scene = {"alpha": rng.randint(30, 90) / 100, "seed": self.seed}
            self.quiet.clear()
            self.counts.append(Count(scene))
            if not self.post(connection, "explore", {"scene": scene}, lambda: True):
                self.errors.append("no picture")
            self.slider_seconds.append(time.monotonic() - began)
            time.sleep(max(0, began + 0.12 - time.monotonic()))
            self.quiet.set()
            time.sleep(max(0, began + 1 - time.monotonic()))

    def run_counter(self, until):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        while self.quiet.wait(30) and time.monotonic() < until:
            count = self.counts[-1]
            body = {"scene": count.scene, "progress": {"done": count.reps, "total": 40_000}}

            def wanted(count=count):
                return count is self.counts[-1] and time.monotonic() < until

            if reply := self.post(connection, "coverage", body, wanted):
                count.reps += len(reply["data"]["outcomes"])
                count.hits += reply["data"]["outcomes"].count("1")


# One process runs the command for every count.
RECOUNT = """
import json, sys
from bandviz.cli.main import main
for flags in json.load(sys.stdin):
    main(["coverage", "--json", *flags])
"""


def wrong_counts(counts):
    flags = [[f"--{k}={v}" for k, v in (c.scene | {"reps": c.reps}).items()] for c in counts]
    command = [sys.executable, "-c", RECOUNT]
    done = subprocess.run(
        command, input=json.dumps(flags), cwd=ROOT, capture_output=True, text=True, check=True
    )
    return sum(
        json.loads(line)["hits"] != c.hits
        for line, c in zip(done.stdout.splitlines(), counts, strict=True)
    )


def measure():
    with serving(workers=2) as server, ThreadPoolExecutor(2 * STUDENTS) as pool:
        students = [Student(urlsplit(server.url).port, seed) for seed in range(STUDENTS)]
        until = time.monotonic() + SECONDS
        tasks = [pool.submit(act, until) for s in students for act in (s.slide, s.run_counter)]
        time.sleep(SECONDS / 4)
        victim, survivor = psutil.Process(server.process.pid).children()
        early = survivor.memory_info().rss / 1e6
        time.sleep(SECONDS / 4)
        killed = time.monotonic()
        victim.kill()
        for task in tasks:
            task.result()
        late = survivor.memory_info().rss / 1e6

    replies = 1000 * np.concatenate([s.slider_seconds for s in students])
    middle, slow = np.percentile(replies, [50, 95])
    result = f"{slow:.0f} ms (median {middle:.0f} ms, {len(replies):,} moves)"
    yield Row("Class of 50: slider reply, 95th percentile", result, "< 300 ms", slow < 300)
    broken = [moment for s in students for moment in s.broken]
    errors = sum(len(s.errors) for s in students) + sum(not 0 <= t - killed < 3 for t in broken)
    result = f"{errors}; {len(broken)} requests sent again over a broken connection"
    yield Row("Class of 50: errors, with a worker killed", result, "0", errors == 0)
    counts = [count for s in students for count in s.counts if count.reps]
    wrong, served = wrong_counts(counts), len({count.scene["seed"] for count in counts})
    replicates = sum(count.reps for count in counts)
    result = f"{wrong} of {len(counts):,} ({replicates:,} replicates, {served} students)"
    yield Row("Class of 50: counts that differ from `bandviz coverage`", result, "0", wrong == 0)
    result = f"{early:.0f} MB at 15 s, {late:.0f} MB at 60 s"
    yield Row("Class of 50: memory of the surviving worker", result, "flat", late < 1.15 * early)
