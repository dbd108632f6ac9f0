"""A deep Q-network (Mnih et al. 2015), in Gymnasium or on raw bytes."""
