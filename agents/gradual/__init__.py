"""The gradual agent: `dialogue` turns bytes into examples, `models` propose answers, and the council chooses."""
