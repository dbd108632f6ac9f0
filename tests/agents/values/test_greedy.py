from collections import Counter
from random import Random
from types import SimpleNamespace

import gymnasium
import jax
import numpy as np
import pytest

import agents
from agents.lockstep import Lockstep
from agents.values.greedy import choose

CART = agents.Observation((4,), np.float32)
GREEDY = SimpleNamespace(epsilon=0.0, exploration_steps=0)


def chosen(values, settings, calls=0):
    generator = Random(0)
    return Counter(choose(np.float32(values), settings, calls, generator) for _ in range(2000))


def test_ties_for_the_best_action_are_broken_at_random():
    assert chosen([1, 3, 2], GREEDY).keys() == {1}
    assert chosen([3, 1, 3], GREEDY).keys() == {0, 2}


@pytest.mark.parametrize(("calls", "chance"), [(0, 1), (50, 0.6), (100, 0.2), (10**6, 0.2)])
def test_the_chance_of_a_random_action_falls_in_a_line(calls, chance):
    settings = SimpleNamespace(epsilon=0.2, exploration_steps=100)
    assert chosen([0, 1], settings, calls)[0] / 2000 == pytest.approx(chance / 2, abs=0.03)


def test_values_that_have_diverged_stop_the_run():
    with pytest.raises(FloatingPointError, match="no longer finite"):
        chosen([1, np.nan], GREEDY)


def episodes_of_cartpole(agent, steps):
    cart, lengths = gymnasium.make("CartPole-v1"), [0]
    inputs = cart.reset(seed=0)[0], 0.0, False, False
    for _ in range(steps):
        action = agent.step(*inputs)
        if any(inputs[2:]):
            inputs = cart.reset()[0], 0.0, False, False
            lengths.append(0)
        else:
            inputs = cart.step(action)[:4]
            lengths[-1] += 1
    return lengths


VARIANT = {"kernel": "gaussian", "replacement": "nearest", "capacity": 1000}


@pytest.mark.parametrize("settings", [{}, VARIANT], ids=["default", "variant"])
def test_nec_soon_balances_the_pole(settings):
    agent = agents.make_control("nec", CART, 2, **settings)
    lengths = episodes_of_cartpole(agent, 3000)
    assert np.mean(lengths[-6:-1]) > 100  # Random play lasts 22 steps.
    if settings:
        assert agent.values.state.memory.count.tolist() == [500, 500]
    assert agent.values.learner.rekey == (not settings)


def test_dqn_learns_which_side_of_an_image_is_lit():
    images = np.zeros((2, 3, 4, 1), bool)
    images[0, :, :2] = images[1, :, 2:] = True
    settings = {
        "warm_up": 0,
        "exploration_steps": 200,
        "update_period": 1,
        "epsilon": 0,
        "replay_capacity": 500,
    }
    agent = agents.make_control("dqn", agents.Observation((3, 4, 1), bool), 2, **settings)
    right = []
    for side in np.random.default_rng(0).integers(2, size=300):
        right.append(agent.step(images[side], 0.0, False, False) == side)
        agent.step(images[0], float(right[-1]), True, False)
    assert all(right[-50:])


def scripted(agent, start, stop):
    """Episodes of 7 steps, whose observations and rewards depend on the time alone."""
    return [agent.step(*arguments(time)) for time in range(start, stop)]


def arguments(time):
    return np.random.default_rng(time).normal(size=4), float(time % 3), time % 7 == 6, False


def assert_same_state(one, other):
    jax.tree.map(np.testing.assert_array_equal, one.get_state(), other.get_state())


def test_a_saved_agent_goes_on_exactly_in_gymnasium():
    whole, resumed = (agents.make_control("nec", CART, 2, seed=seed) for seed in (1, 2))
    scripted(whole, 0, 100)
    saved = whole.get_state()
    expected = scripted(whole, 100, 700)
    resumed.set_state(saved)
    assert scripted(resumed, 100, 700) == expected
    assert_same_state(whole, resumed)


def test_nec_in_lockstep_stores_what_it_stores_alone():
    lanes, alone = (
        [agents.make_control("nec", CART, 2, seed=n) for n in (1, 2)],
        agents.make_control("nec", CART, 2, seed=2),
    )
    group = Lockstep(lanes)
    assert [group.step([arguments(time)] * 2)[1] for time in range(25)] == scripted(alone, 0, 25)
    ours, theirs = lanes[1].values.state.memory, alone.values.state.memory
    np.testing.assert_array_equal(ours.hashes, theirs.hashes)
    np.testing.assert_allclose(ours.values, theirs.values, atol=0.02)
    assert ours.count.sum() == 25 - 10 - 2  # Ten calls await their returns, and two ended an episode.


def test_nec_learns_to_echo_raw_bytes_and_goes_on_exactly_from_its_saved_state():
    def echoed(agent, text):
        reward, right = 0, []
        for byte in text:
            right.append(agent.step(byte, reward) == byte)
            reward = 1 if right[-1] else -1
        return right

    text = Random(0).choices(b"ab;", k=700)
    whole, resumed = (agents.make("nec", seed=seed, capacity=3200) for seed in (0, 1))
    echoed(whole, text[:101])
    resumed.set_state(whole.get_state())
    right = echoed(whole, text[101:])
    assert sum(right[-100:]) >= 95
    assert echoed(resumed, text[101:]) == right
    assert_same_state(whole, resumed)


def test_the_window_holds_the_latest_bytes_rewards_and_replies():
    agent = agents.make("dqn", window=2, warm_up=10)
    first, second = agent.step(ord("a"), 0), agent.step(ord("b"), -1)
    assert agent.perceive(ord("c"), 1).observation.tolist() == [[ord("c"), 1, second], [ord("b"), 255, first]]
