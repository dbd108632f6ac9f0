"""What becomes of a run that is signalled, killed or out of disk space."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest

from experiments import launch, records
from experiments.cli import signals
from experiments.cli.errors import SaveError
from experiments.runs import recorder
from experiments.settings import ControlSettings, CurriculumSettings
from experiments.storage import checkpoint

ENDLESS = "--agent random --tasks micro1 --patience 1000000000"


def started(line, limit=":"):
    words = ["sh", "-c", f'{limit}; exec "$0" -m experiments.{line}', sys.executable]
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stdout.readline().startswith(("Starting", "Resuming")), process.communicate()
    return process


def assert_goes_on_unharmed(folder):
    launch.resume(folder, max_steps=checkpoint.read(folder)["steps"] + 300).finish()
    record = records.read(folder)
    whole = launch.run(record.settings, "whole")
    assert record.result == whole.result
    assert record.steps() == whole.steps()


@pytest.mark.parametrize(
    ("line", "number"),
    [
        (f"curriculum {ENDLESS}", signal.SIGINT),
        ("control --agent random --max-steps 1000000000", signal.SIGTERM),
    ],
)
def test_a_signal_saves_the_run_at_its_last_step(here, line, number):
    process = started(f"{line} --checkpoint-every 1000 --out run")
    while not checkpoint.read(here / "run")["steps"]:
        time.sleep(0.01)
    process.send_signal(number)
    out, err = process.communicate()
    result = records.read("run").result
    assert (process.returncode, err, result["stopped"]) == (128 + number, "", "interrupted")
    assert result["steps"] == checkpoint.read(here / "run")["steps"]
    assert "--resume run" in out
    assert_goes_on_unharmed(here / "run")


def test_a_run_killed_at_random_moments_loses_nothing_but_its_latest_steps(here):
    moments, steps = random.Random(0), 0
    for round_ in range(6):
        flags = "--resume run" if round_ else f"{ENDLESS} --checkpoint-every 101 --out run"
        with started(f"curriculum {flags}") as process:
            while checkpoint.read(here / "run")["steps"] <= steps:
                time.sleep(0.005)
            time.sleep(moments.uniform(0, 0.03))
            process.kill()
        steps = checkpoint.read(here / "run")["steps"]
        record = records.read("run")
        assert len(record.steps().teacher) == record.result["steps"] <= steps
        assert len(list(record.instances())) == sum(task["instances"] for task in record.result["tasks"])
    assert_goes_on_unharmed(here / "run")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs the device that is always full")
@pytest.mark.parametrize("name", ["checkpoint.bin", "result.json"])
@pytest.mark.parametrize("kind", [CurriculumSettings, ControlSettings])
def test_a_full_disk_leaves_whole_files(here, kind, name):
    launch.run(kind(agent="random", max_steps=100), "run")
    resumed = launch.resume("run", max_steps=200)
    (here / "run" / f".{name}.partial").symlink_to("/dev/full")
    with pytest.raises(SaveError, match=f"{name}: No space left"):
        resumed.finish()
    assert records.read("run").result["stopped"] == "error"
    assert_goes_on_unharmed(here / "run")


def test_a_log_that_cannot_grow_ends_the_run_with_one_line(here):
    process = started(f"curriculum {ENDLESS} --checkpoint-every 1000 --out run", "ulimit -f 64")
    out, err = process.communicate()
    assert (process.returncode, err) == (1, "error: cannot write run/transcript.bin.gz: File too large\n")
    assert f"To go on from step {checkpoint.read(here / 'run')['steps']:,}" in out
    assert_goes_on_unharmed(here / "run")


def test_a_reader_that_goes_away_stops_the_run_and_loses_nothing(here):
    with started(f"curriculum {ENDLESS} --watch --out run") as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert records.read("run").result["steps"] == checkpoint.read(here / "run")["steps"] > 0


def test_checkpoints_come_by_the_clock_and_change_nothing(here, monkeypatch):
    settings = CurriculumSettings(agent="random", max_steps=3000)
    whole = launch.run(settings, "whole")
    monkeypatch.setattr(recorder, "CHECKPOINT_SECONDS", 0)
    with launch.start(settings, "run") as stepped:
        stepped.advance(stepped.agent.step(*stepped.inputs))
        assert checkpoint.read(here / "run")["steps"] == 1
        assert records.read("run").result["stopped"] is None
        stepped.finish()
    assert records.read("run").result == whole.result


def test_a_second_signal_breaks_into_a_learner_that_hangs(here, monkeypatch):
    class Hangs:
        def step(self, byte, reward):
            while True:
                signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(signals, "REPEAT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        launch.run(CurriculumSettings(agent="hangs"), "run", Hangs())
    assert records.read("run").result["stopped"] == "interrupted"
