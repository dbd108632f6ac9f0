"""Users' own learners and tasks."""

import csv

import pytest

from experiments import records


@pytest.fixture(autouse=True)
def mine(write_module):
    write_module(
        "mine",
        """
        import random, sys
        import numpy as np
        import env

        class Echo:
            def __init__(self, seed, shift: int = 0, rate: float = 1):
                print("built with", seed, shift, rate)
                self.shift, self.steps = shift, 0

            def step(self, byte, reward):
                self.steps += 1
                return self.fail() if self.steps == 25 else np.uint8(byte + self.shift)

            def fail(self):
                return 32

        class Raises(Echo):
            def fail(self):
                raise ValueError("my own fault")

        class Exits(Echo):
            def fail(self):
                sys.exit()

        class Illegal(Echo):
            def fail(self):
                return "a" * 10_000

        class Unsavable(Echo):
            get_state = lambda self: {"seen": {1}}
            set_state = lambda self, state: None

        class HalfSaved(Echo):
            get_state = lambda self: {}

        class Needy(Echo):
            def __init__(self, size): ...

        class Clashing(Echo):
            def __init__(self, patience=3):
                super().__init__(patience)

        class Global:
            def step(self, byte, reward):
                return random.randrange(100) + np.random.randint(100)

        @env.task
        def breaks(rng):
            for _ in range(3):
                yield env.Question("a", "a", praise="", stop=None)
            raise ValueError("my own fault")

        def undecorated(rng):
            while True:
                yield env.Question("a", "a", praise="", stop=None)

        formula = env.Task('=1+1,"\\x1b[2J\\n', undecorated)
        several = [formula, "micro4"]
        """,
    )


def test_a_learner_gets_the_seed_and_its_arguments_become_flags(call):
    out = call("curriculum --agent mine:Echo --seed 7 --shift 2 --rate 0.5 --max-steps 5 --out run").out
    record = records.read("run")
    assert "built with 7 2 0.5" in out
    assert record.settings.agent_settings == {"shift": 2, "rate": 0.5}
    assert list(record.steps().learner) == [byte + 2 for byte in record.steps().teacher]


def test_an_argument_named_like_a_flag_takes_a_prefix(call):
    out = call("curriculum --agent mine:Clashing --agent.patience 8 --patience 5").out
    assert "built with 8" in out
    assert "patience of 5 steps" in out


def test_a_learner_that_draws_from_the_global_generators_repeats(call):
    for out, seed in (("a", 1), ("b", 1), ("c", 2)):
        call(f"curriculum --agent mine:Global --max-steps 20 --seed {seed} --out {out}")
    a, b, c = (records.read(out).steps().learner for out in "abc")
    assert a == b != c


@pytest.mark.parametrize(
    ("flags", "steps"), [("mine:Raises --tasks micro4", 24), ("mine:Echo --tasks mine:breaks", 2)]
)
def test_an_error_in_the_users_code_shows_its_traceback_and_keeps_the_results(call, flags, steps):
    code, _, err = call(f"curriculum --out run --agent {flags}")
    record = records.read("run")
    assert code == 1
    assert "Traceback" in err and "mine.py" in err
    assert (record.result["stopped"], record.result["error"]) == ("error", "ValueError: my own fault")
    assert record.result["steps"] == len(record.steps().teacher) == steps
    assert len(list(record.instances())) == steps // 10


@pytest.mark.parametrize(("name", "cause"), [("Illegal", "step 25 is illegal"), ("Exits", "sys.exit")])
def test_a_learner_that_fails_gets_one_short_line(call, name, cause):
    outcome = call(f"curriculum --agent mine:{name} --out run")
    assert outcome.refused(cause, code=1)
    assert len(outcome.err) < 300
    assert records.read("run").result["steps"] == 24


def test_a_state_that_cannot_be_saved_costs_no_results(call):
    assert call("curriculum --agent mine:Unsavable --max-steps 9 --out run").refused("a set", code=1)
    assert records.read("run").result["steps"] == 9


def test_an_import_error_inside_the_users_module_keeps_its_traceback(call, write_module):
    write_module("broken", "import not_installed_anywhere")
    code, _, err = call("curriculum --agent broken:Learner")
    assert code == 1
    assert 'broken.py", line 1' in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--agent mine:Ecko", "did you mean 'Echo'"),
        ("--agent yours:Echo", "no module 'yours'"),
        ("--agent mine.py:Echo", "my_file:MyClass"),
        ("--agent mine:breaks", "not a class"),
        ("--agent mine:HalfSaved", "both get_state and set_state"),
        ("--agent mine:Needy", "argument 'size'"),
        ("--agent mine:Echo --frozen", "attribute frozen"),
        ("--agent silent --tasks mine:undecorated", "@env.task"),
    ],
)
def test_what_cannot_be_loaded_is_named(call, here, flags, cause):
    assert call(f"curriculum {flags}").refused(cause)
    assert not (here / "runs").exists()


def test_a_tasks_name_stays_text_in_the_terminal_and_in_a_spreadsheet(call, here):
    out = call("curriculum --agent expert --tasks mine:several --success-threshold 1 --out run").out
    assert "\x1b" not in out
    with open(here / "run/instances.csv", newline="") as file:
        assert [row["task"] for row in csv.DictReader(file)] == ["'=1+1,\"\\x1b[2J\\n", "micro4"]
    assert [row.task for row in records.read("run").instances()] == ['=1+1,"\x1b[2J\n', "micro4"]
    assert call("curriculum --resume run").code == 0


TYPED = """
    from __future__ import annotations
    from pathlib import Path
    from typing import Literal, Optional

    class Typed:
        def __init__(
            self, clip: float | None = None, depth: Optional[int] = 3, size=None, sizes=(8, 8),
            tags: list[str] = [], mode: Literal["a", "b"] = "a", path: Path | None = None,
            loud: bool | None = None, hook=print, model: Unknown | None = None,
        ):
            print("built with", (clip, depth, size, sizes, tags, mode, path, loud))
        def step(self, byte, reward):
            return 32
"""


def test_arguments_of_every_plain_type_are_flags_and_come_back_on_resuming(call, write_module):
    write_module("typed", TYPED)
    line = "curriculum --agent typed:Typed --max-steps 1"
    assert "(None, 3, None, (8, 8), [], 'a', None, None)" in call(line).out
    flags = "--clip -1e-3 --depth None --size 4 --sizes 2 --tags x y --mode b --path p --no-loud"
    built = "(-0.001, None, 4, (2,), ['x', 'y'], 'b', PosixPath('p'), False)"
    assert built in call(f"{line} {flags} --out run").out
    assert built in call("curriculum --resume run --max-steps 2").out
    assert call(f"{line} --mode c").refused("choose from a, b")
    assert call(f"{line} --hook len").refused("unknown flag")
