import ast
import random
from pathlib import Path

import numpy as np
import pytest

import agents
import env
from experiments.storage import checkpoint, folder

from .lessons import mistakes, play

MIXED = ["micro2", "micro5.2", "micro5.10", "micro9.3", "micro11", "micro15", "mini0", "mini2"]


def test_it_passes_the_whole_curriculum_within_a_quarter_of_the_floor():
    teacher, _ = play(agents.make("gradual", seed=77), env.TASKS, 82_000, seed=77, threshold=5)
    assert teacher.done


def test_scrambling_changes_nothing_but_the_names_of_the_bytes():
    _, plain = play(agents.make("gradual"), MIXED[1:], 20_000)
    teacher, scrambled = play(agents.make("gradual"), MIXED[1:], 20_000, scramble=True)
    assert teacher.done
    cipher = {ord(symbol): byte for symbol, byte in teacher.cipher.items()}
    assert scrambled == [(cipher[byte], cipher[reply], reward) for byte, reply, reward in plain]


def test_its_code_holds_no_byte_but_in_regular_expression_syntax():
    found, root = set(), Path(agents.__file__).parent
    for path in [*root.glob("gradual/**/*.py"), *root.glob("synthesis/**/*.py")]:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        found |= {(path.name, node.value) for node in nodes if isinstance(getattr(node, "value", 0), bytes)}
    syntax = {b"|", b".", b"(?>.*?(?=%b))", b"(?>.*?(?:%b))", b"%b{%d}"}
    assert {(name, text) for name, text in found if text.strip()} == {("frames.py", text) for text in syntax}


def test_a_state_saved_at_any_byte_goes_on_identically(tmp_path):
    teacher, expected = play(agents.make("gradual", seed=3), MIXED, 20_000)
    stops = set(random.Random(0).sample(range(len(expected)), 40))
    agent, reward = agents.make("gradual", seed=3), 0
    for step, (byte, reply, next_reward) in enumerate(expected):
        if step in stops:
            (tmp_path / folder.CHECKPOINT).write_bytes(b"".join(checkpoint.encode(agent.get_state())))
            agent = agents.make("gradual", seed=4)
            agent.set_state(checkpoint.read(tmp_path))
        assert agent.step(byte, reward) == reply
        reward = next_reward
    assert teacher.done


def test_a_snapshot_shares_nothing_with_the_agent():
    agent = agents.make("gradual")
    play(agent, ["micro14"], 800)
    state = agent.get_state()
    before = repr(state)
    play(agent, ["micro14", "micro12"], 2000, seed=1)
    assert repr(state) == before != repr(agent.get_state())


def test_the_mini_tasks_are_learned_and_not_passed_by_luck():
    agent, teacher = agents.make("gradual"), env.Environment(env.TASKS[40:], 5, success_threshold=10**6)
    byte, reward = teacher.reset(), 0
    while not teacher.done:
        solved = []
        while len(solved) < 100:
            byte, reward = teacher.step(agent.step(byte, reward))
            solved += [teacher.ended.solved] if teacher.ended else []
        assert sum(solved[60:]) >= 36, teacher.task
        byte = teacher.skip()


def test_the_alphabet_learned_in_one_task_serves_another():
    @env.task
    def reworded(rng):
        while True:
            index = rng.choice(range(24))
            yield env.Question(f"two before {chr(99 + index)} is.", f"{chr(97 + index)}.")

    agent = agents.make("gradual")
    play(agent, ["micro14"], 10_000, threshold=14)
    teacher, transcript = play(agent, [reworded], 10_000)
    assert teacher.done and mistakes(transcript) <= 4


def test_without_search_it_remembers_but_does_not_generalise():
    agent = agents.make("gradual", search=False)
    assert play(agent, ["micro6"], 4000)[0].done
    assert not play(agent, ["micro7.2"], 4000)[0].done


def test_it_explains_itself_in_programs():
    agent = agents.make("gradual")
    play(agent, ["micro9.3"], 4000)
    assert agent.explain() == [
        "feedback ends at ';', a question at '.'",
        "an answer ends at '.'; corrections show it after 'wrong! ' and before ';'",
        "answer = words, then item 1, then intersperse (words, then item -1)",
    ]


def test_a_frozen_network_keeps_its_weights():
    def weights(agent):
        return [each.tolist() for each in agent.get_state()["workshop"]["guide"]["arrays"].values()]

    for frozen in (True, False):
        agent = agents.make("gradual")
        agent.frozen, before = frozen, weights(agent)
        play(agent, ["micro9.2"], 800)
        assert (weights(agent) == before) == frozen


def test_an_agent_under_evaluation_answers_and_learns_nothing():
    agent = agents.make("gradual")
    play(agent, ["micro9.2"], 2_000)
    agent.evaluating, work = True, agent.work
    assert play(agent, ["micro9.2"], 2_000, seed=1)[0].done
    assert not play(agent, ["micro7.2"], 1_500)[0].done and agent.work == work


def test_rewards_may_be_numpy_numbers():
    agent, (_, expected) = agents.make("gradual"), play(agents.make("gradual"), ["micro7.2"], 400)
    rewards = np.array([0, *(reward for _, _, reward in expected)], np.float32)
    assert [
        agent.step(np.int64(step[0]), reward) for step, reward in zip(expected, rewards, strict=False)
    ] == [reply for _, reply, _ in expected]


@pytest.mark.parametrize(("alphabet", "rate"), [(range(256), 0.3), (b"ab .;", 0.1), (b" ", 0), (b"ab", 0)])
def test_after_noise_it_still_learns(alphabet, rate):
    agent, rng = agents.make("gradual"), random.Random(0)
    for _ in range(1500):
        reply = agent.step(rng.choice(alphabet), rng.choice((-1, -1, 1)) if rng.random() < rate else 0)
        assert type(reply) is int and 0 <= reply < 256
    assert play(agent, ["micro7.2"], 6000)[0].done


@pytest.mark.parametrize(
    "setting", [{"search_rate": 0}, {"learning_rate": -1}, {"search": "no"}, {"guide": "luck"}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        agents.make("gradual", **setting)
