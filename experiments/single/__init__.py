"""A single run as a command makes it: its flags, its progress and its closing table."""
