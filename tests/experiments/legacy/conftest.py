import json
import socket
import sys
from types import SimpleNamespace

import pytest


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def command(call, here):
    """Runs `experiments.curriculum`, and afterwards forgets the package `learners`."""

    def run(*words, out="run"):
        code, _, error = call("curriculum", *words, "--out", out)
        path = here / out / "result.json"
        return SimpleNamespace(
            code=code, error=error, result=json.loads(path.read_text()) if path.exists() else None
        )

    yield run
    for name in [name for name in sys.modules if name.partition(".")[0] == "learners"]:
        del sys.modules[name]
