import hashlib
import json

import pytest

import env
from env import files
from env.exam import SAMPLE, Problem, exam_tasks, read_problems

GOOD = {"name": "a", "train": [{"input": "x", "output": "y"}], "test": [{"input": "é", "output": ""}]}


def converse(problem, replies):
    """The teacher's bytes and the rewards on one problem, whose made-up name has four letters."""
    task = exam_tasks([problem], seed=1)[0][-1]
    teacher = env.Environment([task])
    heard, rewards = [teacher.reset()], []
    instance = teacher.instance
    for reply in replies:
        byte, reward = teacher.step(reply)
        heard.append(byte)
        rewards.append(reward)
    assert teacher.done
    return bytes(heard[:-1]), "".join(" +-"[reward] for reward in rewards), instance


def test_examples_are_rewarded_and_corrected_and_tests_are_only_noted():
    problem = Problem("p", ((b"a", b"bb"), (b"c", b"d")), ((b"e", b"f"), (b"g", b"h")))
    replies = b"       bb\n             x\n                f\n             \n      "
    heard, rewards, instance = converse(problem, replies)
    assert heard == b"doru: a\n  right\ndoru: c\n wrong: d\ndoru: e\n noted\ndoru: g\nnoted\n"
    assert rewards.rstrip() == "         +              -"
    assert (instance.marks, instance.solved) == ([True, False], False)


def test_speaking_over_the_teacher_costs_a_reward_and_no_mark():
    _, rewards, instance = converse(Problem("p", (), ((b"a", b"b"),)), b"x      b\n     x")
    assert (rewards, instance.solved) == ("-             -", True)


def test_an_answer_is_cut_off_at_a_thousand_bytes():
    problem = Problem("p", (), ((b"a", b"b" * 999),))
    assert converse(problem, b" " * 7 + b"b" * 999 + b"\n" + b" " * 6)[2].solved
    assert not converse(problem, b" " * 7 + b"b" * 1000 + b" " * 6)[2].solved


def test_the_sample_exam_has_a_fixed_stream_which_resumes_at_any_byte():
    tasks, order = exam_tasks(read_problems(SAMPLE), seed=0)
    assert sorted(order) == list(range(12)) != order
    teacher = env.Environment(tasks)
    heard, solved = [teacher.reset()], 0
    while not teacher.done:
        if len(heard) % 97 == 0:
            state, teacher = teacher.get_state(), env.Environment(tasks)
            teacher.set_state(state)
        heard.append(teacher.step(env.Expert(teacher).step(0, 0))[0])
        solved += bool(teacher.ended and teacher.ended.passed)
    assert solved == 18 and "Zürich".encode() in bytes(heard)
    assert hashlib.sha256(bytes(heard)).hexdigest()[:16] == "df1bbc9b22c2c0a5"


def test_a_file_may_have_a_byte_order_mark_blank_lines_other_keys_and_idx(tmp_path):
    other = {"IDX": 7, "Train": [], "test": [{"Input": "a\u2028b", "output": "c"}], "note": 1}
    lines = [json.dumps(GOOD), "", json.dumps(other, ensure_ascii=False)]
    (tmp_path / "f").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert read_problems(tmp_path / "f") == [
        Problem("a", ((b"x", b"y"),), (("é".encode(), b""),)),
        Problem("7", (), (("a\u2028b".encode(), b"c"),)),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{", "not JSON"),
        (b"\xff", "not valid UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        ([], "a problem must be an object"),
        (GOOD, "an earlier problem is named 'a'"),
        (GOOD | {"name": None}, "needs a name or idx"),
        (GOOD | {"train": "x"}, "train must be a list"),
        (GOOD | {"test": []}, "test is empty"),
        (GOOD | {"test": [3]}, "example 1 of test must be an object"),
        (GOOD | {"test": [{"input": "a"}]}, "example 1 of test needs an output that is text"),
        (GOOD | {"train": [{"input": "a\nb", "output": ""}]}, "line feed in its input"),
        (GOOD | {"test": [{"input": "\ud800", "output": ""}]}, "not valid UTF-8"),
        (GOOD | {"test": [{"input": "a", "output": "é" * 500}]}, "past the longest answer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_refused_with_its_number_and_cause(tmp_path, line, cause):
    line = line if isinstance(line, bytes) else json.dumps(line).encode()
    (tmp_path / "f").write_bytes(json.dumps(GOOD).encode() + b"\n\n" + line)
    with pytest.raises(ValueError, match=f"line 3: .*{cause}"):
        read_problems(tmp_path / "f")


def test_a_file_that_is_empty_or_too_large_is_refused(tmp_path):
    with open(tmp_path / "f", "wb") as file:
        with pytest.raises(ValueError, match="holds no problem"):
            read_problems(tmp_path / "f")
        file.truncate(files.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="over 100 MB"):
        read_problems(tmp_path / "f")
