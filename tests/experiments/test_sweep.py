import csv
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from experiments import records

SHORT = "--tasks micro4 micro5.3 --patience 700 --skip-stuck"

LEARNERS = """
    import os, pathlib, signal, time

    class Fragile:
        "Each seed fails in a way of its own, until the file `mended` exists."
        def __init__(self, seed):
            self.fault = None if os.path.exists("mended") else seed
            self.steps = 0
            if self.fault == 1:
                raise KeyError("at birth")
        def step(self, byte, reward):
            self.steps += 1
            if self.steps == 20:
                if self.fault == 2: 1 / 0
                if self.fault == 3: os.kill(os.getpid(), signal.SIGKILL)
                if self.fault == 4: return "x"
                if self.fault == 5: raise SystemExit(0)
                if self.fault == 6: os.kill(os.getppid(), signal.SIGKILL); time.sleep(60)
            return byte

    class Global:
        count, log = 0, open("log", "a")
        def __init__(self, shift=0, loud=False, patience=1):
            self.shift = shift + loud + patience
        def step(self, byte, reward):
            Global.count += Global.log.write(".")
            return (Global.count + self.shift) % 256

    class Slow:
        def __init__(self, seed):
            self.seed, self.steps = seed, 0
        def step(self, byte, reward):
            self.steps += 1
            if self.steps > 10 and not os.path.exists("hurry"):
                pathlib.Path(f"began-{self.seed}").touch()
                time.sleep(0.02)
            return 32
"""


@pytest.fixture
def mine(write_module):
    write_module("mine", LEARNERS)


def hash_of(folder):
    return records.read(folder).result["transcript_sha256"]


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("result.json")}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_each_run_equals_the_single_run_with_its_seed(call, here):
    outcome = call(f"sweep --agents random expert --seeds 3 7..8 --workers 2 --out s --scramble {SHORT}")
    assert outcome.code == 0
    assert len(stamps(here / "s")) == 6
    for agent in ("random", "expert"):
        for seed in (3, 7, 8):
            call(f"curriculum --agent {agent} --seed {seed} --out {agent}{seed} --scramble {SHORT}")
            assert records.read(f"s/{agent}/seed-{seed}").result == records.read(f"{agent}{seed}").result
    rows = list(csv.DictReader((here / "s/sweep.csv").read_text().splitlines()))
    assert [row["passed"] for row in rows if row["task"] == "micro4"] == ["0", "3"]
    assert len(json.loads((here / "s/sweep.json").read_text())["rows"]) == len(rows)


def test_a_sweep_in_a_gymnasium_environment_equals_the_single_runs(call):
    flags = "--env CartPole-v1 --max-steps 200"
    outcome = call(f"sweep --agents random --seeds 0 1 --workers 1 --out s --format json {flags}")
    call(f"control --agent random --seed 1 --out one {flags}")
    assert hash_of("s/random/seed-1") == hash_of("one") != hash_of("s/random/seed-0")
    assert [row["measure"] for row in json.loads(outcome.out)["rows"]] == ["returns"]


def test_lists_of_settings_multiply_and_no_run_inherits_another_ones_globals(call, here, mine):
    outcome = call(
        "sweep --agents mine:Global silent --shift 0 5 --loud --no-loud --agent.patience 2 "
        "--seeds 0 1 --max-steps 50 --workers 1 --out s"
    )
    runs = [records.read(path.parent) for path in stamps(here / "s")]
    own = [run for run in runs if run.settings.agent != "silent"]
    assert (outcome.code, len(runs), len(own)) == (0, 10, 8)
    assert sorted(run.steps().learner[0] for run in own) == [3, 3, 4, 4, 8, 8, 9, 9]
    assert (here / "log").read_text() == "." * 400  # Never closed, yet nothing is lost.
    assert "mine:Global shift=5 loud" in outcome.out


def test_a_setting_may_be_any_text_or_number(call, here, write_module):
    write_module(
        "odd", "class Odd:\n  def __init__(self, name='', rate=0.5): pass\n  def step(self, *_): return 1"
    )
    line = "sweep --agents odd:Odd --seeds 0 --max-steps 1 --workers 1 --out s --rate nan --name"
    names = ["../../a b", "-1e3"]
    assert call(line, *names).code == 0
    assert "2 finished, 0 to make" in call(line, *names).err
    assert {records.read(run).settings.agent_settings["name"] for run in here.glob("s/*/seed-0")} == set(
        names
    )


def test_flags_that_no_run_can_use_are_bad_input(call):
    outcome = call("sweep --agents silent --seeds 0 --explain")
    assert outcome.code == 2
    assert outcome.err.splitlines()[-1].startswith("error: --explain needs")


