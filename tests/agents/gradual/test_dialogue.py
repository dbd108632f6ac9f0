import pytest

import agents
import env
from agents.gradual.dialogue import feedback, frames
from agents.gradual.dialogue.feedback import Correction, Reader
from agents.gradual.dialogue.frames import Clues, Cut, Speech

from .lessons import lesson, mistakes, play

STYLES = {
    "other stop bytes": ("echo {}?", "yes|", "nope {}#|", "#"),
    "the word first": ("{} again:", "fine/", "it is {}!/", "!"),
    "one byte for every end": ("copy {}!", "nice!", "wrong, {}!", "!"),
    "the answer first": ("copy {}.", "very good!", "{}. is the answer!", "."),
    "no stop byte in the correction": ("({})", "true~", "false, try {}~", ")"),
    "a quoted answer": ("echo {}?", "ok.", "no, it is '{}'.", "."),
    "no praise": ("copy {}!", "", "{}!", "!"),
    "feedback that ends in a space": ("echo {}?", "bravo. ", "alas, {}@. ", "@"),
    "a question that ends in a space": ("echo {}: ", "yes;", "no {}.;", "."),
    "a stop byte inside the question": ("word: {}. now echo it.", "good job! ;", "wrong! {}.;", "."),
    "a question with no mark at its end": ("{} please", "yes;", "no {}.;", "."),
    "a line feed for every end": ("echo: {}\n", "right\n", "wrong: {}\n", "\n"),
    "answers that end by their length": ("{}>", "{};", "{};", None),
}


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_a_new_way_of_speaking_is_learned_after_a_known_one(style):
    question, praise, correction, stop = style
    task = lesson(question, lambda word: word, praise, correction, stop)
    teacher, _ = play(agents.make("gradual"), ["micro7.2", task], 2800)
    assert teacher.done


def test_fixed_text_that_belongs_to_the_answer_is_found_when_a_reading_is_refused():
    task = lesson("greet {}.", lambda word: f"hello {word}", "fine!", "you should say {}.!")
    assert play(agents.make("gradual"), [task], 2000)[0].done


def test_a_probe_that_breaks_into_a_lesson_is_answered():
    known, agent = lesson("goza: {}.", lambda word: word[::-1]), agents.make("gradual", search_rate=5)
    play(agent, [known], 1_500)
    state, hopeless = agent.get_state(), lesson("zog: {}.", lambda word: str(sum(word.encode())))
    for steps in range(200, 240, 3):
        agent.set_state(state)
        teacher, _ = play(agent, [hopeless], steps)
        (probe,) = env.Probes([known], 0, 10).rounds(0)
        assert all(list(teacher.interject(probe.quiz, agent.step, opening="noted;"))[4:]), steps


def test_it_finds_its_way_after_the_teacher_breaks_off_in_mid_sentence():
    agent = agents.make("gradual", search_rate=10)
    play(agent, ["micro7.2", lesson("guess {}.", lambda word: str(sum(word.encode()) ** 3))], 3001)
    assert play(agent, [lesson("flip {}?", lambda word: word[::-1], "yes|", "no, {}!|", "!")], 2500)[0].done


def test_wherever_a_hopeless_lesson_is_broken_off_the_next_costs_few_mistakes():
    agent = agents.make("gradual", search_rate=2)
    play(agent, [lesson("goza: {}.", lambda word: word[::-1])], 1_500)
    state, hopeless = agent.get_state(), lesson("zog: {}.", lambda word: str(sum(word.encode())))
    for steps in range(300, 336, 3):
        agent.set_state(state)
        play(agent, [hopeless], steps)
        teacher, transcript = play(agent, [lesson("sazu: {}.", lambda word: word[1:])], 1_000, threshold=1)
        assert teacher.done and mistakes(transcript) <= 5, steps


@pytest.mark.parametrize(
    ("cut", "place"),
    [
        (Cut((), 2), 2),
        (Cut((b";",), 1), 3),
        (Cut((b";",), 2), 6),
        (Cut((b"cd",), 1, True), 3),
        (Cut((b"*",), 1), None),
    ],
)
def test_a_cut_falls_where_it_says(cut, place):
    assert cut.find(b"a\n;cd;e") == place


def test_a_frame_keeps_what_the_sample_has_and_drops_what_it_lacks():
    texts = [b"no ba#|cd+e=", b"no ecd#|fg+hi=", b"no hifg#|j+k=", b"no kj#|lm+p="]
    frame = frames.fit(
        frames.Frame(), [Speech(text, False, None) for text in texts], Clues(b"a+b=", True, {}, [])
    )
    assert (frame.correction, frame.question) == (Cut((b"|",), 1), Cut((b"=",), 1))


def test_a_reader_skips_the_part_of_a_correction_that_repeats_the_question():
    corrections = [
        Correction(b"turn %b." % word, b"  .", b"%b turned is %b.;" % (word, word[::-1]))
        for word in (b"stone", b"cat", b"river")
    ]
    assert feedback.fit(corrections, b".", []).read(corrections[-1]) == b"revir"


def test_an_answer_that_ends_by_its_length_is_read_past_the_noise():
    assert Reader(None, b";").read(Correction(b"3.", b"  ", b"9417.;")) == b"7."


def test_a_reader_that_reads_the_refused_answer_is_refuted():
    assert Reader(b"no ", b";", b".").refuted_by(Correction(b"q?", b"cat.", b"no cat.;"))
    assert not Reader(b"no ", b";", b".").refuted_by(Correction(b"q?", b"dog.", b"no cat.;"))
