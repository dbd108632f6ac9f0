"""Lockstep and the compiled learner under it, with a learner whose results can be worked out by hand."""

from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
import pytest

import agents
from agents.lockstep import Lockstep
from agents.values.agent import ValueAgent
from agents.values.compiled import CompiledLearner
from agents.values.learner import Percept


@dataclass(frozen=True)
class Ledger:
    """Lists every observation in an array. Its value is their sum, plus 100 for each update."""

    period: int = 2
    observation = agents.Observation((), np.int32)

    def init(self, key):
        return {"seen": jnp.zeros(8, jnp.int32), "count": jnp.int32(0), "updates": jnp.int32(0)}

    def update_due(self, calls):
        return calls % self.period == 0

    def step(self, state, percept, learn):
        seen, updates = state["seen"].at[state["count"]].set(percept.observation), state["updates"] + learn
        return {"seen": seen, "count": state["count"] + 1, "updates": updates}, (seen.sum() + 100 * updates)[
            None
        ]


class Clerk(ValueAgent):
    def __init__(self, period=2):
        self.values = CompiledLearner(Ledger(period), seed=0)

    def perceive(self, number):
        return Percept(number, 0, 0)

    def act(self, values):
        return int(values[0])


def test_alone_a_learner_updates_when_due():
    clerk = Clerk()
    assert [clerk.step(number) for number in (1, 2, 3, 4)] == [101, 103, 206, 210]


def test_each_lane_has_its_own_inputs():
    group = Lockstep([Clerk(), Clerk()])
    assert [group.step([(1,), (5,)]) for _ in range(3)] == [[101, 105], [102, 110], [203, 215]]


def test_lanes_may_join_at_different_steps():
    ahead, fresh = Clerk(), Clerk()
    for _ in range(3):
        ahead.step(1)
    group = Lockstep([ahead, fresh])
    assert [group.step([(1,), (5,)]) for _ in range(2)] == [[204, 105], [305, 110]]


def test_one_lane_may_be_frozen():
    clerks = [Clerk(), Clerk()]
    group = Lockstep(clerks)
    clerks[0].frozen = True
    assert group.step([(1,), (1,)]) == [1, 101]


def test_a_finished_agent_keeps_its_state_and_goes_on_alone():
    clerks = [Clerk(), Clerk()]
    group = Lockstep(clerks)
    group.step([(1,), (5,)])
    assert [group.step([None, (5,)]) for _ in range(2)] == [[None, 110], [None, 215]]
    assert clerks[0].step(2) == 103
    with pytest.raises(ValueError, match="lane 0 has left"):
        group.step([(1,), (5,)])


def test_an_agent_that_stepped_alone_is_not_taken_for_its_stale_lane():
    clerk = Clerk()
    group = Lockstep([clerk], lanes=2)
    assert (group.step([(1,)]), clerk.step(2)) == ([101], 103)
    with pytest.raises(ValueError, match="lane 0 has left"):
        group.step([(1,)])


def test_a_state_saved_in_lockstep_goes_on_alone():
    clerks, heir = [Clerk(), Clerk()], Clerk()
    group = Lockstep(clerks)
    for _ in range(3):
        group.step([(1,), (5,)])
    heir.values.set_state(clerks[1].values.get_state())
    assert heir.step(5) == group.step([(1,), (5,)])[1] == 220


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Lockstep([]), "one or more agents"),
        (lambda: Lockstep([agents.make("silent")]), "controller, nec or dqn"),
        (lambda: Lockstep([Clerk(), Clerk(period=3)]), "same settings"),
        (lambda: Lockstep([Clerk()] * 2), "two lanes"),
        (lambda: Lockstep([Clerk(), Clerk()], lanes=1), "lanes must be an integer from 2"),
        (lambda: Lockstep([agents.make("controller")], lanes=10**9), "seeds in lockstep would take"),
    ],
)
def test_what_cannot_step_together_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def trained(seeds, steps=6):
    """The first controller's arrays after some steps: in lockstep, or alone if it is the only one."""
    group = [agents.make("controller", seed=seed) for seed in seeds]
    step = Lockstep(group).step if len(seeds) > 1 else lambda inputs: group[0].step(*inputs[0])
    for count in range(steps):
        step([(97 + count + seed, count % 3 - 1) for seed in seeds])
    return group[0].get_state()["values"]["arrays"]


def test_a_controller_in_lockstep_learns_as_it_does_alone_whatever_its_neighbour():
    beside_one, alone = trained([0, 1]), trained([0])
    np.testing.assert_equal(trained([0, 2]), beside_one)
    for path, array in alone.items():
        error = np.linalg.norm(beside_one[path].astype(float) - array)
        assert error <= 0.02 * np.linalg.norm(array), path