def test_a_failed_run_costs_no_other_and_repeating_finishes_only_what_is_missing(call, here, mine):
    line = "sweep --agents mine:Fragile --seeds 0..7 --tasks micro4 --workers 2 --out s --format json"
    outcome = call(line)
    assert outcome.code == 1
    assert "6 of 8 runs failed" in outcome.err
    for cause in ("at birth", 'mine.py", line', "ZeroDivisionError", "signal 9", "illegal", "exit"):
        assert cause in outcome.err
    row = json.loads(outcome.out)["rows"][0]
    assert (row["seeds"], row["passed"]) == (8, 2)
    assert json.loads(call("measures.__main__ s --format json").out)["rows"][0] == row

    before = stamps(here / "s")
    (here / "mended").touch()
    assert call(line).code == 0
    after = stamps(here / "s")
    assert sorted(path.parent.name for path in after if after[path] == before.get(path)) == [
        "seed-0",
        "seed-7",
    ]
    assert {records.read(path.parent).result["steps"] for path in after} == {50}
    assert not list(here.rglob("failure.json"))


def test_a_sweep_can_gain_seeds_and_steps_but_not_change_its_runs(call, here):
    call("sweep --agents random --seeds 0 --max-steps 100 --out s")
    assert call("sweep --agents random --seeds 0 1 --max-steps 300 --workers 1 --out s").code == 0
    call("curriculum --agent random --max-steps 300 --out one")
    assert hash_of("s/random/seed-0") == hash_of("one")
    before = stamps(here / "s")
    for change in ("--max-steps 200", "--max-steps 300 --scramble", "--patience 5", "--env CartPole-v1"):
        assert call(f"sweep --agents random --seeds 0..2 --out s {change}").refused("holds a run whose")
    assert call("sweep --agents random --out one").refused("single run")
    assert stamps(here / "s") == before


def test_a_lost_result_is_written_again_and_a_damaged_one_is_left_alone(call, here):
    line = "sweep --agents random --seeds 0 --max-steps 100 --out s"
    call(line)
    result = here / "s/random/seed-0/result.json"
    whole = result.read_text()
    result.write_text(whole[:50])
    assert call(line).refused("damaged")
    assert result.read_text() == whole[:50]
    result.unlink()
    assert call(line).code == 0
    assert result.read_text() == whole


@pytest.mark.parametrize(
    ("stop", "code"),
    [
        (lambda sweep: os.killpg(sweep.pid, signal.SIGINT), 130),  # as Ctrl-C does
        (subprocess.Popen.terminate, 143),
        (subprocess.Popen.kill, -9),
    ],
)
def test_a_stopped_sweep_saves_its_runs_and_leaves_no_process(stop, code, call, here, mine):
    line = "sweep --agents mine:Slow --seeds 0..2 --tasks micro1 --max-steps 20000 --workers 2 --out s"
    command = [sys.executable, "-m", *f"experiments.{line}".split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as sweep:
        try:
            wait_until(lambda: len(list(here.glob("began-*"))) == 2)
            family = psutil.Process(sweep.pid).children(recursive=True)
        finally:
            stop(sweep)
        assert sweep.wait() == code
        assert len(family) == 4
        if code > 0:
            assert not any(process.is_running() for process in family)
        assert "Traceback" not in sweep.stderr.read()  # It ends when the last process does.
    saved = [records.read(path.parent).result for path in stamps(here / "s")]
    assert [(result["stopped"], result["steps"] >= 10) for result in saved] == [("interrupted", True)] * 2
    (here / "hurry").touch()
    assert call(line).code == 0
    call("curriculum --agent silent --seed 1 --tasks micro1 --max-steps 20000 --out one")
    assert hash_of(next(here.glob("s/*/seed-1"))) == hash_of("one")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--agents contoller", "did you mean 'controller'"),
        ("--agents", "at least one"),
        ("--seeds 1 --seed 2", "once"),
        ("--seeds x", "whole numbers"),
        ("--seeds -1", "from 0 to"),
        ("--seeds 9..2", "backwards"),
        ("--seeds 0..4000000000", "at most 100,000"),
        ("--workers 0", "--workers"),
        ("--tasks micro99", "unknown task"),
        ("--agents controller --width 64 -3", "width"),
        ("--agents controller --width", "at least one"),
        ("--agents silent --width 64", "a setting of other agents"),
        ("--agents silent --batched", "--batched needs"),
        ("--env Nothing-v0 --agents random", "unknown environment"),
        ("--env CartPole-v1 --scramble", "without --env"),
        ("--lanes 3", "goes with --batched"),
        ("--agents gradual --reuse perhaps", "choose from true, false"),
        ("--agents silent --device tpu", "no tpu is available"),
        ("--resume s", "repeat its command"),
        ("--scheduler nowhere", "tcp://127.0.0.1:8786"),
    ],
)
def test_bad_flags_get_one_line_and_leave_nothing_behind(flags, cause, call, here):
    assert call(f"sweep {flags}").refused(cause)
    assert not list(here.iterdir())
