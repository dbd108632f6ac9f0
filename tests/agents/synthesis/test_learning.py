from random import Random

import numpy as np

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library
from agents.synthesis.language.terms import INPUT, constant
from agents.synthesis.learning import compression, pretraining, repair
from agents.synthesis.learning.experience import Sampler
from agents.synthesis.learning.guide import Guide
from agents.synthesis.learning.notation import PLAIN
from agents.synthesis.learning.prediction import predict
from agents.synthesis.search.bank import Bank
from agents.synthesis.search.problem import Known, Problem

from .problems import chain, lists, with_operations

PIECE = (("running totals",), ("wrap", 10))


def test_a_piece_that_recurs_is_named_and_its_users_call_it():
    programs = [chain(("sort",), *PIECE), chain(*PIECE, ("reverse",)), chain(("drop", 1), *PIECE)]
    assert compression.compress(programs[1:], Library().bits) is None
    found = compression.compress(programs, Library().bits)
    assert (found.body, found.argument, found.uses) == (chain(*PIECE), chain(("drop", 1)), 3)
    assert compression.rewrite(programs[1], found.body, "piece") == ("reverse", ("call", "piece", INPUT))


def calling(name):
    return PLAIN.program(("reverse", ("call", name, ("numbers", INPUT))))


def test_a_table_inside_what_is_called_gets_the_entries_that_it_lacks():
    table = terms.table({1: 5, 2: 6})
    library = with_operations(swap=("translate", INPUT, table))
    tables = repair.complete_tables(calling("swap"), ("3 1 4", "9 5 8"), library)
    assert dict(tables[table][1]) == {1: 5, 2: 6, 3: 8, 4: 9}
    assert not repair.complete_tables(calling("swap"), ("3 1 4", "9 7 8"), library)


def test_the_blame_falls_on_a_choice_that_went_the_wrong_way():
    choice = (terms.IF, ("less", ("length", INPUT), constant(4)), chain(("drop", 1)), chain(("sort",)))
    library = with_operations(inner=choice, outer=("rotate", ("call", "inner", INPUT), constant(1)))
    fault = next(repair.faults(calling("outer"), ("4 3 2 1", "3 1 2"), library))
    assert fault == ("inner", (4, 3, 2, 1), (3, 2, 1))


def test_a_rival_wins_where_the_shortest_program_gives_an_odd_answer():
    programs = [chain(("take last", 3)), ("match", INPUT, ("digits",), constant(1))]
    assert predict(programs, "no 12", ["345", "678"], Library()) == "12"


def problem(body):
    inputs = tuple(map(tuple, lists(3)))
    targets = tuple(map(Library().compiled(body), inputs))
    return Problem((Known(INPUT, "numbers", inputs, 0),), "numbers", targets, tuple((x,) for x in inputs))


def work_to_reach(body, guide):
    task = problem(body)
    bank = Bank(task, Library(), [], guide)
    bank.wanted["numbers"] = [{task.targets[0]}.__contains__]
    while task.targets not in bank.seen["numbers"] and bank.work < 3_000_000:
        bank.run(2_000)
    return bank.work


def guide():
    return Guide(0, "cpu", width=8, learning_rate=0.03, batch_size=8, replay_capacity=32)


def test_the_network_as_it_is_born_saves_work():
    body = chain(("sort",), ("stretch", 2), ("drop", 3))
    assert 2 * work_to_reach(body, guide()) < work_to_reach(body, None)


def test_the_network_learns_from_a_program_what_to_try_first():
    body, learner = chain(("deal", 3), ("swap", 2, -3)), guide()
    before, task = work_to_reach(body, learner), problem(body)
    for seed in range(8):
        learner.learn(Sampler(task, Library(), [], Random(seed)).lessons(body, task.targets))
    assert 2 * work_to_reach(body, learner) < before


def test_training_on_dreams_repeats_from_its_seed_and_lowers_the_loss(capsys):
    data = pretraining.dream(512, seed=1)
    np.testing.assert_equal(pretraining.dream(40, seed=1).features, data.features[:40])
    pretraining.train(data, epochs=6, seed=1)
    first, *_, last = (float(line.split()[3].rstrip(",")) for line in capsys.readouterr().out.splitlines())
    assert last < first
