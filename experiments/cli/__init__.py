"""What every command needs, and that knows nothing of runs: flags, errors, signals, progress and tables."""
