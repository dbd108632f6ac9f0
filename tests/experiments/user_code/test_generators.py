"""Learners that draw from the global generators, PyTorch's included."""

import subprocess
import sys

import pytest

from experiments import launch, records
from experiments.settings import CurriculumSettings
from experiments.storage import checkpoint

DRAWING = """
    import random
    import numpy as np

    OFFSET = random.randrange(50)

    class Draws:
        def step(self, byte, reward):
            return OFFSET + random.randrange(50) + int(abs(random.gauss(0, 9))) + np.random.randint(50)
        def get_state(self): return {}
        def set_state(self, state): pass
"""
NETWORK = """
    class Net:
        def __init__(self, dtype="float32"):
            import torch
            self.torch, self.layer = torch, torch.nn.Linear(1, 100, dtype=getattr(torch, dtype))
            self.adam = torch.optim.Adam(self.layer.parameters(), 0.1)
        def step(self, byte, reward):
            logits = self.layer(self.torch.ones(1, dtype=self.layer.weight.dtype))
            reply = int(self.torch.multinomial(logits.softmax(0), 1))
            self.adam.zero_grad()
            logits[reply].backward()
            self.adam.step()
            return reply
        def get_state(self):
            return {"layer": self.layer.state_dict(), "adam": self.adam.state_dict()}
        def set_state(self, state):
            self.layer.load_state_dict(state["layer"])
            self.adam.load_state_dict(state["adam"])
"""


def replies(out, stops, **settings):
    launch.run(CurriculumSettings(max_steps=stops[0], **settings), out)
    for stop in stops[1:]:
        launch.resume(out, max_steps=stop).finish()
    return records.read(out).steps().learner


def test_the_global_generators_are_seeded_and_saved(write_module):
    write_module("mine", DRAWING)
    whole = replies("whole", [40], agent="mine:Draws")
    del sys.modules["mine"]
    assert replies("parts", [9, 20, 40], agent="mine:Draws") == whole
    assert replies("other", [40], agent="mine:Draws", seed=1) != whole
    replies("first", [20], agent="mine:Draws")
    assert replies("second", [20], agent="mine:Draws", agent_from="first") == whole[20:]


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_pytorch_learner_repeats_resumes_and_has_its_version_recorded(write_module, dtype):
    torch = pytest.importorskip("torch")
    write_module("mine", NETWORK)
    settings = {"agent": "mine:Net", "agent_settings": {"dtype": dtype}}
    assert replies("a", [30], **settings) == replies("b", [11, 30], **settings)
    assert replies("c", [30], **settings, seed=1) != records.read("a").steps().learner
    assert records.read("a").result["versions"]["torch"].split("+")[0] == torch.__version__.split("+")[0]


def test_pytorch_is_seeded_also_where_it_is_imported_late(tmp_path):
    (tmp_path / "torch.py").write_text("manual_seed = print")
    code = "from experiments.user_code.generators import seed; seed(1); seed(7); import torch"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"7\n"


def test_tensors_that_version_1_saved_as_arrays_are_given_back(here, write_module):
    pytest.importorskip("torch")
    write_module("mine", NETWORK)
    replies("run", [5], agent="mine:Net")
    saved = checkpoint.read(here / "run")
    weights = saved["agent"]["state"]["layer"]
    saved["agent"]["state"]["layer"] = {name: value.numpy() for name, value in weights.items()}
    header, *rest = checkpoint.encode(saved)
    header = header.replace(b'"format_version": 2', b'"format_version": 1')
    (here / "run/checkpoint.bin").write_bytes(b"".join([header, *rest]))
    with launch.resume("run") as resumed:
        assert resumed.agent.layer.weight.equal(weights["weight"])
