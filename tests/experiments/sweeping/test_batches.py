"""Seeds in lockstep. Most batches are made in this process, which then compiles each program once."""

import dataclasses
import signal

import pytest

from experiments import launch, records
from experiments.runs.loop import Run
from experiments.runs.resolution import resolve
from experiments.settings import ControlSettings, CurriculumSettings
from experiments.sweeping import batches, jobs

SMALL = {"width": 8, "batch_size": 4, "replay_capacity": 50}
CONTROLLER = CurriculumSettings(agent="controller", agent_settings=SMALL, max_steps=120, tasks=("micro1",))


def make(out, seeds=(0, 1, 2), settings=CONTROLLER):
    """The cause of each run's failure, or None."""
    told = []
    batches.make(jobs.Batch(jobs.plan([resolve(settings)], seeds, out), 3), told.append)
    return {end.path.name: end.cause for end in told if isinstance(end, jobs.Ended)}


def hashes(out):
    runs = [records.read(path.parent) for path in out.rglob("result.json")]
    return {run.settings.seed: run.result["transcript_sha256"] for run in runs if run.finished}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    assert make(out) == {"seed-0": None, "seed-1": None, "seed-2": None}
    return hashes(out)


def at_step(monkeypatch, seed, step, act):
    advance = Run.advance

    def advance_and_act(run, reply):
        advance(run, reply)
        if (run.settings.seed, run.steps) == (seed, step):
            act()

    monkeypatch.setattr(Run, "advance", advance_and_act)


def test_the_command_repeats_from_its_seeds_and_makes_other_agents_singly(whole, call, here):
    outcome = call(
        "sweep --agents controller silent --seeds 0..2 --batched --workers 1 --out s --tasks micro1 "
        "--max-steps 120 --width 8 --batch-size 4 --replay-capacity 50"
    )
    assert outcome.code == 0
    assert hashes(next(here.glob("s/controller*"))) == whole
    assert len(set(whole.values())) == len(hashes(here / "s/silent")) == 3


def test_an_interrupted_batch_goes_on_as_if_it_had_not_been(whole, tmp_path, monkeypatch):
    at_step(monkeypatch, 1, 40, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        make(tmp_path)
    assert sorted(records.read(path).result["steps"] for path in tmp_path.glob("*/seed-*")) == [40, 40, 40]
    make(tmp_path, (0, 2))
    make(tmp_path, (1,))
    assert hashes(tmp_path) == whole


def test_a_run_that_fails_in_its_lane_costs_no_other(whole, tmp_path, monkeypatch):
    at_step(monkeypatch, 1, 40, lambda: 1 / 0)
    assert make(tmp_path) == {"seed-0": None, "seed-1": "ZeroDivisionError: division by zero", "seed-2": None}
    assert hashes(tmp_path) == {0: whole[0], 2: whole[2]}


def test_after_an_error_in_the_shared_step_the_runs_go_on_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("agents.lockstep.Lockstep.step", lambda *_: 1 / 0)
    assert make(tmp_path, (0, 1)) == {"seed-0": None, "seed-1": None}
    single = launch.run(dataclasses.replace(CONTROLLER, seed=1), tmp_path / "single")
    assert hashes(next(tmp_path.glob("controller*")))[1] == single.result["transcript_sha256"]


def test_control_runs_go_in_lockstep_though_their_episodes_differ(tmp_path, monkeypatch):
    monkeypatch.setattr("experiments.runs.loop.Run.finish", None)  # No run may be made alone.
    settings = ControlSettings(agent="dqn", agent_settings=SMALL, max_steps=80)
    assert set(make(tmp_path, settings=settings).values()) == {None}
    assert len(set(hashes(tmp_path).values())) == 3
    assert {records.read(path).result["steps"] for path in tmp_path.glob("*/seed-*")} == {80}
