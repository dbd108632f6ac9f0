import contextlib
import os
import tempfile

import filelock
import pytest

from experiments.sweeping import accelerators, local


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(accelerators, "count", lambda device: 3)


@pytest.mark.parametrize(("visible", "taken"), [("", "01201"), ("5,2", "52525")])
def test_processes_take_the_visible_gpus_in_turn(monkeypatch, visible, taken):
    def claim(stack):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)  # As each process inherits it.
        stack.enter_context(accelerators.claimed("gpu"))
        return os.environ["CUDA_VISIBLE_DEVICES"]

    for _ in range(2):
        with contextlib.ExitStack() as stack:
            assert "".join(claim(stack) for _ in taken) == taken


def test_a_tpu_admits_one_process_at_a_time():
    with accelerators.claimed("tpu"), pytest.raises(filelock.Timeout):
        accelerators._lock("tpu").acquire(timeout=0)


def test_a_sweep_on_a_tpu_starts_one_worker(call, monkeypatch):
    counts = []

    def make(batches, count, home):
        counts.append(count)
        raise KeyboardInterrupt

    monkeypatch.setattr(local, "make", make)
    call("sweep --agents silent --device tpu --workers 4")
    assert counts == [1]
