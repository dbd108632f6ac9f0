"""The model-controller agent, choosing among its models by episodic memory."""
