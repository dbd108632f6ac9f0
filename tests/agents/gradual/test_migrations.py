from pathlib import Path

import numpy as np
import pytest

import agents
from agents.gradual.version_1 import Translator
from agents.synthesis.language.library import Library
from experiments.storage import checkpoint

from .lessons import mistakes, play

TAUGHT = Path(__file__).parent / "version-1"  # Release 0.1, after micro9.3, micro11 and ten other tasks.
WORDS = ("words", ("take", ("question",), ("constant", -1)))


def word(index):
    return ("field", ("item", WORDS, ("constant", index)))


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        (("sequence", word(-1), ("constant", b"-"), word(5)), b"t-"),
        (("take", word(1), ("constant", -2)), b"sto"),
        (("drop", word(1), ("find", word(1), word(2))), b"tone"),
        (("item", word(1), ("look up", word(2), {b"t": -1})), b"e"),
        (("spaced", ("each reverse", ("without", WORDS, word(2)))), b"tuc enots"),
        (("join", ("translate", word(2), {b"t": b"xy"}), ("constant", b"")), b"xy"),
        (("shared start", word(1), ("constant", b"stop")), b"sto"),
        (("after", word(1), word(2)), b"one"),
    ],
)
def test_a_program_of_version_1_gives_what_it_gave(program, answer):
    translator = Translator(bytes(dict.fromkeys([32, *range(256)])))
    function = Library().compiled(translator.term(program))
    assert function(translator.value(b"cut stone t.")) == translator.value(answer)


def test_an_agent_of_version_1_knows_what_it_had_learned():
    saved = checkpoint.read(TAUGHT)
    translated = agents.make("gradual")
    translated.set_state(saved["agent"]["state"])
    counts = []
    for agent in (translated, agents.make("gradual")):
        teacher, transcript = play(agent, ["micro9.3", "micro11"], 9_000)
        counts.append(mistakes(transcript))
        assert teacher.done
    assert 2 * counts[0] < counts[1]


def test_an_agent_of_version_2_keeps_all_that_it_had():
    saved = checkpoint.read(Path(__file__).parents[2] / "experiments/kept/version-2/curriculum-gradual")
    agent, before = agents.make("gradual", **saved["settings"]["agent_settings"]), saved["agent"]["state"]
    agent.set_state(before)
    before["version"], before["workshop"]["version"] = 3, 2
    operations = before["workshop"]["operations"]
    operations |= {name: (*definition, ()) for name, definition in operations.items()}
    np.testing.assert_equal(agent.get_state(), before)
