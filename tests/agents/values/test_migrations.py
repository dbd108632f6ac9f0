"""version-1.npz holds small agents as release 0.1 saved them, and the values that each gave a probe."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

import agents
from agents import generators

KEPT = np.load(Path(__file__).with_name("version-1.npz"))


def translated(name, kind):
    arrays = {key.split()[2]: KEPT[key] for key in KEPT if key.startswith(f"{name} {kind} ")}
    saved, probe, values = json.loads(arrays.pop("json").item()), arrays.pop("probe"), arrays.pop("values")
    settings = agents.schema(name).upgraded_settings(saved["settings"], 1)
    if kind == "bytes":
        agent = agents.make(name, **settings)
    else:
        agent = agents.make_control(name, agents.Observation(probe.shape, probe.dtype), 3, **settings)
    state = saved["state"] | {"generator": generators.save(Random(0)), "window": probe}
    agent.set_state(state | {"values": state["values"] | {"arrays": arrays}})
    return agent, probe.reshape(agent.values.learner.observation.shape), values, arrays


@pytest.mark.parametrize(
    ("name", "kind"),
    [("dqn", kind) for kind in ("vectors", "grey", "image", "strip", "screen", "bytes")]
    + [("nec", kind) for kind in ("vectors", "screen", "bytes")],
)
def test_a_translated_agent_gives_the_values_that_it_gave(name, kind):
    agent, probe, values, _ = translated(name, kind)
    agent.evaluating = True
    assert np.ptp(values) > 1e-3
    np.testing.assert_allclose(agent.values.step(probe, 0, 0.0), values, atol=1e-4)


def test_a_translated_dqn_replays_its_latest_steps():
    agent, *_, old = translated("dqn", "vectors")
    steps = agent.get_state()["values"]["arrays"]
    newest = (old["replay/written"] - 1) % 16
    assert steps["timeline/time"] == 16
    np.testing.assert_array_equal(steps["timeline/steps/frame"][14], old["replay/rows/o_tm1"][newest])
    assert steps["timeline/steps/reward"][15] == old["replay/rows/r_t"][newest]


def test_a_translated_nec_rehearses_its_entries_to_the_values_that_they_have():
    agent, probe, *_ = translated("nec", "vectors")
    before = agent.get_state()["values"]["arrays"]
    for _ in range(8):
        agent.step(probe, 0.0, False, True)
    after = agent.get_state()["values"]["arrays"]
    np.testing.assert_array_equal(after["memory/count"], before["memory/count"])
    np.testing.assert_allclose(after["memory/entries/value"], before["memory/entries/value"], atol=0.005)
    assert not np.array_equal(after["memory/keys"], before["memory/keys"])
