"""What can be checked of a GPU or a TPU without one."""

import dataclasses

import jax
import numpy as np
import pytest

import agents
from agents.interface import FrameStack, Observation
from agents.nec.learner import NECLearner
from agents.synthesis.learning import guide, pretraining
from agents.values.agent import ValueAgent
from agents.values.compiled import program

VECTORS, SCREENS = Observation((4,), np.dtype(np.float32)), FrameStack((4, 84, 84), np.dtype(np.uint8))
ON_BYTES = ("controller", "nec-controller", "nec", "dqn")
IN_GYMNASIUM = [
    ("nec", SCREENS, {}),
    ("dqn", SCREENS, {}),
    ("nec", VECTORS, {}),
    ("nec", VECTORS, {"preset": "paper", "kernel": "gaussian", "replacement": "nearest"}),
]


def check(learner, stacked):
    """In deterministic mode on a GPU, a scatter whose indices may repeat runs one row at a time."""
    if isinstance(learner, NECLearner):
        learner = dataclasses.replace(learner, accelerated=True)
    compiled = program(learner, "cpu", stacked)
    record = np.zeros((1,) * stacked + (compiled.record.itemsize,), np.uint8)
    traced = compiled.step["learn"].trace(jax.tree.leaves(compiled.shapes), record)
    for platform in ("cuda", "tpu"):
        text = traced.lower(lowering_platforms=(platform,)).as_text()
        assert "stablehlo.dot_general" in text and "unique_indices = false" not in text


@pytest.fixture(autouse=True)
def learners_alone(monkeypatch):
    """Lowering needs no state, so none is made."""
    monkeypatch.setattr(
        "agents.values.compiled.CompiledLearner.__init__",
        lambda self, learner, *_: setattr(self, "learner", learner),
    )


@pytest.mark.parametrize("name", ON_BYTES)
def test_a_step_on_bytes_lowers_with_no_slow_scatter(name):
    check(agents.make(name).values.learner, stacked=name == "controller")


@pytest.mark.parametrize(("name", "observation", "settings"), IN_GYMNASIUM)
def test_a_step_in_gymnasium_lowers_with_no_slow_scatter(name, observation, settings):
    agent = agents.make_control(name, observation, 3, **settings)
    check(agent.values.learner, stacked=observation is VECTORS)


def test_the_guide_of_the_gradual_agent_lowers():
    functions = guide.compiled(8, 0.01, "cpu")
    state = jax.eval_shape(functions.start, np.uint32(0))
    batch = pretraining.dream(2, seed=0)
    for platform in ("cuda", "tpu"):
        text = functions.update.trace(state, batch).lower(lowering_platforms=(platform,)).as_text()
        assert "stablehlo.dot_general" in text and "unique_indices = false" not in text


def test_no_agent_with_a_compiled_step_is_left_out():
    others = [agents.make(name) for name in agents.SETTINGS if name not in ON_BYTES]
    assert not any(isinstance(agent, ValueAgent) for agent in others)
