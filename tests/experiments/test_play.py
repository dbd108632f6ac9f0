import io
import os
import pty
import subprocess
import sys

import pytest

from experiments import play

TASKS = """
import itertools
import env

def fixed(name, question, **options):
    return env.Task(name, lambda rng: itertools.repeat(question), **options)

greet = fixed("greet", env.Question("hi?", "ho.", "yes;", "no;"))
odd = fixed("odd", env.Question("\\x1b\\\\\\n", "\\xe9\\\\ \\n", stop="\\n"))
verify = fixed("verify", env.Question("so.", "true.", "bravo.", "Wrong."), mini=True)
broken = env.Task("broken", lambda rng: iter([env.Question("q", "a.")]))
"""


@pytest.fixture
def game(call, write_module, monkeypatch):
    write_module("played_tasks", TASKS)

    def run(typed, *flags, code=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        printed = call("play", *flags)
        assert printed.code == code
        return printed.out.removeprefix(play.INTRODUCTION).strip() + printed.err

    return run


def test_answers_may_come_in_parts_and_what_follows_their_end_is_not_sent(game):
    assert game("h\no.\r\nx.yz\n", "--tasks", "played_tasks:greet").splitlines() == [
        "Task 1 of 1: greet",
        "",
        'teacher    "hi?"',
        "you      > h",
        "           The teacher is waiting for the rest of the answer.",
        "more     > o.",
        'reward +1  "yes;"',
        "",
        'teacher    "hi?"',
        "you      > x.yz",
        '           The answer ended there, so "yz" was not sent.',
        'reward -1  "no;"',
        "",
        'teacher    "hi?"',
        "you      > ",
        "",
        "Tasks passed: 0 of 1. Right answers: 1 of 2. Steps: 18.",
    ]


def test_the_game_goes_from_task_to_task_and_ends_with_the_last(game):
    tasks = "--tasks", "played_tasks:greet", "played_tasks:verify"
    shown = game("ho.\n" * 20 + "false.\ntrue.\ntrue.\n", *tasks, "--success-threshold", "2")
    assert [line for line in shown.splitlines() if line.startswith(("Task ", "Instance"))] == [
        "Task 1 of 2: greet",
        "Instance solved: 1 of 2 in a row.",
        "Instance solved: task passed.",
        "Task 2 of 2: verify",
        "Instance failed: 0 of 2 in a row.",
        "Instance solved: 1 of 2 in a row.",
        "Instance solved: task passed.",
    ]
    assert 'reward  0  "Wrong. "' in shown and 'reward +1  "bravo. "' in shown
    assert shown.count('teacher    "hi?"') == 20 and shown.count('teacher    "so."') == 3
    assert "Tasks passed: 2 of 2. Right answers: 22 of 23." in shown


def test_any_byte_can_be_read_and_typed_and_none_reaches_the_terminal_raw(game):
    shown = game("€\n\\xe9\\\\ \n", "--tasks", "played_tasks:odd")
    assert r'teacher    "\x1b\\\n"' in shown and "\x1b" not in shown
    assert "is not one byte. Nothing was sent." in shown and "Right answers: 1 of 1." in shown


def test_the_seed_and_the_scramble_change_the_questions(game):
    shown = [game("", "--tasks", "micro7.3", *flags) for flags in ([], [], ["--seed", "1"], ["--scramble"])]
    assert shown[0] == shown[1] != shown[2] and "say: " in shown[2] and "say: " not in shown[3]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--tasks", "micro17"], "unknown task"),
        (["--seed", "-1"], "--seed"),
        (["--tasks", "played_tasks:broken"], "ran out of questions"),
    ],
)
def test_bad_input_names_its_cause(game, flags, cause):
    assert cause in game("a.\n", *flags, code=2)


def test_it_plays_in_a_terminal_until_ctrl_d():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "experiments.play", "--tasks", "micro14"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        screen = b""
        try:
            for prompts in (1, 2):
                while screen.count(b"you      > ") < prompts:
                    screen += os.read(ours, 1_000)
                letter = screen[screen.rindex(b" comes what") - 1]
                os.write(ours, bytes([letter + 1]) + b".\r" if prompts == 1 else b"\x04")
            while b"Steps" not in screen:
                screen += os.read(ours, 1_000)
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
    assert b'reward +1  "good job! ;"' in screen and b"Right answers: 1 of 1." in screen
