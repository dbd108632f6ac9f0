import env


def lines(teacher, learner, rewards):
    return [line[9:] for line in env.format_dialogue(teacher, learner, rewards).splitlines()]


def test_utf_8_reads_as_text_and_the_lines_stay_aligned():
    question, answer = "Где?\n".encode(), "東京\n".encode()
    teacher, learner = question + b" " * 6 + b"ok", b" " * 7 + answer + b"  "
    assert lines(teacher, learner, [0] * 13 + [1, 0, 0]) == ["Где?·    ok", "    東京·  ", "        +  "]


def test_speaking_over_a_word_keeps_each_reply_above_its_reward():
    assert lines("да!".encode(), b"x  y ", [-1, 0, 0, -1, 0]) == ["да  !", "x  y ", "-  - "]


def test_other_bytes_and_control_characters_are_dots():
    assert env.printable(b"\xe9\x1b" + "\u202ea".encode()) == "···a"
