"""Problems in the language's own alphabet, and a way to induce a rule from them."""

import random

from agents.synthesis.language.library import Definition, Library
from agents.synthesis.language.terms import INPUT
from agents.synthesis.learning.experience import behaviour
from agents.synthesis.learning.induction import Induction, Means
from agents.synthesis.search.profiles import profile


def asked(text):
    return f"rule: {text}?"


def lists(count, seed=0, top=30):
    rng = random.Random(seed)
    return [[rng.randrange(top) for _ in range(rng.randint(4, 9))] for _ in range(count)]


def induce(pairs, budget=1_500_000, library=None, guide=None):
    """The best program's function from input to answer, and the induction."""
    library = library or Library()
    induction = Induction([(asked(x), y) for x, y in pairs], Means(library, library.usable(), guide))
    induction.run(budget)
    return lambda text: library.compiled(induction.best().program)(asked(text)), induction


def with_operations(**bodies):
    library, inputs = Library(), [tuple(each) for each in lists(6)]
    for name, body in bodies.items():
        seen = behaviour(inputs, [library.compiled(body)(each) for each in inputs])
        tried = profile(library.compiled(body), [tuple(range(10))])
        library.define(name, Definition(body, ("numbers",), "numbers", seen, tried))
    return library


def chain(*steps):
    """A term that applies the steps to its input, each a name with any constants."""
    term = INPUT
    for name, *values in steps:
        term = (name, term, *(("constant", value) for value in values))
    return term
