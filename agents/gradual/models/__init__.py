"""The models. Each is shown every finished exchange, and may propose an answer to the next question."""
