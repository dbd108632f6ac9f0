"""The 46 tasks of the curriculum: what each draws, asks and accepts."""
