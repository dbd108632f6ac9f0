import json
import sys
from types import SimpleNamespace

import pytest

from experiments import curriculum


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `experiments.curriculum` in an empty folder, which has no `learners` package imported from it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*words, out="run"):
        code = curriculum.main([*map(str, words), "--out", out])
        result = tmp_path / out / "result.json"
        printed = capsys.readouterr()
        return SimpleNamespace(
            code=code,
            out=printed.out,
            error=printed.err,
            result=json.loads(result.read_text()) if result.exists() else None,
        )

    yield run
    for name in [name for name in sys.modules if name.partition(".")[0] == "learners"]:
        del sys.modules[name]
