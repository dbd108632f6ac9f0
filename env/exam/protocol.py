"""Turns problems into tasks: a warm-up, then each problem under a made-up name."""

import functools
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from env.draws import Draws
from env.exam.problems import LONGEST_ANSWER, Problem
from env.questions import Question, Quiz, Task, text_question
from env.quiz import NOTED
from env.tower.language import CONSONANTS, VOWELS

MOST_PROBLEMS = 100_000
"""Each needs a made-up name of its own, of which there are about four times as many."""

WARM_UP: tuple[Callable[[bytes], bytes], ...] = (
    lambda word: word,
    lambda word: word[::-1],
    lambda word: word[:1],
    lambda word: word + word,
    lambda word: word[1:],
    lambda word: word,
)
"""The rules of the unscored problems that show how this teacher takes turns."""
WARM_UP_EXAMPLES, WARM_UP_TESTS = 12, 4


def exam_tasks(problems: Sequence[Problem], seed: int) -> tuple[list[Task], list[int]]:
    """The warm-up's tasks, then the problems'; and the problems' indices in the order that was drawn."""
    if len(problems) > MOST_PROBLEMS:
        raise ValueError(f"an exam has at most {MOST_PROBLEMS:,} problems, not {len(problems):,}")
    rng = random.Random(seed)  # The protocol fixes each draw, so this is no `Draws`.
    words, tasks = _made_up_words(rng), []
    for number, rule in enumerate(WARM_UP, 1):
        # The protocol draws one word more than it uses.
        name, *inputs, _ = islice(words, WARM_UP_EXAMPLES + WARM_UP_TESTS + 2)
        examples = tuple((word, rule(word)) for word in inputs)
        train, test = examples[:WARM_UP_EXAMPLES], examples[WARM_UP_EXAMPLES:]
        tasks.append(_task(name, Problem(f"warm-up {number}", train, test)))
    order = rng.sample(range(len(problems)), len(problems))
    return tasks + [_task(next(words), problems[index]) for index in order], order


def _made_up_words(rng: random.Random) -> Iterator[bytes]:
    used = set()
    while True:
        word = "".join(rng.choice((CONSONANTS, VOWELS)[place % 2]) for place in range(rng.randint(4, 6)))
        if word not in used:
            used.add(word)
            yield word.encode()


def _task(alias: bytes, problem: Problem) -> Task:
    quiz = Quiz(len(problem.train), len(problem.test), LONGEST_ANSWER)
    return Task(problem.name, functools.partial(_questions, alias, problem), quiz=quiz)


def _questions(alias: bytes, problem: Problem, rng: Draws) -> Iterator[Question]:
    for number, (given, wanted) in enumerate((*problem.train, *problem.test)):
        question = text_question((alias + b": " + given).decode(), wanted.decode())
        if number >= len(problem.train):
            question.praise = question.correction = f"{NOTED}\n"
        yield question
