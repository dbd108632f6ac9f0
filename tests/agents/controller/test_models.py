import string
from random import Random

import pytest

from agents.controller.models import MODELS, Incident, Proposal


def make(name):
    return MODELS[name](Random(0))


def show(model, shown, sent, reward, following=" ", exploring=False):
    model.update(Incident(ord(shown), [], 0, Proposal(ord(sent), exploring), reward, ord(following)))


def offer(model, shown):
    """The proposal's character, with a question mark if it explores."""
    proposal = model.infer(ord(shown))
    return proposal and chr(proposal.byte) + "?" * proposal.exploring


def test_random_explores_the_printable_bytes():
    model = make("random")
    assert {offer(model, "a") for _ in range(2000)} == {each + "?" for each in string.printable}


def test_silence_and_repeat():
    assert (offer(make("silence"), "a"), offer(make("repeat"), "a")) == (" ", "a")


def test_map_keeps_a_rewarded_byte_for_its_input_until_that_byte_fails():
    model = make("map")
    show(model, "a", "x", 1)
    assert (offer(model, "a"), offer(model, "b")) == ("x", "0?")
    show(model, "a", "y", -1)
    show(model, "b", "x", -1)
    show(model, "a", "x", 0)
    assert offer(model, "a") == "x"
    show(model, "a", "x", -1)
    assert offer(model, "a") == "0?"


@pytest.mark.parametrize("name", ["map", "last-positive"])
def test_a_search_offers_each_byte_once_and_then_starts_over(name):
    model, offered = make(name), ""
    for _ in range(102):
        offered += offer(model, "a")[0]
        show(model, "a", offered[-1], -1, exploring=True)
    assert offered == string.printable + "01"


def test_a_search_skips_what_other_models_have_tried():
    model = make("map")
    for sent in "013":
        show(model, "a", sent, -1)
    assert offer(model, "a") == "2?"


def test_last_positive_offers_the_newest_rewarded_byte_for_any_input():
    model = make("last-positive")
    show(model, "a", "x", 1)
    show(model, "b", "y", 1)
    assert offer(model, "a") == offer(model, "z") == "y"


def test_an_echo_does_not_displace_the_last_positive_byte():
    model = make("last-positive")
    show(model, "a", "x", 1)
    show(model, "!", "!", 1)
    assert offer(model, "a") == "x"


def test_a_rewarded_echo_is_taken_up_once_in_a_search():
    model = make("last-positive")
    show(model, "!", "!", 1)
    assert offer(model, "a") == "!"
    show(model, "a", "!", -1)
    show(model, "!", "!", 1)
    assert offer(model, "a") == "0?"


def test_feedback_offers_what_followed_an_unscored_input():
    model = make("feedback")
    assert offer(model, "1") is None
    show(model, "1", " ", -1, following="6")
    show(model, "6", " ", 0, following="2")  # The 6 came with a score, so it is no question.
    assert (offer(model, "1"), offer(model, "6")) == ("6", None)


def test_feedback_has_no_conclusion_right_after_a_score():
    model = make("feedback")
    show(model, "1", "1", 1, following="1")
    assert offer(model, "1") is None


def test_feedback_explores_where_the_follower_keeps_changing():
    model, offers = make("feedback"), []
    for following in "1233":
        show(model, ";", " ", 0, following)
        offers.append(offer(model, ";"))
    assert offers == ["1", "2", "3?", "3"]


def test_a_models_saved_state_is_a_copy():
    model, other = make("map"), make("map")
    show(model, "a", "x", 1)
    saved = model.get_state()
    show(model, "a", "y", 1)
    other.set_state(saved)
    show(other, "b", "z", 1)
    assert (offer(other, "a"), saved["known"][ord("b")]) == ("x", None)
