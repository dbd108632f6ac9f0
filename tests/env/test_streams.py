"""The teacher's stream is pinned: published results depend on it, on every version of Python."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("hash_seed", ["0", "12345"])
def test_each_tasks_stream_has_its_recorded_hash_under_any_hash_seed(hash_seed):
    printed = subprocess.check_output(
        [sys.executable, HERE / "streams.py"], env=os.environ | {"PYTHONHASHSEED": hash_seed}
    )
    assert json.loads(printed) == json.loads((HERE / "streams.json").read_text())
