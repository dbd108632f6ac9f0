import importlib.util

import pytest

from experiments.benchmark import learning, scaling
from experiments.benchmark.bench import Bench, Finished
from experiments.cli.errors import LearnerError


def test_peak_memory_is_the_childs_own(tmp_path):
    held = b"x" * 200_000_000
    small, large = (Bench(tmp_path).python("-c", f"b'x' * {count}") for count in (1, len(held) // 2))
    assert small.megabytes < 60
    assert large.megabytes - small.megabytes == pytest.approx(100, abs=10)


def test_a_command_that_fails_gives_no_figure(tmp_path):
    with pytest.raises(LearnerError, match="failed: error: unknown agent 'nobody'"):
        Bench(tmp_path).command("curriculum", "--agent", "nobody")


class Scripted(Bench):
    """Runs nothing. A run takes 2 s and 1 ms a step; the baseline makes 200 steps a second, and then 300."""

    baselines = (200, 300)

    def python(self, *words, typed="", **variables):
        if "torch_controller" in words[1]:
            rate, *self.baselines = self.baselines
            return Finished(9, 9, f"{rate}\n", self.folder)
        self._baseline = (-float("inf"), 0)
        steps = [words[place + 1] for place, word in enumerate(words) if word == "--max-steps"]
        return Finished(2 + sum(steps[-1:]) / 1000, 100, "", self.folder)


@pytest.mark.parametrize(("torch", "ratio"), [(True, pytest.approx(40_000 / 42 / 250)), (None, None)])
def test_a_rate_counts_the_whole_process_against_the_mean_baseline(tmp_path, monkeypatch, torch, ratio):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: torch)
    assert [figure.ratio for figure in learning.controller(Scripted(tmp_path))] == [ratio]


def test_scaling_compares_a_job_with_ten_times_that(tmp_path):
    time, memory, *_ = scaling.scaling(Scripted(tmp_path))
    assert (time.ratio, memory.ratio) == (pytest.approx(122 / 14), 1)
