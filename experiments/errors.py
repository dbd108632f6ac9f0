"""The ways in which a command fails. Each message is one line that names the cause."""


class BadInput(ValueError):
    """A flag, file or folder that cannot be used. Commands exit with 2."""


class NewerFormat(BadInput):
    """A file that a later release wrote."""


class LearnerError(RuntimeError):
    """The learner died, stalled or sent an illegal reply. Commands exit with 1."""


class SaveError(RuntimeError):
    """The run folder could not be written. Commands exit with 1."""
