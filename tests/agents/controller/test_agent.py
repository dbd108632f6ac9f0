import jax
import numpy as np
import pytest

import agents
import env
from agents.controller.models import Model, Proposal


class Lesson:
    """An agent and its teacher."""

    def __init__(self, seed, tasks=env.TASKS[:6], **settings):
        self.agent = agents.make("controller", seed=seed, **settings)
        self.teacher = env.Environment(tasks, seed=seed)
        self.inputs = self.teacher.reset(), 0

    def go(self, steps):
        replies = []
        while len(replies) < steps and not self.teacher.done:
            replies.append(self.agent.step(*self.inputs))
            self.inputs = self.teacher.step(replies[-1])
        return replies


def weights(agent):
    return np.concatenate([np.ravel(leaf) for leaf in jax.tree.leaves(agent.values.state.params)])


def test_it_passes_micro1_to_micro5_2_within_the_published_steps_and_compiles_nothing_on_the_way(caplog):
    lesson = Lesson(seed=0)
    lesson.go(1)
    with jax.log_compiles():
        lesson.go(29_999)
        lesson.agent.get_state()
    assert lesson.teacher.done
    assert not [record.message for record in caplog.records if record.name.startswith("jax")]


def test_the_defaults_are_the_published_ones():
    agent = agents.make("controller")
    learner = agent.values.learner
    assert agent.model_names == ("random", "silence", "last-positive", "map", "repeat", "feedback")
    assert weights(agent).size == 256 * 128 + (7 * 128 + 6 + 1) * 128 + 2 * 129 * 128 + 129 * 6
    assert np.std(agent.values.state.params["params"]["table"]) == pytest.approx(1, abs=0.02)
    assert learner.network.dropouts == (0.1, 0.25)
    assert (learner.batch_size, learner.replay_capacity, learner.discount) == (64, 10_000, 0.9)
    assert (learner.learning_rate, learner.weight_decay) == (1e-3, 1e-4)
    assert all(map(learner.update_due, range(100)))


def test_the_seed_fixes_a_run():
    one, again, other = Lesson(1), Lesson(1), Lesson(2)
    assert not np.isclose(weights(one.agent), weights(other.agent)).mean() > 0.01
    assert one.go(100) == again.go(100)
    assert weights(one.agent).tobytes() == weights(again.agent).tobytes()


@pytest.mark.parametrize("stop", [0, 1, 2, 77, 150])
def test_a_saved_agent_goes_on_exactly(stop):
    whole, resumed = Lesson(3, ["micro5.2"]), Lesson(3, ["micro5.2"])
    whole.go(stop)
    saved, resumed.inputs = whole.agent.get_state(), whole.inputs
    resumed.teacher.set_state(whole.teacher.get_state())
    wanted = whole.go(60)
    for _ in range(2):  # Using a saved state leaves it as it was.
        resumed.agent = agents.make("controller", seed=4)
        resumed.agent.set_state(saved)
        resumed.agent.step(0, 0)
    resumed.agent.set_state(saved)
    assert resumed.go(60) == wanted
    np.testing.assert_equal(resumed.agent.get_state(), whole.agent.get_state())


def test_a_frozen_agent_keeps_its_weights():
    lesson = Lesson(5)
    lesson.go(10)
    before, lesson.agent.frozen = weights(lesson.agent), True
    lesson.go(10)
    assert (weights(lesson.agent) == before).all()


class Successor(Model):
    """Right for letters, and without a conclusion for anything else."""

    def infer(self, byte):
        return Proposal(byte + 1) if chr(byte).isalpha() else None


class Unruly(Model):
    def infer(self, byte):
        return {0: Proposal(256), 1: 65, 2: Proposal("a")}[byte]


def test_it_learns_to_choose_a_users_model():
    agent, reward, rewards = agents.make("controller", models=["silence", Successor], width=16), 0, []
    for byte in b"abcde" * 60:
        reward = 1 if agent.step(byte, reward) == byte + 1 else -1
        rewards.append(reward)
    assert rewards[-50:] == [1] * 50
    assert agent.model_names[agent.choice] == "Successor"


def test_the_first_model_stands_in_for_one_without_a_conclusion():
    agent = agents.make("controller", models=["silence", Successor], width=16)
    agent.perceive(ord("!"), 0)
    assert (agent.act(np.array([0, 1])), agent.choice) == (32, 0)
    assert agent.perceive(ord("a"), -1).action == 1  # The chosen model takes the blame.


@pytest.mark.parametrize("byte", range(3))
def test_a_proposal_that_is_no_byte_is_refused(byte):
    with pytest.raises(ValueError, match="the model Unruly must give None or a Proposal"):
        agents.make("controller", models=["silence", Unruly], width=16).step(byte, 0)


def test_the_state_of_other_settings_is_refused():
    small = agents.make("controller", models=["silence", Successor], width=16)
    with pytest.raises(ValueError, match="the saved agent has other settings"):
        small.set_state(agents.make("controller").get_state())
