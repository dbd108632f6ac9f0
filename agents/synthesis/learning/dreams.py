"""Problems that the agent makes up for itself: random programs on random inputs, as in DreamCoder."""

from collections.abc import Callable, Iterator
from random import Random
from string import ascii_lowercase
from typing import Any

from agents.synthesis.language import terms
from agents.synthesis.language.library import Definition, Library
from agents.synthesis.language.operations import CLASS, PATTERN
from agents.synthesis.language.terms import INPUT, Term, constant
from agents.synthesis.language.texts import SPACE
from agents.synthesis.language.types import NUMBER, NUMBERS, TEXT, TEXTS
from agents.synthesis.learning.experience import Lesson, Sampler, behaviour
from agents.synthesis.search.problem import Known, Problem, size
from agents.synthesis.search.signatures import ROWS

MARKS = "-.\u2500\u2501\u2502\u2503"
PER_INPUTS, NAMED = 30, 8  # Programs dreamed on each set of inputs, and those that may become operations.
GENERATIONS = 5  # Sets of inputs in a world. Each one's programs are operations for the next.
LONGEST = 48
SELDOM = 0.15  # The weight of an operation that is out of place in a world.


def _numbers(rng: Random) -> Callable[[], Any]:
    top, longest = rng.choice((10, 10, 20, 100, 100)), rng.choice((6, 8, 10))

    def draw() -> tuple[int, ...]:
        pool = rng.sample(range(top), rng.choice((4, top, top)))
        return tuple(rng.choices(pool, k=rng.randint(2, longest)))

    return draw


def _word(rng: Random) -> str:
    return "".join(rng.choices(ascii_lowercase, k=rng.randint(3, 8)))


def _record(rng: Random) -> Callable[[], str]:
    def digits(most: int) -> str:
        return str(rng.randrange(10 ** rng.randint(1, most)))

    def token() -> Callable[[], str]:
        fixed = _word(rng)
        return rng.choice(
            [
                *[lambda: _word(rng).title()] * 3,
                lambda: _word(rng),
                lambda: _word(rng)[:3].upper(),
                lambda: SPACE.join(_word(rng).title() for _ in range(rng.randint(1, 3))),
                lambda: fixed,
                *[lambda: digits(4)] * 2,
                *[lambda: f"{digits(4)}.{digits(3)}"] * 2,
            ]
        )

    layout = [
        (token(), rng.choice((SPACE, SPACE, rng.choice(MARKS), rng.choice(MARKS) + SPACE)))
        for _ in range(rng.randint(1, 6))
    ]
    return lambda: "".join(part for make, gap in layout for part in (gap, make()))[len(layout[0][1]) :]


def world(rng: Random) -> Iterator[Lesson]:
    """The lessons of one world, in which all inputs are of one sort."""
    sort = rng.choices(("numbers", "word", "record", "words"), (9, 3, 7, 2))[0]
    kind = {"numbers": NUMBERS, "words": TEXTS}.get(sort, TEXT)
    numbers, vocabulary, library = _numbers(rng), [_word(rng) for _ in range(rng.choice((10, 40)))], Library()
    builds = sort != "record" and rng.random() < 0.6
    library.counts[terms.CALL] = rng.choice((10, 100, 500))
    for _ in range(GENERATIONS):
        draw = {
            "numbers": numbers,
            "word": lambda: _word(rng),
            "record": _record(rng),
            "words": lambda: tuple(rng.choices(vocabulary, k=rng.randint(2, 7))),
        }[sort]
        inputs = tuple(
            sorted((draw() for _ in range(rng.choice((1, 2, ROWS, ROWS, ROWS)))), key=len, reverse=True)
        )
        root = Known(INPUT, kind, inputs, 0)
        problem = Problem((root,), kind, inputs, tuple((each,) for each in inputs))
        sampler = Sampler(problem, library, library.usable(), rng)
        dreamed = [
            each for _ in range(PER_INPUTS) if (each := _program(sampler, root, sort == "record", rng))
        ]
        for program in dreamed:
            yield from sampler.lessons(program.term, program.values)
        for program in dreamed[:NAMED] if builds else ():
            _define(
                program.term, rng.choice(dreamed).term, [draw() for _ in range(4 * ROWS)], kind, library, rng
            )


def _define(term: Term, other: Term, inputs: list[Any], kind: str, library: Library, rng: Random) -> None:
    """Make an operation of a program, or of a choice between two, unless its results dwindle or swell."""
    if rng.random() < 0.2:
        test = (
            ("even", ("length", INPUT)),
            ("less", ("item", INPUT, constant(1)), ("item", INPUT, constant(-1))),
        )
        term = (terms.IF, rng.choice(test), term, other)
    results = [library.compiled(term)(each) for each in inputs]
    if (
        None not in results
        and max(map(len, results)) <= LONGEST / 2
        and 2 * sum(map(len, results)) > sum(map(len, inputs))
    ):
        library.define(
            str(len(library.definitions)), Definition(term, (kind,), kind, behaviour(inputs, results))
        )


def _program(sampler: Sampler, root: Known, record: bool, rng: Random) -> Known | None:
    """A chain of steps, or several one after another, perhaps with literals between them."""
    count = rng.choices((1, 2, 3), (4, 3, 2) if record else (7, 2, 1))[0]
    pieces = [
        each
        for _ in range(count)
        if (each := _chain(sampler, root, record, rng.randint(1, 4 - (count > 1)), rng))
    ]
    if len(pieces) > 1 and rng.random() < (0.7 if record else 0.15):
        literal = (rng.randrange(10),) if root.kind == NUMBERS else rng.choice((SPACE, *MARKS))
        literal = (literal,) if root.kind == TEXTS else literal
        pieces.insert(
            rng.randrange(1, len(pieces)),
            Known(constant(literal), root.kind, (literal,) * len(root.values), 0),
        )
    values = tuple(
        sum(row[1:], row[0]) if root.kind != TEXT else "".join(row)
        for row in zip(*(p.values for p in pieces), strict=True)
    )
    return Known(terms.sequence([each.term for each in pieces]), root.kind, values, 0) if pieces else None


def _chain(sampler: Sampler, root: Known, record: bool, length: int, rng: Random) -> Known | None:
    """So many steps or a few more, of which none is idle, back to the root's type."""
    way = [root]
    for _ in range(6 * length):
        last = way[-1]
        if len(way) > length and last.kind == root.kind:
            return last
        weights = list(sampler.weights(last.kind))
        for at, operator in enumerate(sampler.catalogue.operators(last.kind)):
            cuts = not {PATTERN, CLASS}.isdisjoint(operator.roles) or operator.gives == TEXTS
            if (
                last.kind == TEXT
                and not operator.learned
                and (cuts > record or (record and operator.roles and not cuts))
            ):
                weights[at] *= SELDOM
            if len(way) >= length and operator.gives not in (root.kind, NUMBER):
                weights[at] *= SELDOM
        step = sampler.step(last, weights)
        if step and _is_lively(step, way):
            way.append(step)
    return None


def _is_lively(step: Known, way: list[Known]) -> bool:
    values = step.values
    return (
        all(value is not None and 0 < size(value) <= LONGEST for value in values)
        and all(values != each.values for each in way)
        and len(set(values)) > (len(values) > 1)
        and (step.kind != NUMBERS or max(max(map(abs, value)) for value in values) < 1000)
    )
