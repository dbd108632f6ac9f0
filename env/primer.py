"""The primer: ordinary tasks that show which bytes spell numbers, letters and lists.

A drill goes round its questions in one order, and each instance starts ten questions further on. So a learner
that passes has met them all, however few mistakes it made.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, pairwise
from string import ascii_lowercase

from env.draws import Draws
from env.micro import STREAK
from env.questions import Ask, Question, Task

Exchange = tuple[str, str]


def _drill(exchanges: Sequence[Exchange], stop: str = ".") -> Ask:
    def ask(rng: Draws) -> Iterator[Question]:
        order = rng.shared_by(1_000).shuffled(exchanges)
        for question, answer in islice(cycle(order), rng.instance * STREAK % len(order), None):
            yield Question(question + stop, answer + stop, stop=stop, fact=question, facts=len(order))

    return ask


def _rule(draw: Callable[[Draws], Exchange]) -> Ask:
    def ask(rng: Draws) -> Iterator[Question]:
        while True:
            question, answer = draw(rng)
            yield Question(f"{question}.", f"{answer}.")

    return ask


def _tally(rng: Draws) -> Exchange:
    count = rng.choice(range(1, 13))
    return f"tally: {rng.choice(ascii_lowercase) * count}", str(count)


def _brackets(rng: Draws) -> Exchange:
    numbers = [str(rng.choice(range(100))) for _ in range(rng.choice(range(2, 6)))]
    return f"brackets: {' '.join(numbers)}", f"[{', '.join(numbers)}]"


_ASKS = (
    # Counting, up to the carry into a second place: `next: 9.` is answered by `10.`.
    _drill([(f"next: {number}", str(number + 1)) for number in range(20)]),
    # Numerals stand for counts: `tally: ooo.` is answered by `3.`.
    _rule(_tally),
    # Counting down past zero: `previous: 0.` is answered by `-1.`.
    _drill([(f"previous: {number}", str(number - 1)) for number in range(-9, 11)]),
    # The alphabet: `letter: a.` is answered by `b.`.
    _drill([(f"letter: {letter}", following) for letter, following in pairwise(ascii_lowercase)]),
    # Letter case: `capital: a.` is answered by `A.`.
    _drill([(f"capital: {letter}", letter.upper()) for letter in ascii_lowercase]),
    # A class of letters: `vowel: a.` is answered by `yes.`.
    _drill([(f"vowel: {letter}", "yes" if letter in "aeiou" else "no") for letter in ascii_lowercase]),
    # The notation of lists: `brackets: 3 14.` is answered by `[3, 14].`.
    _rule(_brackets),
    # The decimal point, which therefore cannot be the stop byte: `half: 7!` is answered by `3.5!`.
    _drill([(f"half: {number}", f"{number / 2:g}") for number in range(1, 21)], stop="!"),
    # Tens and units: `digits: 407.` is answered by `4 0 7.`.
    _rule(lambda rng: (f"digits: {(number := rng.choice(range(10, 1_000)))}", " ".join(str(number)))),
)
TASKS = tuple(Task(f"primer{number}", ask) for number, ask in enumerate(_ASKS, 1))
