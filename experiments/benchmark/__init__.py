"""Every speed figure in the docs, each as a ratio to a baseline timed in the same run."""
