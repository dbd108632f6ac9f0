import pickle

import pytest

import env


@env.task
def addn(rng, n=1, mark="+"):
    while True:
        number = rng.choice(range(10))
        yield env.Question(f"{number}{mark}.", f"{number + n}.")


def test_parameters_reach_the_function_and_show_in_the_name():
    tasks = addn, addn(n=2), addn(3), addn(n=4, mark="+")
    assert [task.name for task in tasks] == ["addn", "addn(n=2)", "addn(n=3)", "addn(mark='+',n=4)"]
    questions = [next(task.ask(env.Draws(0))) for task in tasks]
    assert [int(each.answer[:-1]) - int(each.text[0]) for each in questions] == [1, 2, 3, 4]
    assert next(pickle.loads(pickle.dumps(tasks[1])).ask(env.Draws(0))) == questions[1]


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [({"m": 2}, "unexpected keyword argument 'm'"), ({"n": object()}, "name"), ({"n": {"a", "b"}}, "name")],
)
def test_parameters_that_do_not_fit_or_have_no_lasting_name_are_refused(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        addn(**parameters)
