"""The search for short programs that turn questions into their answers."""
