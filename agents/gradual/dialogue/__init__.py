"""From bytes and rewards to questions and their right answers."""
