"""Whole turns in runs, the log of turns, the limit on questions, and a learner's own numbers."""

import json

import pytest

from experiments import records

LEARNERS = """
    import random

    class Parrot:
        # It has no get_state, and each call changes what it will say.
        def __init__(self, seed):
            self.rng, self.heard = random.Random(seed), 0

        def answer(self, question):
            return question.partition(": ")[2][:-1] if self.rng.random() < 0.7 else "x" * (self.heard % 9)

        def feedback(self, text, reward):
            self.heard += len(text)

        def scalars(self):
            return {"heard": self.heard}

    class Saving(Parrot):
        def get_state(self):
            return self.rng.getstate(), self.heard

        def set_state(self, state):
            self.rng.setstate(state[0])
            self.heard = state[1]

    class Echo:
        def answer(self, question):
            return question.partition(": ")[2][:-1]

    class Unrepeatable:
        def answer(self, question):
            return str(random.SystemRandom().random())

    class Mute:
        def answer(self, question):
            pass

    class Wordy(Echo):
        def scalars(self):
            return {"loss": "low"}
"""


@pytest.fixture(autouse=True)
def learners(write_module):
    write_module("talkers", LEARNERS)


def test_a_learner_with_only_answer_passes_and_its_turns_are_kept(call):
    shown = call("curriculum --agent talkers:Echo --tasks micro7.2 --max-questions 50 --out run").out
    record = records.read("run")
    assert "(whole turns)" in shown
    assert (record.result["track"], record.result["stopped"], record.result["tasks"][0]["right"]) == (
        ("turns", "done", 50)
    )
    first, *rest = record.turns()
    word = first["answer"]
    assert first == {
        "step": len(f"say: {word}.{word}"),
        "task": "micro7.2",
        "question": f"say: {word}.",
        "answer": word,
        "feedback": f"correct! {word}.;",
        "reward": 1,
        "right": True,
    }
    assert len(rest) == 49


def test_a_learner_of_bytes_logs_the_same_turns_when_asked_to(call):
    for agent in ("talkers:Echo", "expert --log-turns", "expert"):
        call(f"curriculum --tasks micro7.2 --max-questions 12 --out {agent[-3:]} --agent {agent}")
    assert list(records.read("cho").turns()) == list(records.read("rns").turns())
    assert len(list(records.read("rns").turns())) == records.read("ert").result["tasks"][0]["questions"] == 12
    assert not list(records.read("ert").turns())


@pytest.mark.parametrize("agent", ["Parrot", "Saving"])
@pytest.mark.parametrize(
    "command",
    [
        "curriculum --tasks micro7.2 mini1 micro5.7 micro7.2 --patience 67 --skip-stuck --probe-every 1",
        "exam --no-school",
    ],
)
def test_a_run_stopped_anywhere_goes_on_as_if_it_never_had(call, here, agent, command):
    name = command.split()[0]
    assert call(f"{command} --agent talkers:{agent} --max-steps 260 --out whole").code == 0
    call(f"{command} --agent talkers:{agent} --max-steps 0 --out parts")
    for step in (*range(9, 260, 19), 260):
        (here / "parts" / "result.json").unlink()
        assert call(f"{name} --resume parts --max-steps {step}").code == 0
    whole, parts = records.read("whole"), records.read("parts")
    assert parts.result["transcript_sha256"] == whole.result["transcript_sha256"]
    assert list(parts.turns()) == list(whole.turns())
    assert list(parts.scalars()) == list(whole.scalars())
    assert [row["step"] for row in whole.scalars()] == [100, 200]
    assert any(turn["right"] is None for turn in whole.turns()) == (name == "curriculum")


def test_the_limit_on_questions_can_be_raised_and_not_lowered(call):
    line = "sweep --agents talkers:Saving expert --seeds 0 --tasks micro7.2 mini1 --out runs --max-questions"
    for limit in (7, 53):
        shown = call(line, limit).out
        for path in ("runs/talkers.Saving/seed-0", "runs/expert/seed-0"):
            result = records.read(path).result
            assert (sum(task["questions"] for task in result["tasks"]), result["stopped"]) == (
                (limit, "max-questions")
            )
    assert "talkers:Saving (whole turns)" in shown and "easier game" in shown
    rows = json.loads(call("measures.__main__ runs --format json").out)["rows"]
    assert {(row["agent"], row["track"]) for row in rows} == {
        ("expert", "bytes"),
        ("talkers:Saving (whole turns)", "turns"),
    }
    assert call(line, 20).refused("--max-questions is 53")
    assert call("curriculum --resume runs/expert/seed-0 --max-questions 20").refused("in the past")


def test_faults_of_a_learner_are_named(call):
    assert call("curriculum --agent talkers:Mute").refused("answer() must return a str", code=1)
    assert call("curriculum --agent talkers:Wordy").refused("scalars() must return a dict of numbers", code=1)
    assert call("control --agent talkers:Echo").refused("no method step")
    call("curriculum --agent talkers:Unrepeatable --max-questions 2 --out run")
    assert call("curriculum --resume run --max-questions 4").refused("replies otherwise")
