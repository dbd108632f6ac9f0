import json
import signal

import pytest

from experiments import launch, records
from experiments.runs import probe_measures
from experiments.settings import CurriculumSettings

OWN = '''
    import os
    import random

    import env


    @env.task
    def sums(rng):
        while True:
            a, b = rng.choice(range(5)), rng.choice(range(5))
            yield env.Question(f"{a}+{b}.", f"{a + b}.")


    class Rote:
        """Remembers each correction. Every byte that it hears changes its later guesses."""

        def __init__(self):
            self.me = {"known": {}, "heard": "", "plan": "", "asked": "", "count": 0, "rewards": 0}

        def step(self, byte, reward):
            me = self.me
            me["count"] += 1
            me["rewards"] += reward
            if not me["plan"]:
                me["heard"] += chr(byte)
                if me["heard"].endswith(";"):
                    if me["heard"].startswith("wrong! "):
                        me["known"][me["asked"]] = me["heard"][7:-1]
                    me["heard"] = ""
                elif me["heard"].endswith(".") and "!" not in me["heard"]:
                    me["asked"], me["heard"] = me["heard"], ""
                    guess = "xy"[me["count"] % 2] + random.choice("uvw") + "."
                    me["plan"] = me["known"].get(me["asked"], guess)
            reply, me["plan"] = me["plan"][:1] or " ", me["plan"][1:]
            return ord(reply)


    class Saved(Rote):
        def get_state(self):
            return self.me

        def set_state(self, state):
            self.me = state


    class Broken:
        def step(self, byte, reward):
            return 300


    class Stopped(Saved):
        def step(self, byte, reward):
            if self.me["heard"] == "note" and self.me["known"] and os.path.exists("stop"):
                os.remove("stop")
                os.kill(os.getpid(), 15)
            return super().step(byte, reward)
'''
TASKS = "--tasks own:sums micro7.1 micro5.1 --patience 1500 --skip-stuck --success-threshold 1"


@pytest.fixture
def run(call, write_module):
    write_module("own", OWN)

    def make(flags, out):
        assert call(f"curriculum {flags} --out {out}").code == 0
        return records.read(out).result

    return make


def test_a_learner_with_a_state_is_left_undisturbed_and_one_without_is_not(run):
    hashes = [
        run(f"--agent own:{agent} {TASKS} {flags}", f"{agent}{len(flags)}")["transcript_sha256"]
        for agent in ("Saved", "Rote")
        for flags in ("", "--probe --probe-every 200")
    ]
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


@pytest.mark.parametrize("agent", ["gradual", "controller"])
def test_a_built_in_agent_is_left_undisturbed(run, agent):
    flags = f"--agent {agent} --tasks micro4 micro7.1 --patience 150 --skip-stuck"
    probed = run(f"{flags} --probe --probe-questions 1", "probed")
    assert probed["transcript_sha256"] == run(flags, "plain")["transcript_sha256"]


@pytest.mark.parametrize("agent", ["Saved", "Rote"])
def test_questions_never_asked_before_show_rote_learning(run, agent):
    result = run(f"--agent own:{agent} {TASKS} --probe --probe-questions 100", "run")
    start, after_sums, *_, end = result["probes"]
    assert result["tasks"][0]["passed"] and result["probe_columns"] == [0, 1, None]
    assert [row["after"] for row in result["probes"]] == [None, 0, 1, 2]
    assert (start["accuracy"], start["new_questions"]) == ([0, 0], [100, 100])
    assert 0 < after_sums["new_questions"][0] < 40 and after_sums["new_questions"][1] == 100
    assert after_sums["accuracy"] == [(100 - after_sums["new_questions"][0]) / 100, 0]
    assert result["final_accuracy"] == pytest.approx(sum(end["accuracy"]) / 2)
    assert result["final_accuracy"] > 0.3 and result["final_accuracy_new"] == 0


@pytest.mark.parametrize("agent", ["Saved", "Rote"])
@pytest.mark.parametrize("stop", [0, 777, 1500])
def test_a_probed_run_resumes_as_if_it_had_never_stopped(run, call, agent, stop):
    flags = f"--agent own:{agent} {TASKS} --probe --probe-every 400"
    assert run(f"{flags} --max-steps {stop}", "parts")["probes"][-1]["step"] == stop
    assert call("curriculum --resume parts --max-steps None").code == 0
    assert records.read("parts").result == run(flags, "whole")


