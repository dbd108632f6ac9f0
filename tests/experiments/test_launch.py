"""Stopping and going on."""

import dataclasses
import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import agents
import env
from experiments import launch, records
from experiments.cli.errors import BadInput
from experiments.settings import ControlSettings, CurriculumSettings
from experiments.storage import checkpoint

SMALL = {
    **dict.fromkeys(("width", "hidden", "key_size", "neighbours", "batch_size"), 4),
    **{"replay_capacity": 64, "capacity": 400, "warm_up": 8, "target_period": 7, "exploration_steps": 30},
}


def small(kind, agent, **settings):
    """Settings under which a replay wraps around, and updates begin, within a short run."""
    table = agents.SETTINGS if kind is CurriculumSettings else agents.CONTROL_SETTINGS
    names = {each.name for each in dataclasses.fields(table[agent])}
    return kind(agent=agent, agent_settings={name: SMALL[name] for name in names & SMALL.keys()}, **settings)


def in_stages(settings, out, stops):
    launch.run(dataclasses.replace(settings, max_steps=stops[0]), out)
    for stop in (*stops[1:], settings.max_steps):
        launch.resume(out, max_steps=stop).finish()
    return records.read(out)


def assert_same_run(one, other):
    assert one.result == other.result
    assert one.steps() == other.steps()
    (name,) = (path.name for path in one.path.glob("*.csv"))
    assert (one.path / name).read_bytes() == (other.path / name).read_bytes()
    np.testing.assert_equal(*(checkpoint.read(record.path)["agent"] for record in (one, other)))


@pytest.mark.parametrize("agent", agents.SETTINGS)
def test_every_agent_goes_on_as_if_it_had_never_stopped(tmp_path, agent):
    tasks = ["micro4", "micro5.7", "micro7.2", "mini1"]
    settings = small(CurriculumSettings, agent, tasks=tasks, patience=200, skip_stuck=True, max_steps=700)
    stops = [0, 1, 2, 63, 200, 201, 202, 203, 330, 457, 458, 611]
    assert_same_run(in_stages(settings, tmp_path / "a", stops), launch.run(settings, tmp_path / "b"))


@pytest.mark.parametrize("agent", agents.CONTROL_SETTINGS)
def test_every_control_agent_goes_on_as_if_it_had_never_stopped(tmp_path, agent):
    settings = small(ControlSettings, agent, max_steps=200)
    whole = launch.run(settings, tmp_path / "b")
    end = whole.result["episodes"][0]["steps"]
    assert_same_run(in_stages(settings, tmp_path / "a", [0, 1, end - 1, end, end + 1, 150]), whole)


@given(
    agent=st.sampled_from(["random", "expert"]),
    tasks=st.lists(st.sampled_from(env.TASKS), min_size=1, max_size=4),
    scheduler=st.sampled_from(env.SCHEDULERS),
    scramble=st.booleans(),
    skip=st.booleans(),
    stops=st.lists(st.integers(0, 1500), min_size=1, max_size=3).map(sorted),
)
def test_a_run_may_stop_at_any_byte(tmp_path_factory, agent, tasks, scheduler, scramble, skip, stops):
    folder = tmp_path_factory.mktemp("stops")
    settings = CurriculumSettings(
        agent=agent,
        tasks=tasks,
        task_scheduler=scheduler,
        scramble=scramble,
        skip_stuck=skip,
        success_threshold=2,
        patience=500,
        max_steps=1500,
    )
    assert_same_run(in_stages(settings, folder / "a", stops), launch.run(settings, folder / "b"))


@pytest.mark.parametrize("change", ["--patience 90", "--skip-stuck"])
def test_a_run_out_of_patience_goes_on_under_other_limits(call, change):
    flags = "curriculum --agent random --tasks micro1 micro2 --patience 40"
    call(f"{flags} --out a")
    call(f"curriculum --resume a {change}")
    call(f"{flags} {change} --out b")
    assert records.read("a").result["steps"] > 40
    assert_same_run(records.read("a"), records.read("b"))


