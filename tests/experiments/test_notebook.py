import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import env
from experiments import notebook
from experiments.cli.errors import Failure
from experiments.user_code import inline, loading

PAGE = (Path(__file__).parents[2] / "docs" / "notebooks.md").read_text(encoding="utf-8")
(EXAMPLE,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)

CELL = """
import dataclasses, env
OFFSET, VOWELS = 1, {"a", "e", "i"}

def helper(text):
    return [each for each in text if each in VOWELS and OFFSET]

@dataclasses.dataclass
class Learner:
    width: int = 2

    @property
    def size(self):
        return super().__sizeof__()

    def answer(self, question):
        return "".join(helper(question))
"""


def cell(source):
    exec(source, names := {"__name__": "__main__"})
    return names


def test_the_example_runs_as_a_script_and_again_without_new_runs(here):
    pytest.importorskip("pandas")
    (here / "cells.py").write_text(EXAMPLE.replace("range(2)", "[0]") + "print(table.to_json())")
    first, second = (
        subprocess.run([sys.executable, "cells.py"], capture_output=True, text=True) for _ in "12"
    )
    assert "0 finished, 3 to make" in first.stderr
    assert "3 finished, 0 to make" in second.stderr
    table = json.loads(first.stdout)
    small, large = (table[f"inline:Rote capacity={size} (whole turns)"]["addn(n=2)"] for size in (10, 100))
    assert 0.3 < small < large < table["expert"]["addn(n=2)"] == 1
    assert (here / "accuracy.pdf").read_bytes().startswith(b"%PDF")


def test_a_sweep_of_objects_equals_their_single_runs_and_notices_an_edit(here, call):
    def make(n):
        @env.task
        def plus(rng):
            while True:
                yield env.Question(f"{(number := rng.choice(range(9)))}.", f"{number + n}.")

        return plus

    class Guesser:
        def answer(self, question):
            import random

            return str(int(question[0]) + random.choice([1, 2]))

        def scalars(self):
            return {"loss": 1}

    settings = {"tasks": [make(1), make(2)], "patience": 300, "skip_stuck": True}
    rows = notebook.sweep(Guesser, seeds=[4], out="runs", **settings)
    assert [row["task"] for row in rows if row["floor"]] == ["plus", "plus (2)", "all tasks"]
    assert (
        rows
        == notebook.measures(rows)
        == json.loads(call("measures.__main__ runs --format json").out)["rows"]
    )
    alone, (swept,) = notebook.run(Guesser, seed=4, out="one", **settings), notebook.runs(rows)
    assert alone.result | {"versions": None} == swept.result | {"versions": None}
    figures = notebook.figures(rows)
    assert list(figures) == ["progress", "accuracy", "loss"]
    assert figures["loss"]._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="inline:plus#2 changed"):
        notebook.sweep(Guesser, seeds=[4], out="runs", **settings | {"tasks": [make(1), make(3)]})


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("import", "\n\n# A comment.\nUNUSED = 5\nimport", True),
        ("= 1,", "= 0,", False),
        ('"i"', '"o"', False),
        ("each in V", "each not in V", False),
        ("int = 2", "int = 3", False),
        ('"".join', '"-".join', False),
    ],
)
def test_the_digest_follows_the_code_and_what_it_uses(old, new, same):
    digests = []
    for source in (CELL, CELL.replace(old, new)):
        (reference,) = inline.references([cell(source)["Learner"]])
        digests.append(loading.INLINE[reference].digest)
    assert (digests[0] == digests[1]) == same


def test_each_kind_of_study_gives_its_rows(here):
    for study in (notebook.graduality, notebook.forgetting):
        rows = study("expert", env.find_task("micro4"), seeds=0)
        assert [(row["measure"], row["ratio"]) for row in rows] == [(study.__name__, 1)] * 2
    assert list(notebook.figures(rows))[-1] == "forgetting"
    assert notebook.exam("expert", seeds="3..3", school=False)[0]["solved"] == 1
    assert notebook.run("random", env="CartPole-v1", max_steps=30).result["steps"] == 30


def test_failed_runs_raise_and_can_still_be_measured(here):
    with pytest.raises(Failure, match="1 of 1 runs failed"):
        notebook.sweep(
            cell("class Broken:\n def answer(self, question): 1 / 0")["Broken"], seeds=0, out="runs"
        )
    assert notebook.measures("runs")[0]["agent"] == "inline:Broken (whole turns)"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"max_step": 5}, "did you mean 'max_steps'"),
        ({"width": 5}, "a setting of other agents"),
        ({"tasks": [len]}, "no function decorated with @env.task"),
        ({"tasks": []}, "at least one task"),
        ({"seeds": []}, "seeds is empty"),
        ({"agents": cell("import threading\nclass A:\n lock = threading.Lock()")["A"]}, "cannot be sent"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(here, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        notebook.sweep(**{"agents": "silent"} | arguments)
    assert not list(here.iterdir())
