from random import Random

import gymnasium
import jax
import numpy as np
import pytest

import agents
from agents.lockstep import Lockstep

CART = agents.Observation((4,), np.dtype(np.float32))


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


def test_nec_soon_balances_the_pole():
    lengths = episodes_of_cartpole(agents.make_control("nec", CART, 2), 3000)
    assert np.mean(lengths[-6:-1]) > 100  # Random play lasts 22 steps.


@pytest.mark.parametrize("name", ["nec", "dqn"])
def test_the_units_of_observations_and_rewards_change_no_action(name):
    """Powers of two round alike, so the runs agree to the last step."""

    def actions(units, worth):
        agent = agents.make_control(name, CART, 2)
        steps = map(arguments, range(700))
        return [agent.step(seen * units, reward * worth, *ends) for seen, reward, *ends in steps]

    assert actions(2.0 ** np.array([-20, 0, 7, 30]), 2.0**-14) == actions(1, 1) == actions(1, 2.0**20)


def test_nec_learns_which_half_of_a_board_of_ones_and_zeros_holds_a_piece():
    agent = agents.make_control(
        "nec", agents.Observation((8, 8, 2), np.dtype(np.uint8)), 2, exploration_steps=200
    )
    right = []
    for place in np.random.default_rng(0).integers((8, 8, 2), size=(600, 3)):
        board = np.zeros((8, 8, 2), np.uint8)
        board[tuple(place)] = 1
        right.append(agent.step(board, 0.0, False, False) == (place[0] < 4))
        agent.step(board, float(right[-1]), True, False)
    assert np.mean(right[-100:]) > 0.85


def test_dqn_learns_a_reward_that_comes_a_step_later():
    agent, right = agents.make_control("dqn", CART, 2, exploration_steps=600), []
    for side in np.random.default_rng(0).integers(2, size=300):
        first = agent.step([side, 0, 0, 0], 0.0, False, False)
        agent.step([side, first, 1, 0], 0.0, False, False)
        right.append(first == side)
        agent.step([0, 0, 0, 1], float(right[-1]), True, False)
    assert np.mean(right[-20:]) > 0.9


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


@pytest.mark.parametrize("name", ["nec", "dqn"])
def test_an_evaluated_agent_does_not_change_and_a_frozen_one_still_records(name):
    agent, twin = (agents.make_control(name, CART, 2, epsilon=0.0) for _ in range(2))
    assert scripted(agent, 0, 600) == scripted(twin, 0, 600)
    agent.evaluating = True
    assert scripted(agent, 600, 650) == scripted(agent, 600, 650)
    assert_same_state(agent, twin)

    agent.evaluating, agent.frozen = False, True
    scripted(agent, 600, 650)
    jax.tree.map(np.testing.assert_array_equal, agent.values.state.weights, twin.values.state.weights)
    assert agent.values.state.timeline.time == 650


def test_a_saved_state_holds_only_what_is_in_use():
    agent = agents.make_control("nec", CART, 2)
    scripted(agent, 0, 100)
    assert sum(array.nbytes for array in agent.get_state()["values"]["arrays"].values()) < 500_000
    assert agent.values.state.timeline.steps.frame.nbytes > 1_500_000


def test_nec_in_lockstep_stores_what_it_stores_alone():
    lanes, alone = (
        [agents.make_control("nec", CART, 2, seed=n) for n in (1, 2)],
        agents.make_control("nec", CART, 2, seed=2),
    )
    for agent in (*lanes, alone):
        agent.frozen = True
    group = Lockstep(lanes)
    assert [group.step([arguments(time)] * 2)[1] for time in range(25)] == scripted(alone, 0, 25)
    ours, theirs = lanes[1].values.state.memory, alone.values.state.memory
    np.testing.assert_array_equal(ours.entries.hash, theirs.entries.hash)
    np.testing.assert_allclose(ours.entries.value, theirs.entries.value, atol=0.02)
    assert ours.count.sum() == 25 - 1 - 3  # One call awaits its return, and three ended an episode.


def test_nec_learns_to_echo_raw_bytes_and_goes_on_exactly_from_its_saved_state():
    def echoed(agent, text):
        reward, right = 0, []
        for byte in text:
            right.append(agent.step(byte, reward) == byte)
            reward = 1 if right[-1] else -1
        return right

    text = Random(0).choices(b"ab;", k=700)
    whole, resumed = (agents.make("nec", seed=seed) for seed in (0, 1))
    echoed(whole, text[:101])
    resumed.set_state(whole.get_state())
    right = echoed(whole, text[101:])
    assert sum(right[-100:]) >= 95
    assert echoed(resumed, text[101:]) == right
    assert_same_state(whole, resumed)


def test_the_window_holds_the_latest_bytes_rewards_and_replies():
    agent = agents.make("dqn", window=2, warm_up=10)
    first, second = agent.step(ord("a"), 0), agent.step(ord("b"), -1)
    assert agent.perceive(ord("c"), 1).observation[0].tolist() == [
        [ord("c"), 1, second],
        [ord("b"), 255, first],
    ]
