"""Users' own tasks: they get the standard scoring, and their mistakes are named."""

import dataclasses
import itertools

import pytest

import env

from .playing import MINI, Pupil


def asking(question, **options):
    return env.Task("mine", lambda rng: itertools.repeat(question), **options)


def test_a_users_task_gets_the_standard_scoring():
    @env.task
    def shout(rng):
        while True:
            word = rng.choice(env.WORDS)
            yield env.Question(f"shout {word}.", f"{word.upper()}\xe9.")

    pupil = Pupil(shout)
    question = pupil.answer(right=False)
    assert pupil.heard == f"{question.text}wrong! {question.answer};{pupil.question.text}"
    for _ in range(10):
        pupil.answer(right=True)
    assert pupil.results == [("shout", 0, True, False, 11, 10)]


@pytest.mark.parametrize("name", env.task_names())
def test_the_built_in_tasks_would_pass_as_a_users(name):
    teacher = env.Environment([dataclasses.replace(env.find_task(name))], 0, 200 if name in MINI else 10)
    expert = env.Expert(teacher)
    while not teacher.done:
        teacher.step(expert.step(0, 0))
        assert teacher.ended is None or teacher.ended.solved


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (env.Task("mine", lambda rng: env.Question("q", "a.")), "must yield its questions"),
        (env.Task("mine", lambda rng: iter([])), "ran out of questions"),
        (asking(("q", "a.")), "not an env.Question"),
        (asking(env.Question("q", 5)), "must be of type str, not 5"),
        (asking(env.Question("", "a.")), "may be empty"),
        (asking(env.Question("q", "a.", correction="€")), "'€' in '€' is not one byte"),
        (asking(env.Question("q", "a")), "must end at its first '.'"),
        (asking(env.Question("q", "1.5.")), "must end at its first '.'"),
        (asking(env.Question("q", "a!!", stop="!!")), "must end at its first '!!'"),
        (asking(env.Question("q", "a.", fact=1, facts=1)), "fact must be a str"),
        (asking(env.Question("q", "a.", fact="q")), "give the instance's number of them"),
        (asking(env.Question("q", "a", stop=None), mini=True), "needs a stop byte"),
    ],
)
def test_a_faulty_question_names_its_task_and_its_fault(task, message):
    with pytest.raises(env.TaskError, match=f"task mine.*{message}"):
        env.Environment([task])


def test_a_task_that_runs_dry_later_says_so():
    pupil = Pupil(env.Task("mine", lambda rng: iter([env.Question("q", "a.")])))
    with pytest.raises(env.TaskError, match="ran out"):
        pupil.send("a.")


def test_a_task_that_draws_from_elsewhere_cannot_be_restored():
    numbers = itertools.count()
    teacher = env.Environment([env.Task("mine", lambda rng: (env.Question(f"{n}", "a.") for n in numbers))])
    with pytest.raises(env.TaskError, match="no longer asks"):
        teacher.set_state(teacher.get_state())


@pytest.mark.parametrize("arguments", [("", iter), ("mine", None), ("mine", iter, 0)])
def test_a_task_needs_a_name_a_function_and_a_cut_off(arguments):
    with pytest.raises((TypeError, ValueError)):
        env.Task(*arguments)
