"""The gradual agent: `dialogue` turns bytes into examples, `models` propose, and the council chooses."""
