"""What the agents that learn values share. It imports none of them.

`learner` states the interface, as pure functions over one pytree. `compiled` runs a learner on a device.
"""
