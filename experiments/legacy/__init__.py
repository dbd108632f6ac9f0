"""The interfaces of the 2017 challenge: the task file, the learner class, the remote learner and flags."""
