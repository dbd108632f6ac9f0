import itertools

import pytest

import env
from env.exam import SAMPLE, exam_tasks, read_problems


class Scripted:
    def __init__(self, answer):
        self.answer, self.heard = answer, []

    def feedback(self, text, reward):
        self.heard.append((text, reward))


def play(teacher, learner, questions=None):
    """What the teacher sent, and the rewards, until so many turns are over or the last task is passed."""
    stepper, byte = env.WholeTurns(teacher, learner), teacher.reset()
    sent, rewards = bytearray(), []
    while not teacher.done and len(learner.heard) != questions:
        sent.append(byte)
        byte, reward = teacher.step(stepper.step(byte, 0))
        rewards += [reward] * abs(reward)
    return sent, rewards


def knowing(teacher):
    def answer(_):
        question = teacher.instance.question
        symbols = question.answer.removesuffix(question.stop or question.closing)
        return bytes(map(teacher.cipher.get, symbols)).decode(question.encoding)

    return Scripted(answer)


def one(question, answer):
    teacher = env.Environment([env.Task("one", lambda rng: itertools.repeat(question))])
    play(teacher, learner := Scripted(lambda _: answer), questions=1)
    return learner.heard[0][1]


@pytest.mark.parametrize("scramble", [False, True])
def test_right_answers_without_their_stop_byte_pass_every_task_and_never_speak_over_the_teacher(scramble):
    tasks = [*env.task_names(), "tower(depth=2)", *exam_tasks(read_problems(SAMPLE), 0)[0]]
    teacher = env.Environment(tasks, success_threshold=1, scramble=scramble)
    _, rewards = play(teacher, learner := knowing(teacher), questions=5000)
    assert teacher.done
    assert rewards == [reward for _, reward in learner.heard if reward] == [1] * len(rewards)


@pytest.mark.parametrize("task", ["micro5.10", "micro7.2", "mini1"])
def test_questions_and_feedback_are_the_bytes_that_the_teacher_sent(task):
    asked = []
    learner = Scripted(lambda question: asked.append(question) or "")
    sent, _ = play(env.Environment([task], scramble=True), learner, questions=6)
    turns = [question + text for question, (text, _) in zip(asked, learner.heard, strict=True)]
    assert sent.decode().replace(" ", "").startswith("".join(turns[:5]).replace(" ", ""))
    assert {reward for _, reward in learner.heard} == {0 if task == "mini1" else -1}


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (env.Question("q", "é."), ["é", "é.", "é. Because"], ["", "é ", "→"]),
        (env.Question("q", "?", stop=None), ["?"], ["", "?!", "→"]),
        (env.Question("q", " ", stop=None), ["", " "], ["  ", "."]),
        (env.Question("q", "\0", stop=None), ["\0"], ["\0\0"]),
        (env.Question("q", "53.", stop=None, closing="."), ["53", "53."], ["5", "531", "53.1"]),
        (env.text_question("q", "3.1 Юг"), ["3.1 Юг", "3.1 Юг\n"], ["3", "\ud800"]),
    ],
)
def test_an_answer_is_right_only_as_a_whole_or_up_to_its_stop_byte(question, right, wrong):
    assert [one(question, answer) for answer in right + wrong] == [1] * len(right) + [-1] * len(wrong)


def test_an_answer_without_end_runs_into_the_time_out():
    assert one(env.Question("q", "a."), "a" * 20_000) == 0


def test_an_answer_that_is_no_text_is_illegal():
    with pytest.raises(env.IllegalReply, match="must return a str, not None"):
        one(env.Question("q", "a."), None)
