"""The model-controller agent (Nextremer, 2017): models propose replies, and a value learner picks one."""
