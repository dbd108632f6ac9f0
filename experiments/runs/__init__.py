"""A run: the loop, the courses that it takes a learner through, and the trackers beside it."""
