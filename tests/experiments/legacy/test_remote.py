"""The remote learner, against a real client process on loopback."""

import contextlib
import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import env
from experiments.cli.errors import LearnerError
from experiments.legacy import process, remote

CLIENT = [sys.executable, str(Path(__file__).with_name("client.py"))]


@pytest.fixture
def launch(command, port, tmp_path, monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0.1)

    def run(habit, *words):
        launched = "--learner-cmd", shlex.join([*CLIENT, habit]), "--learner-port", port
        ended = command("-l", "learners.base.RemoteLearner", *launched, *words)
        wait_until(lambda: not survivors(tmp_path))
        return ended

    return run


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def survivors(folder):
    alive = []
    for pid in (folder / "pids").read_text().split():
        with contextlib.suppress(psutil.NoSuchProcess):
            alive += [pid] * (psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE)
    return alive


def has_received(folder, steps):
    return (folder / "received").exists() and (folder / "received").read_text().count("\n") >= steps


def test_the_learner_gets_each_reward_and_character_and_is_ended_with_the_run(launch, tmp_path):
    ended = launch("echo", "--tasks", "micro2", "--max-steps", 100)
    teacher, expected = env.Environment(["micro2"]), []
    byte, reward = teacher.reset(), 0
    for _ in range(100):
        expected.append(f"{reward} {byte}")
        byte, reward = teacher.step(byte)
    assert (ended.code, ended.error) == (0, "")
    assert (tmp_path / "received").read_text().splitlines() == expected


@pytest.mark.parametrize(
    ("habit", "cause", "steps"),
    [
        ("absent", "exited with code 4", 0),
        ("rude", "must first send hello, not b'hi'", 0),
        ("die", "exited with code 3", 20),
        ("0x", "sent b''", 20),
        ("0x6162", "sent b'ab'", 20),
        ("0xff", "one character in UTF-8", 20),
        ("0xe282ac", "a code from 0 to 255", 20),
        ("parts", "several parts", 20),
        ("flood", "over 65,536 bytes", 20),
    ],
)
def test_a_learner_that_fails_ends_the_run_with_its_cause_and_saved_results(launch, habit, cause, steps):
    ended = launch(habit)
    assert (ended.code, ended.error.count("\n")) == (1, 1) and cause in ended.error
    assert (ended.result["steps"], ended.result["stopped"]) == (steps, "error")


def test_a_learner_that_replies_too_often_is_caught(launch):
    assert "out of turn" in launch("twice").error


@contextlib.contextmanager
def connected(port, folder, habit, **options):
    """A learner that the user started, ready for its first step."""
    with contextlib.closing(remote.RemoteLearner(port=port, **options)) as learner:
        client = subprocess.Popen([*CLIENT, habit, str(port)], cwd=folder)
        try:
            yield learner, client
        finally:
            client.kill()
            client.wait()


def test_all_256_bytes_cross_the_socket_and_a_lost_connection_is_noticed(port, tmp_path):
    with connected(port, tmp_path, "echo") as (learner, client):
        assert [learner.step(byte, 0) for byte in range(256)] == list(range(256))
        client.kill()
        client.wait()
        with pytest.raises(LearnerError, match="closed its connection"):
            learner.step(0, 0)


def test_a_learner_that_stalls_and_ignores_sigterm_is_killed(launch, monkeypatch):
    # The short limit starts with the stall, so that a slow start on a busy machine does not count.
    step, steps = remote.RemoteLearner.step, iter(range(100))

    def impatient(learner, byte, reward):
        if next(steps) == 20:
            learner._timeout = 0.3
        return step(learner, byte, reward)

    monkeypatch.setattr(remote.RemoteLearner, "step", impatient)
    ended = launch("stall")
    assert (ended.code, ended.result["steps"]) == (1, 20) and "sent no reply within 0.3 s" in ended.error


def test_a_learner_that_never_comes_ends_the_run(command, port):
    ended = command("--learner-port", port, "--learner-timeout", 0.2)
    assert ended.code == 1 and f"did not connect to tcp://127.0.0.1:{port}" in ended.error


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_run_that_is_interrupted_or_killed(port, tmp_path, number):
    flags = [
        "--learner-cmd",
        shlex.join([*CLIENT, "echo"]),
        "--learner-port",
        str(port),
        "--patience",
        "999999999",
    ]
    with subprocess.Popen([sys.executable, "-m", "experiments.curriculum", *flags], cwd=tmp_path) as run:
        try:
            wait_until(lambda: has_received(tmp_path, 20))
            run.send_signal(number)
            assert run.wait(60) == (130 if number == signal.SIGINT else -number)
        finally:
            run.kill()
    wait_until(lambda: not survivors(tmp_path))


@pytest.mark.parametrize("options", [{}, {"address": "localhost"}])
def test_the_socket_listens_on_loopback_alone(port, options):
    with contextlib.closing(remote.RemoteLearner(port=port, **options)):
        ours = [each.laddr for each in psutil.Process().net_connections() if each.status == "LISTEN"]
    assert [address.ip for address in ours if address.port == port] == ["127.0.0.1"]


def test_a_port_in_use_is_named_and_nothing_is_launched(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        ended = command("--learner-port", port, "--learner-cmd", "touch launched")
    assert ended.code == 2 and f"{port}: Address already in use" in ended.error
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--learner-port", 70_000, "from 1 to 65535"),
        ("--learner-timeout", 0, "above 0"),
        ("--learner-address", "no such interface", "cannot listen"),
        ("--learner-cmd", "./absent", "No such file"),
        ("--learner-cmd", "'unclosed", "No closing quotation"),
        ("--learner-cmd", " ", "is empty"),
    ],
)
def test_bad_settings_are_refused_before_any_work(command, port, flag, value, cause):
    words = {"--learner-port": port, flag: value}
    ended = command(*(word for pair in words.items() for word in pair))
    assert (ended.code, ended.error.count("\n"), ended.result) == (2, 1, None) and cause in ended.error


def test_without_pyzmq_the_extra_is_named(command, port, monkeypatch):
    monkeypatch.setitem(sys.modules, "zmq", None)
    ended = command("--learner-port", port)
    assert ended.code == 2 and ".[remote]" in ended.error