@pytest.fixture
def stateless(write_module):
    write_module(
        "stateless",
        """
        import os

        class Counter:
            total = 0

            def step(self, byte, reward):
                self.total += byte + reward
                return self.total % 128

        class Fickle:
            def step(self, byte, reward):
                return os.urandom(1)[0]
        """,
    )


def test_a_learner_without_saved_state_is_given_the_recorded_steps_again(here, stateless):
    settings = CurriculumSettings(agent="stateless:Counter", patience=50, skip_stuck=True, max_steps=200)
    assert_same_run(in_stages(settings, "a", [50, 123]), launch.run(settings, "b"))


def test_such_a_learner_is_refused_if_it_replies_otherwise(call, stateless):
    call("curriculum --agent stateless:Fickle --max-steps 50 --out run")
    assert call("curriculum --resume run --max-steps 60").refused("replies otherwise")
    assert call("curriculum --agent-from run").refused("no get_state")


@pytest.fixture
def stopped(call, here):
    call("curriculum --agent random --tasks micro4 --seed 5 --max-steps 900 --out run")
    return here / "run"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("curriculum --seed 6", "--seed is 5"),
        ("curriculum --agent silent", "--agent is 'random'"),
        ("curriculum --tasks micro1", "--tasks"),
        ("curriculum --frozen", "--frozen"),
        ("curriculum --max-steps 5", "in the past"),
        ("curriculum --out other", "own folder"),
        ("control", "use python -m experiments.curriculum"),
    ],
)
def test_resuming_keeps_the_saved_settings(call, stopped, files_in, line, cause):
    before = files_in(stopped)
    assert call(f"{line} --resume run").refused(cause)
    assert files_in(stopped) == before


def newer(data):
    return data.replace(b'"format_version": 2', b'"format_version": 3')


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("checkpoint.bin", lambda data: data[:-1], "checksum"),
        ("checkpoint.bin", lambda data: b"", "not a checkpoint"),
        ("checkpoint.bin", newer, "newer"),
        ("result.json", newer, "newer"),
        ("transcript.bin.gz", lambda data: data[:200], "damaged"),
        ("transcript.bin.gz", lambda data: data[:-3], "damaged"),
        ("transcript.bin.gz", lambda data: gzip.compress(bytes(3600)), "damaged"),
        ("instances.csv", lambda data: data[:80], "damaged"),
        ("instances.csv", lambda data: data.replace(b",0,", b",1,"), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_untouched(call, stopped, files_in, name, damage, cause):
    (stopped / name).write_bytes(damage((stopped / name).read_bytes()))
    before = files_in(stopped)
    outcome = call("curriculum --resume run --max-steps 1000")
    assert outcome.refused(cause) and name in outcome.err
    assert files_in(stopped) == before


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("instances.csv", lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")),
        ("instances.csv", lambda data: data + b"0,micro4,9"),
        ("transcript.bin.gz", lambda data: data + data[:50]),
        ("result.json", lambda data: b""),
    ],
)
def test_a_torn_tail_or_a_file_saved_by_an_editor_does_no_harm(stopped, name, change):
    (stopped / name).write_bytes(change((stopped / name).read_bytes()))
    launch.resume(stopped, max_steps=2000).finish()
    record = records.read(stopped)
    assert_same_run(record, launch.run(record.settings, "whole"))


def test_a_folder_with_only_its_first_checkpoint_goes_on(here):
    settings = CurriculumSettings(agent="random", max_steps=0)
    launch.run(settings, "run")
    for name in ("result.json", "instances.csv", "transcript.bin.gz"):
        (here / "run" / name).unlink()
    settings = dataclasses.replace(settings, max_steps=500)
    launch.resume("run", max_steps=500).finish()
    assert_same_run(records.read("run"), launch.run(settings, "whole"))


