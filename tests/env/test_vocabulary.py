import re
from pathlib import Path
from statistics import mean

import pytest

import env


def test_the_word_list_has_the_shape_of_the_one_from_2017():
    words = env.WORDS
    assert len(set(words)) == len(words) == pytest.approx(2_284, rel=0.1)
    assert all(re.fullmatch("[a-z]{1,9}", word) for word in words)
    lengths = [mean(map(len, part)) for part in (words, words[:200], words[200:400])]
    assert lengths == pytest.approx([5.8, 4.2, 5.3], abs=0.1)


def test_the_word_list_ships_with_its_notice():
    assert "Kevin Atkinson" in (Path(env.__file__).parent / "data" / "NOTICE").read_text(encoding="utf-8")
