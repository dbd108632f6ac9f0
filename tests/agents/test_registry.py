import gc
import string
import subprocess
import sys

import numpy as np
import pytest

import agents


def test_importing_the_package_loads_no_jax():
    code = "import agents, sys; agents.make('random'); sys.exit('jax' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("controler", {}, "did you mean 'controller'"),
        ("controller", {"widht": 8}, "did you mean 'width'"),
        ("controller", {"width": 0}, "width must be an integer from 1"),
        ("controller", {"discount": float("nan")}, "discount must be a finite number from 0 to 1"),
        ("controller", {"first_dropout": 1.0}, "first_dropout must be"),
        ("controller", {"mixed_precision": "no"}, "must be True or False"),
        ("controller", {"models": []}, "at least one model"),
        ("controller", {"models": "map"}, "must be a list"),
        ("controller", {"models": ["mapp"]}, "did you mean 'map'"),
        ("controller", {"models": ["no_such_module:Model"]}, "cannot load the model"),
        ("controller", {"models": ["random:Random"]}, "is not a subclass"),
        ("controller", {"batch_size": 2 * 10**9}, "a batch of 2,000,000,000 would take"),
        ("controller", {"width": 10**6}, "would take"),
        ("silent", {"seed": -1}, "the seed must be"),
        ("silent", {"seed": 0.5}, "the seed must be"),
        ("silent", {"device": "cuda"}, "unknown device 'cuda'"),
    ],
)
def test_bad_input_is_refused_in_one_line(name, arguments, message):
    with pytest.raises(ValueError, match=message) as refusal:
        agents.make(name, **arguments)
    assert "\n" not in str(refusal.value)
    assert gc.isenabled()


def test_silent_sends_spaces():
    agent = agents.make("silent")
    assert {agent.step(byte, -1) for byte in range(256)} == {32}


def replies(agent, count):
    return [agent.step(0, 0) for _ in range(count)]


def test_random_sends_every_printable_byte_and_no_other():
    assert set(replies(agents.make("random"), 2000)) == set(string.printable.encode())


def test_random_follows_its_seed_and_its_saved_state():
    agent, other = agents.make("random", seed=1), agents.make("random", seed=2)
    assert replies(agent, 20) == replies(agents.make("random", seed=1), 20) != replies(other, 20)
    other.set_state(agent.get_state())
    assert replies(other, 20) == replies(agent, 20)


def test_random_takes_every_action_in_gymnasium():
    agent = agents.make_control("random", agents.Observation((4,), np.float32), 3)
    assert {agent.step(None, 0, False, False) for _ in range(100)} == {0, 1, 2}
