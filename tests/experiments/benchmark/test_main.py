import importlib.util
import os
import subprocess
import sys

import pytest

from experiments.benchmark import lessons
from experiments.benchmark.__main__ import main
from experiments.benchmark.bench import Bench


def test_the_chosen_sections_print_their_figures(capsys):
    assert main(["--sections", "teacher", "loop", "interfaces", "--size", "0.001"]) == 0
    out = capsys.readouterr().out
    for work in ("Environment.step", "gymnasium.make", "run loop", "command line", "2017 class"):
        assert any(work in line and "empty calls a step" in line for line in out.splitlines())
    assert ("ZeroMQ" in out) == bool(importlib.util.find_spec("zmq"))
    assert "controller" not in out
    assert "at most" not in out  # The targets are for the full size.


def test_whole_turns_are_timed_beside_the_expert_and_files_at_two_sizes(tmp_path):
    bench = Bench(tmp_path, size=0.001, cpu_time=True)
    figures = next(lessons.turns(bench)), next(lessons.files(bench))
    assert [(each.work, each.at_most) for each in figures] == [
        ("whole turns on the 46 tasks", 2),
        ("a `.csv` file of 20 rows", 11),
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--sections", "controler"], "did you mean 'controller'"), (["--size", "0"], "--size must be")],
)
def test_bad_flags_are_refused_before_any_work(capsys, words, message):
    assert main(words) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert message in error


@pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="needs torch")
def test_the_baseline_prints_its_rate():
    command = [sys.executable, "-m", "experiments.benchmark.torch_controller", "2"]
    # PyTorch's threads wait for each other, which takes long on a busy machine.
    assert float(subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"})) > 0
