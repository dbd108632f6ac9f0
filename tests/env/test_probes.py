import string

import env


@env.task
def secret_shift(rng):
    """It has a hidden fact that it does not declare, and hardly ever repeats a question."""
    shift = rng.choice(range(9))
    while True:
        word = rng.string(string.ascii_lowercase, 9)
        yield env.Question(f"{word}.", f"{word[shift:]}.")


@env.task
def bare(rng):
    """Its feedback is the answer and nothing else."""
    while True:
        digit = rng.choice(string.digits)
        yield env.Question(digit, digit, digit, digit, stop=None)


def probe(teacher, step, count=5, number=0):
    rounds = env.Probes(teacher.tasks, teacher.seed, count).rounds(number)
    return [mark for each in rounds for mark in teacher.interject(each.quiz, step)]


def overheard(tasks, reply=None, **settings):
    teacher, heard = env.Environment(tasks), []

    def step(byte, reward):
        assert reward == 0
        heard.append(byte)
        return reply or env.Expert(teacher).step(byte, reward)

    return probe(teacher, step, **settings), bytes(heard).decode()


def test_tasks_with_hidden_facts_are_not_probed_and_a_repeated_task_is_probed_once():
    tasks = [
        "micro1",
        "micro7.2",
        "micro5.1",
        "micro15",
        secret_shift,
        "micro20",
        "micro7.2",
        "tower1.1",
        bare,
    ]
    assert env.Probes(env.Environment(tasks).tasks, 0, 1).columns == [None, 0, None, None, None, 1, 0, 2, 3]


def test_the_expert_is_always_right_and_the_lesson_goes_on_unchanged():
    teacher = env.Environment(["curriculum", "transfer", "tower(depth=2)"], seed=1, scramble=True)
    teacher.step(32)
    before = teacher.get_state()
    marks = probe(teacher, env.Expert(teacher).step)
    assert marks == [True] * 5 * (23 + 35 + 16) and teacher.get_state() == before


def test_a_probe_tells_nothing_but_where_the_next_question_starts():
    marks, heard = overheard(["micro9.2", "micro14"], reply=ord("."))
    *questions, end = heard.split("noted;")
    assert (marks, len(questions), end) == ([False] * 10, 10, "")
    assert all(each.startswith(("spell: ", "after ")) and each.count(".") == 1 for each in questions)
    assert questions != sorted(questions) != questions[::-1]
    assert len(overheard([bare], reply=ord("x"))[1]) == 5


def test_each_probe_asks_new_questions_and_a_silent_learner_is_cut_off():
    assert len({overheard(["micro7.2"], number=number)[1] for number in (0, 0, 1)}) == 2
    marks, heard = overheard(["micro7.1"], reply=32, count=1)
    assert marks == [False] and heard.endswith("." + " " * 101 + "noted;")
