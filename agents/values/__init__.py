"""Learning the values of actions: a Q-network or an episodic memory, behind one interface.

`learner` states the interface, as pure functions over one pytree. `holder` runs a learner on a device.
"""
