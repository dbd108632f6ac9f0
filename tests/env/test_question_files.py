import itertools
import pickle

import pytest

import env
from env import files

TABLE = {
    "What is pi?": "3.14",
    "Minnesota, its capital?": "St. Paul",
    "Столица России?": "Москва",
    "Café?": "5",
}
CSV = (
    'question,answer\nWhat is pi?,3.14\n"Minnesota, its capital?",St. Paul\nСтолица России?,Москва\nCafé?,5\n'
)
JSONL = """{"question": "What is pi?", "answer": 3.14}
{"Answer": "St. Paul", "Question": "Minnesota, its capital?", "source": null}

{"question": "Столица России?", "answer": "Москва"}
{"question": "Caf\\u00e9?", "answer": 5}"""


def saved(folder, text, name="facts.csv"):
    (folder / name).write_bytes(text.encode(errors="surrogateescape"))
    return folder / name


def first(path, count):
    return list(itertools.islice(env.find_task(path).ask(env.Draws(0)), count))


def text(symbols):
    return symbols.encode("latin-1").decode()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CSV, "facts.csv"),
        ("\ufeff" + CSV.replace("\n", "\r\n").replace("question,answer", "Question , ANSWER"), "facts.CSV"),
        (CSV.replace("\n", "\r").replace("é", "e\u0301").replace("St. ", "St.\xa0"), "facts.csv"),
        (
            "sep=;\nMy facts\n\n" + CSV.replace("?,", "?;").replace('",', '";').replace("n,", "n;"),
            "facts.csv",
        ),
        (CSV.replace("?,", "?\t").replace('",', '"\t').replace("n,", "n\t"), "facts.csv"),
        (CSV.replace("\n", ",\n") + ",,\n  \n", "facts.csv"),
        ("answer,note,question\n" + "".join(f' {a} ,x, "{q}"\n' for q, a in TABLE.items()), "facts.csv"),
        (JSONL, "facts.jsonl"),
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, content, name):
    path = saved(tmp_path, content, name)
    assert {text(each.text): text(each.answer) for each in first(path, 4)} == {
        f"{question}\n": f"{answer}\n" for question, answer in TABLE.items()
    }
    assert env.find_task(path).name == name.lower()


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (CSV + "Why?,\n", "f.csv", "line 6: the row has no answer"),
        (CSV + "\n,yes\n", "f.csv", "line 7: the row has no question"),
        (CSV + "Pi?,3,14\n", "f.csv", "line 6: the row has more cells"),
        (CSV + 'Two?,"a\nb"\n', "f.csv", "line 6: the row's answer has a line break"),
        (CSV + '"Open?,a\nb,c\n', "f.csv", "line 6: it is not CSV"),
        (CSV + "Caf\udce9?,a\n", "f.csv", "line 6: its text is not valid UTF-8"),
        (CSV + "a" * 100_001 + ",b", "f.csv", "line 6: the row's question is over 100,000"),
        ("question,answer,answer\n", "f.csv", "line 1: the header has two columns"),
        ("q,a\n1,2\n", "f.csv", "the columns question and answer"),
        ("question,answer\n", "f.csv", "holds no question"),
        (JSONL + "\n{", "f.jsonl", "line 6: it is not JSON"),
        ("[1]", "f.jsonl", "line 1: a row must be an object"),
        ('{"question": "a", "answer": null}', "f.jsonl", "line 1: the row has no answer"),
        ('{"question": "a", "answer": ["b"]}', "f.jsonl", "must be text or a number"),
        ('{"question": "a", "answer": "\\ud800"}', "f.jsonl", "not valid UTF-8"),
        (CSV, "f.xlsx", "must be saved as .csv"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_row_is_named(tmp_path, content, name, cause):
    with pytest.raises(ValueError, match=cause):
        env.Environment([str(saved(tmp_path, content, name))])


def test_a_file_past_the_limit_and_an_absent_one_are_refused(tmp_path):
    with pytest.raises(ValueError, match=r"cannot read .*No such file"):
        env.find_task(tmp_path / "large.csv")
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(files.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="over 100 MB"):
        env.find_task(tmp_path / "large.csv")


def test_a_question_with_two_rows_takes_either_answer(tmp_path):
    (question,) = first(saved(tmp_path, "question,answer\nA vowel?,a\nA vowel?,e\n"), 1)
    assert [question.is_right(f"{each}\n") for each in "aeb"] == [True, True, False]


def test_an_edited_file_is_read_again(tmp_path):
    for answer in ("1", "22"):
        assert first(saved(tmp_path, f"question,answer\nx,{answer}"), 1)[0].answer == f"{answer}\n"


def test_long_rows_leave_time_for_a_streak(tmp_path):
    teacher = env.Environment([saved(tmp_path, f"question,answer\n{'x' * 2000},y")], success_threshold=1)
    teacher = pickle.loads(pickle.dumps(teacher))
    expert = env.Expert(teacher)
    while not teacher.ended:
        teacher.step(expert.step(0, 0))
    assert teacher.ended.passed