def test_a_signal_ends_a_probe_at_once_and_loses_nothing(run, call, here):
    flags = f"--agent own:Stopped {TASKS} --probe --checkpoint-every 100"
    (here / "stop").touch()
    assert call(f"curriculum {flags} --out parts").code == 128 + signal.SIGTERM
    assert records.read("parts").result["final_accuracy"] is None
    assert "no final accuracy to pool: 1" in call("measures.__main__ parts").out
    assert call("curriculum --resume parts").code == 0
    assert records.read("parts").result == run(flags, "whole")


def test_the_reward_that_ends_a_task_reaches_a_probed_learner_once(tmp_path):
    class Coin:
        steps = rewards = 0

        def step(self, byte, reward):
            self.steps, self.rewards = self.steps + 1, self.rewards + reward
            return byte

    settings = CurriculumSettings(tasks=["micro4", "micro4"], success_threshold=1, probe=True)
    launch.run(settings, tmp_path, agent := Coin())
    assert (agent.steps, agent.rewards) == (20 + 3 * 10, 20)


def test_probes_come_as_often_as_asked(run):
    flags = "--agent expert --tasks micro4 --success-threshold 8"
    assert [row["step"] for row in run(f"{flags} --probe-every 25", "a")["probes"]] == [0, 30, 50, 80]
    once = run(f"{flags} --probe-at-end", "b")
    assert [row["step"] for row in once["probes"]] == [80]
    assert [once[name] for name in probe_measures.NAMES if name != "final_accuracy_new"] == [
        1,
        None,
        None,
        None,
    ]


def test_the_measures_have_the_values_worked_out_on_paper():
    matrix = [[0.0, 0.1, 0.2], [0.6, 0.3, 0.1], [0.9, 0.8, 0.7], [0.9, 0.8, 0.6], [0.5, 0.7, 0.9]]
    rows = [
        {"after": after, "accuracy": row, "new_questions": [2, 6, 0], "new_right": [1, 1, 0]}
        for after, row in zip([None, 0, 1, 2, 3], matrix, strict=True)
    ]
    assert probe_measures.measures(rows, [0, 1, None, 2]) == pytest.approx(
        {
            "final_accuracy": 0.7,
            "final_accuracy_new": 2 / 8,
            "backward_transfer": ((0.5 - 0.6) + (0.7 - 0.8)) / 2,
            "forward_transfer": ((0.3 - 0.1) + (0.6 - 0.2)) / 2,
            "probe_forgetting": ((0.9 - 0.5) + (0.8 - 0.7)) / 2,
        }
    )


def test_the_tables_tell_the_player_that_keeps_from_the_one_that_forgets(call):
    agents = "--agents tower-keeper tower-forgetter --search 3000 --seeds 1 --workers 1"
    tasks = "--tasks tower(depth=2,width=4) micro5.1 --patience 2500 --skip-stuck --success-threshold 1"
    rows = json.loads(call(f"sweep {agents} {tasks} --probe --format json --out runs").out)["rows"]
    keeper, forgetter = (row for row in rows if row["measure"] == "probes")
    assert (keeper["final_accuracy"], keeper["backward_transfer"], keeper["probe_forgetting"]) == (1, 0, 0)
    assert forgetter["backward_transfer"] == -forgetter["probe_forgetting"] < -0.25
    assert [row["probed"] for row in rows if row["measure"] == "probed tasks"][:9] == [True] * 8 + [False]
    combined = next(row for row in rows if row.get("level") == "combined")
    tasks = records.read("runs/tower-keeper,search=3000/seed-1").result["tasks"]
    assert (combined["learned"], combined["share_learned"], combined["final_accuracy"]) == (4, 1, 1)
    assert combined["mean_mistakes"] == sum(task["mistakes_to_pass"] for task in tasks[4:8]) / 4 >= 1
    assert rows[0]["median_mistakes"] == tasks[0]["questions"] - tasks[0]["right"] and rows[0]["floor"] > 200


def test_what_a_probe_cannot_do_is_refused_in_a_line(call, write_module):
    write_module("own", OWN)
    assert call("curriculum --agent own:Broken --probe").refused("reply in a probe is illegal", code=1)
    assert call("curriculum --probe-questions 5").refused("goes with --probe")
    assert call("sweep --agents nec --batched --probe").refused("does not go with --batched")