def test_a_changed_task_is_noticed(call, write_module):
    write_module(
        "changing",
        """
        import env
        QUESTION = "a."

        @env.task
        def ask(rng):
            while True:
                yield env.Question(QUESTION, "b.")
        """,
    )
    call("curriculum --agent expert --tasks changing:ask --max-steps 5 --out run")
    __import__("changing").QUESTION = "c."
    assert call("curriculum --resume run --max-steps 9").refused("no longer asks")


def test_a_command_in_a_checkpoint_is_never_run(call, stopped, here):
    saved = checkpoint.read(stopped)
    saved["settings"] |= {"agent": "remote", "agent_settings": {"learner_cmd": "touch ran"}}
    (stopped / "checkpoint.bin").write_bytes(b"".join(checkpoint.encode(saved)))
    assert call("curriculum --resume run").refused("give --learner-cmd again")
    assert call("curriculum --agent-from run").refused("no saved agent")
    with pytest.raises(BadInput, match="never run"):
        launch.resume(stopped)
    assert not (here / "ran").exists()


def test_a_saved_agent_lives_on_in_a_new_run(here):
    settings = small(CurriculumSettings, "controller", tasks=["micro4"], success_threshold=1)
    first = launch.run(settings, "first")
    later = launch.run(
        CurriculumSettings(agent="controller", agent_from="first", tasks=["micro2"], max_steps=99), "later"
    )
    end = first.result["steps"]
    both = launch.run(dataclasses.replace(settings, tasks=["micro4", "micro2"], max_steps=end + 99), "both")
    assert first.result["stopped"] == "done"
    assert later.steps() == both.steps(end)
    np.testing.assert_equal(*(checkpoint.read(record.path)["agent"] for record in (later, both)))


def test_a_frozen_agent_keeps_its_weights_also_after_resuming(call, here):
    def weights(name):
        arrays = checkpoint.read(here / name)["agent"]["state"]["values"]["arrays"]
        return np.concatenate([array.ravel() for path, array in arrays.items() if "param" in path])

    launch.run(small(CurriculumSettings, "controller", max_steps=30), "first")
    call("curriculum --agent-from first --frozen --max-steps 20 --out frozen")
    call("curriculum --resume frozen --max-steps 40")
    call("curriculum --agent-from first --max-steps 40 --out learning")
    assert json.loads((here / "frozen/result.json").read_text())["steps"] == 40
    assert (weights("frozen") == weights("first")).all()
    assert (weights("learning") != weights("first")).any()
    assert call("curriculum --agent-from first --width 5").refused("--width is 4")
    assert call("curriculum --agent-from first --agent random").refused("holds the agent controller")


@pytest.mark.parametrize(
    ("flags", "permutation"),
    [("", 5), ("--scramble", 5), ("--no-scramble", None), ("--scramble-seed 8", 8)],
)
def test_a_saved_agent_keeps_its_permutation_unless_told_otherwise(call, flags, permutation):
    call("curriculum --agent random --scramble --seed 5 --max-steps 9 --out first")
    call("curriculum --agent-from first --seed 6 --max-steps 9 --out second")
    call(f"curriculum --agent-from second --seed 7 --tasks micro7.2 --max-steps 2 --out third {flags}")
    call("curriculum --resume third --max-steps 4")
    cipher = env.Environment(seed=permutation or 0, scramble=permutation is not None).cipher
    assert records.read("third").steps().teacher == bytes(map(cipher.get, "say:"))


class Echo:
    def step(self, byte, reward):
        return byte


@pytest.mark.parametrize(("named", "recorded"), [({}, f"{__name__}:Echo"), ({"agent": "mine"}, "mine")])
def test_an_agent_object_is_never_recorded_as_a_built_in_agent(tmp_path, named, recorded):
    assert launch.run(CurriculumSettings(max_steps=1, **named), tmp_path, Echo()).settings.agent == recorded
