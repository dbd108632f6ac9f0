"""Using a trained agent: --evaluate, --agent-from with other settings, and `launch.load_agent`."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from experiments import launch, records
from experiments.storage import checkpoint

KEPT = Path(__file__).parent / "kept" / "version-2"


def state_in(folder):
    return checkpoint.read(Path(folder))["agent"]["state"]


@pytest.mark.parametrize(
    "name", ["control-nec", "control-dqn", "curriculum-nec-controller", "curriculum-controller"]
)
def test_an_evaluation_leaves_the_agent_as_it_was_and_resumes_exactly(call, name):
    command = name.split("-")[0]
    assert call(f"{command} --evaluate --max-steps 60 --out whole --agent-from", KEPT / name).code == 0
    call(f"{command} --evaluate --max-steps 25 --out parts --agent-from", KEPT / name)
    call(f"{command} --resume parts --max-steps 60")
    assert records.read("parts").result == records.read("whole").result
    np.testing.assert_equal(state_in("parts"), state_in(KEPT / name))


def test_an_evaluated_controller_teaches_its_models_nothing():
    agent = launch.load_agent(KEPT / "curriculum-nec-controller")
    before = agent.get_state()
    for byte in b"evaluated":
        agent.step(byte, 1)
    for part in ("models", "values", "verdicts", "unscored", "exploration"):
        np.testing.assert_equal(agent.get_state()[part], before[part])


def test_an_evaluation_explores_only_as_asked(call):
    for flags in ("--out plain", "--epsilon 0 --out none", "--epsilon 1 --out all"):
        assert call(f"control --evaluate --max-steps 40 {flags} --agent-from", KEPT / "control-dqn").code == 0
    plain, none, every = (records.read(name).result["transcript_sha256"] for name in ("plain", "none", "all"))
    assert plain == none != every


def test_a_saved_agent_takes_the_settings_that_fit_its_state_and_refuses_others(call):
    shutil.copytree(KEPT / "control-dqn", "saved")
    assert call("control --agent-from saved --learning-rate 0 --max-steps 20 --out run").code == 0
    assert records.read("run").settings.agent_settings["learning_rate"] == 0
    before, after = (state_in(name)["values"]["arrays"] for name in ("saved", "run"))
    np.testing.assert_array_equal(*(each["weights/params/hidden_0/kernel"] for each in (before, after)))
    assert after["timeline/time"] > before["timeline/time"]
    assert call("control --agent-from saved --width 5").refused("width")


def test_a_loaded_agent_plays_as_its_evaluation_does(call):
    call("control --evaluate --max-steps 500 --out run --agent-from", KEPT / "control-dqn")
    agent, cart = launch.load_agent(KEPT / "control-dqn"), launch.load_environment(KEPT / "control-dqn")
    inputs, steps = (cart.reset(seed=0)[0], 0.0, False, False), 0
    while not any(inputs[2:]):
        inputs, steps = cart.step(agent.step(*inputs))[:4], steps + 1
    assert steps == records.read("run").result["episodes"][0]["steps"]
