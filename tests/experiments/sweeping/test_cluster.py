"""A real Dask scheduler and two workers on loopback. Each has a current folder of its own."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from experiments import notebook, records
from experiments.sweeping import cluster as cluster_module

pytest.importorskip("distributed")

# Without these, Dask listens on every interface and looks up a route to the outside.
LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")

LEARNER = """
    import os, pathlib, time
    from rules import SHIFT

    class Counter:
        "Waits at its hundredth step, while the folder `gate` exists, and leaves its process's id there."
        def __init__(self, seed, gate=""):
            self.seed, self.gate, self.steps = seed, pathlib.Path(gate or "/no gate"), 0
        def step(self, byte, reward):
            self.steps += 1
            if self.steps == 100 and self.gate.exists():
                (self.gate / str(os.getpid())).touch()
                while self.gate.exists():
                    time.sleep(0.05)
            return (self.steps + SHIFT) % 256 if self.seed != 13 else 1 / 0
        def get_state(self):
            return {"steps": self.steps}
        def set_state(self, state):
            self.steps = state["steps"]
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def hash_of(folder):
    return records.read(folder).result["transcript_sha256"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    def start(*words):
        home = tmp_path_factory.mktemp("machine")
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *LOOPBACK],
            cwd=home,
            env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home), "MALLOC_TRIM_THRESHOLD_": "65536"},
            stderr=subprocess.DEVNULL,
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    with contextlib.ExitStack() as stack:
        file = tmp_path_factory.mktemp("address") / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with cluster_module.connect(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, workers=workers)


@pytest.fixture
def mine(write_module):
    write_module("rules", "SHIFT = 7")
    write_module("mine", LEARNER)


@pytest.fixture
def gated(cluster, here, mine):
    """A sweep in a process of its own, with a run at the gate."""
    gate = here / "gate"
    gate.mkdir()
    flags = f"--agents mine:Counter --seeds 0..3 --max-steps 300 --out s --scheduler {cluster.address}"
    command = [sys.executable, "-m", "experiments.sweep", *flags.split(), "--gate", str(gate)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as sweep:
        try:
            wait_until(lambda: any(gate.iterdir()) or sweep.poll() is not None)
            yield SimpleNamespace(sweep=sweep, gate=gate, run=int(next(gate.iterdir()).name))
        finally:
            sweep.kill()


def test_a_users_learner_a_saved_agent_and_unfinished_runs_travel_to_the_workers(cluster, call, here, mine):
    call("curriculum --agent mine:Counter --max-steps 30 --out saved")
    line = f"sweep --agent-from saved --seeds 1 13 --out s --scheduler {cluster.address}"
    call(f"{line} --max-steps 20")
    outcome = call(f"{line} --max-steps 50")
    assert outcome.code == 1
    assert "1 of 2 runs failed" in outcome.err
    assert "ZeroDivisionError" in outcome.err
    call("curriculum --agent-from saved --seed 1 --max-steps 50 --out one")
    assert records.read(next(here.glob("s/*/seed-1"))).result == records.read("one").result


def test_a_file_of_questions_and_a_class_from_a_notebook_travel_too(cluster, here):
    class Sure:
        def answer(self, question):
            return "3.14"

    (here / "facts.csv").write_text("question,answer\nPi?,3.14\n")
    rows = notebook.sweep(Sure, "facts.csv", seeds=0, scheduler=cluster.address)
    assert rows[0]["passed"] == 1
    assert len(list(notebook.runs(rows)[0].turns())) == 50


def test_runs_do_not_inherit_the_nannys_malloc_setting_and_ctrl_c_ends_them(gated):
    assert "MALLOC_TRIM_THRESHOLD_" not in psutil.Process(gated.run).environ()
    gated.sweep.send_signal(signal.SIGINT)
    assert gated.sweep.wait() == 130
    assert "Traceback" not in gated.sweep.stderr.read()
    wait_until(lambda: is_gone(gated.run))


def test_a_worker_killed_midway_costs_no_run(cluster, gated, call, here):
    ancestors = {process.pid for process in psutil.Process(gated.run).parents()}
    (victim,) = [worker for worker in cluster.workers if worker.pid in ancestors]
    victim.kill()
    victim.wait()
    gated.gate.rename("opened")
    assert gated.sweep.wait() == 0
    wait_until(lambda: is_gone(gated.run))
    for seed in range(4):
        call(f"curriculum --agent mine:Counter --seed {seed} --max-steps 300 --out {seed}")
        assert hash_of(next(here.glob(f"s/*/seed-{seed}"))) == hash_of(str(seed))


def test_an_address_without_a_scheduler_gets_one_line(call, here, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        outcome = call(f"sweep --agents silent --scheduler tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert outcome.refused("no Dask scheduler answers")
    assert not list(here.iterdir())
