from itertools import pairwise

import pytest

from agents.gradual.examples import Example
from agents.gradual.models import precedents
from agents.gradual.models.facts import Facts, Tables
from agents.gradual.models.precedents import Precedents
from agents.gradual.models.rules import Rules
from agents.gradual.models.trials import Trials
from agents.gradual.settings import GradualSettings
from agents.gradual.workshop import Workshop


def told(question, answer):
    return Example(question, answer, None, False)


def teach(model, example, proposed=None):
    model.learn(example, proposed, may_search=True)


def test_a_fact_from_before_a_change_is_proposed_without_evidence():
    facts = Facts()
    teach(facts, told(b"k.", b"1"))
    assert facts.propose(b"k.") == (b"1", 1)
    assert facts.contradicts(told(b"k.", b"2")) and not facts.contradicts(told(b"j.", b"2"))
    facts.change()
    assert facts.propose(b"k.") == (b"1", 0)


def test_one_fact_brings_back_a_whole_series_in_either_direction():
    tables, series = Tables(), b"do re mi fa so la ti".split()
    for key, value in pairwise(series):
        teach(tables, told(b"after %b?" % key, value))
    for fact, expected in ((b"fa", b"la"), (b"re", b"fa")):
        tables.change()
        teach(tables, told(b"then mi!", fact))
        assert tables.propose(b"then so!").answer == expected


def test_trials_reach_every_byte_and_repeat_none():
    trials, said = Trials(), []
    for _ in range(256):
        said.append(trials.propose(b"q").answer)
        teach(trials, Example(b"q", None, said[-1], False))
    assert said[0] == b"q" and len(set(said)) == 256


def test_a_keyword_outweighs_the_latest_examples():
    record = Precedents()
    for question in (b"up a.", b"down b.", b"up c.", b"down d.", b"down e."):
        record.add(question)
    up, down = record.weigh(b"up f.", [(0b00101, 0b11111), (0b11010, 0b11111)], b"")
    assert up > down


@pytest.mark.parametrize("horizon", [64, precedents.HORIZON])
def test_rules_in_use_are_kept_apart_as_old_examples_are_dropped(horizon, monkeypatch):
    monkeypatch.setattr(precedents, "HORIZON", horizon)
    rules, mistakes = Rules(Workshop(GradualSettings(), 0, "cpu")), []
    for index in range(200):
        word = bytes(97 + (index * 7 + place**2 * (index // 9 + 1)) % 26 for place in range(5))
        question, answer = (b"flip %b." % word, word[::-1]) if index % 3 else (b"twin %b." % word, word * 2)
        proposal = rules.propose(question)
        teach(rules, told(question, answer), proposal and proposal.answer)
        mistakes.append(not proposal or proposal.answer != answer)
    assert not any(mistakes[12:])
    assert rules.get_state()["precedents"] <= horizon
