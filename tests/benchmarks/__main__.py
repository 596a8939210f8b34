"""Run every benchmark, or those named, and print one table: python -m tests.benchmarks [NAME…]"""

import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from tests.support.benchmark import Row


def main(names):
    known = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]
    known.remove("__main__")
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(known)}.")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| measure | result | target | met |\n| --- | --- | --- | --- |", flush=True)
    for name in names or known:
        module = importlib.import_module(f"tests.benchmarks.{name}")
        with threadpool_limits(1):
            rows: list[Row] = list(module.measure())
        for row in rows:
            met = {True: "yes", False: "**no**", None: ""}[
                None if row.met is None else bool(row.met)
            ]
            print(f"| {row.measure} | {row.result} | {row.target} | {met} |", flush=True)


os.environ["BANDVIZ_WMAP_URL"] = "off"
main(sys.argv[1:])
