"""Fixtures for the commands: a current folder with a user's modules in it, and the commands in-process."""

import importlib
import sys
import textwrap
from typing import NamedTuple

import pytest


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    def refused(self, cause, code=2):
        """Whether it failed with one line that holds the cause."""
        return self.code == code and len(self.err.splitlines()) == 1 and cause in self.err


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder. The modules that a test loads from it are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


@pytest.fixture
def write_module(here):
    def write(name, source):
        (here / f"{name}.py").write_text(textwrap.dedent(source))

    return write


@pytest.fixture
def call(here, capsys):
    """`call("curriculum --agent silent")` runs that command. Further words are passed as they are."""

    def run(line, *more):
        name, *words = line.split()
        code = importlib.import_module(f"experiments.{name}").main([*words, *map(str, more)])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def files_in():
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir()}
