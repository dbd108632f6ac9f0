"""Common English words, from SCOWL: see data/NOTICE. The first 200 are short, and the next 200 fairly so."""

from pathlib import Path

WORDS = tuple((Path(__file__).parent / "data" / "words.txt").read_text(encoding="ascii").split())
