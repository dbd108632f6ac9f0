"""A launched learner's processes, none of which outlives the run."""

import contextlib
import os
import shlex
import signal
import subprocess

from experiments.cli.errors import BadInput

GRACE_SECONDS = 2.0

# Waits for its input to close, which happens however this process ends, and then kills its own group.
GUARD = "trap '' TERM; echo; read _; kill -s KILL 0"


class LearnerProcess:
    """Runs a command, without a shell and with the port as its last argument, in a new process group."""

    def __init__(self, command: str, port: int) -> None:
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise BadInput(f"cannot read --learner-cmd {command!r}: {error}") from None
        if not words:
            raise BadInput("--learner-cmd is empty")
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", GUARD], stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
        )
        assert self._guard.stdout
        self._guard.stdout.readline()  # From here on it ignores SIGTERM.
        try:
            self._process = subprocess.Popen(
                [*words, str(port)], stdin=subprocess.DEVNULL, process_group=self._guard.pid
            )
        except OSError as error:
            self._guard.communicate()
            raise BadInput(f"cannot start --learner-cmd {words[0]!r}: {error.strerror}") from None

    def ending(self) -> str | None:
        """How the command ended, or None while it runs."""
        code = self._process.poll()
        if code is None:
            return None
        return f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"

    def close(self) -> None:
        """Send SIGTERM to the group, then SIGKILL once the command has ended or its time is up."""
        if self._guard.returncode is not None:
            return
        try:
            os.killpg(self._guard.pid, signal.SIGTERM)
            self._process.terminate()  # It may have left the group.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS)
        finally:
            os.killpg(self._guard.pid, signal.SIGKILL)
            self._process.kill()
            self._guard.communicate()
            self._process.wait()
