"""The transfer suite: forty tasks outside the curriculum, under the rules of the micro-tasks."""
