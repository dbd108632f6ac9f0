import pytest


@pytest.mark.parametrize(
    ("words", "replacement"),
    [
        ("-v ConsoleView", "--watch"),
        ("--view=ConsoleView", "experiments.play"),
        ("--curses", "--watch"),
        ("-w", "--watch"),
        ("-d 0.1", "--watch-rate"),
        ("-d0.1", "--watch-rate"),
        ("--bit-mode", "leave it out"),
        ("--max-reward-per-task 10", "--patience"),
    ],
)
def test_a_retired_flag_gets_a_line_that_names_its_replacement(command, words, replacement):
    ended = command("--agent", "silent", *words.split())
    assert (ended.code, ended.error.count("\n"), ended.result) == (2, 1, None)
    assert "is retired" in ended.error and replacement in ended.error
