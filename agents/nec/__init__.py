"""Neural Episodic Control (Pritzel et al. 2017), in Gymnasium or on raw bytes."""
