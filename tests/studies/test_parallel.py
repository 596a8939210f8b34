"""Counts on several processes equal the serial ones exactly, and Ctrl-C keeps the count so far."""

import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from distributed import Client

import bandviz

PLUGIN = """
import pathlib, time
import bandviz

print("loaded")

@bandviz.register
def jitter(x, y, level, rng, pause: float = 0.0):
    print("fitting")
    if pause:
        with pathlib.Path(__file__).with_name("fits").open("a") as fits:
            fits.write(".")
        time.sleep(pause)
    width = 3 + rng.random()
    return y - width, y + width
"""


def command(tmp_path, line):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    return [sys.executable, "-m", "bandviz", *line.split(), "--plugin", tmp_path / "plugin.py"]


def test_jobs_change_no_digit_with_a_plug_in_and_a_formula(tmp_path):
    line = "compare --sets sniekers,local,pivot-ball,jitter --formula sin(7*x) --reps 150"
    runs = [command(tmp_path, f"{line} --json --jobs {jobs}") for jobs in (1, 2)]
    serial, parallel = (subprocess.run(run, capture_output=True, check=True).stdout for run in runs)
    # The plug-in's prints are no part of the JSON.
    assert "jitter" in str(json.loads(serial))
    assert parallel == serial


def test_a_dask_cluster_gives_the_serial_result():
    def ridge(x):
        return 3 * np.exp(-(((x - 0.5) / 0.05) ** 2))

    def margin(x, y, level):
        return y - 3.2, y + 3.2

    scene = bandviz.Scene(truth="f1", set="posterior", sweep_values="100,2000", reps=70)
    local = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(**local) as client:
        executor = client.get_executor()
        assert (
            bandviz.Sweep(scene).run(executor=executor).rows() == bandviz.Sweep(scene).run().rows()
        )
        spread = bandviz.count_coverage(ridge, 12, set=margin, executor=executor)
    assert spread.csv() == bandviz.count_coverage(ridge, 12, set=margin).csv()


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group, as a terminal does")
def test_ctrl_c_gives_the_count_so_far(tmp_path):
    line = "coverage --set jitter --pause 0.05 --reps 500 --jobs 2"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command(tmp_path, line), start_new_session=True, preexec_fn=_heed_ctrl_c, **pipes
    ) as running:
        fits = tmp_path / "fits"
        while running.poll() is None and not (fits.exists() and len(fits.read_text()) > 12):
            time.sleep(0.05)
        os.killpg(running.pid, signal.SIGINT)
        out, err = running.communicate(timeout=60)
    done = int(err.split("Interrupted after ")[1].split()[0])
    assert (running.returncode, "Traceback" in err) == (130, False)
    assert 0 < done < 500
    assert f" of {done} replicates" in out


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize(("sent", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_hanging_workers_end_with_the_command(tmp_path, sent, status):
    line = command(tmp_path, "coverage --set jitter --pause 100 --jobs 2")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, preexec_fn=_heed_ctrl_c, **pipes) as running:
        fits = tmp_path / "fits"
        while running.poll() is None and not (fits.exists() and len(fits.read_text()) == 2):
            time.sleep(0.05)
        running.send_signal(getattr(signal, sent))
        # The workers hold the pipes open for as long as they live.
        _, err = running.communicate(timeout=30)
    assert (running.returncode, "Traceback" in err) == (status, False)


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_an_interrupted_study_keeps_its_count_and_can_go_on():
    def interrupt(_):
        raise KeyboardInterrupt

    scene = bandviz.Scene(sets="sniekers", reps=200)
    with pytest.warns(UserWarning, match="Interrupted after 65 of 200"):
        study = bandviz.SetComparison(scene).run(interrupt)
    assert study.table().reps.tolist() == [65]
    assert study.run().rows() == bandviz.SetComparison(scene).run().rows()
