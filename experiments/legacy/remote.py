"""The 2017 remote learner: another process, in any language, behind a ZeroMQ PAIR socket."""

import math
from dataclasses import dataclass
from typing import Annotated

from experiments.cli import signals
from experiments.cli.errors import BadInput, LearnerError
from experiments.cli.flags import Flag
from experiments.legacy.process import LearnerProcess

NAME = "learners.base.RemoteLearner"
PORT = 5556
ADDRESS = "127.0.0.1"
TIMEOUT = 30.0

LARGEST_MESSAGE = 65_536
LOOK_UP_EVERY_MS = 100

_MESSAGES = [chr(byte).encode() for byte in range(256)]
_BYTES = {message: byte for byte, message in enumerate(_MESSAGES)}
_REWARDS = {-1: b"-1", 0: b"0", 1: b"1"}


@dataclass(frozen=True)
class RemoteSettings:
    """A learner in another process, behind a ZeroMQ socket."""

    learner_cmd: Annotated[str | None, Flag("COMMAND")] = None
    """Launch the learner with this command, and the port as its last argument."""
    learner_port: int = PORT
    """The port on which the teacher listens."""
    learner_address: str = ADDRESS
    """The address on which it listens."""
    learner_timeout: float = TIMEOUT
    """Seconds to wait for a reply."""


class RemoteLearner:
    """Binds the socket and launches the command, if any. The first step waits for the learner's `hello`."""

    def __init__(
        self, command: str | None = None, port: int = PORT, address: str = ADDRESS, timeout: float = TIMEOUT
    ) -> None:
        if not 1 <= port <= 65535:
            raise BadInput(f"--learner-port must be from 1 to 65535, not {port}")
        if not 0 < timeout < math.inf:
            raise BadInput(f"--learner-timeout must be a number of seconds above 0, not {timeout}")
        try:
            import zmq
        except ImportError:
            raise BadInput(
                "the remote learner needs pyzmq: in the checkout, pip install '.[remote]'"
            ) from None
        self._zmq, self._timeout = zmq, timeout
        self._greeted = False
        self._process: LearnerProcess | None = None
        self._context = zmq.Context()
        self._socket = socket = self._context.socket(zmq.PAIR)
        socket.rcvtimeo, socket.maxmsgsize, socket.ipv6 = LOOK_UP_EVERY_MS, LARGEST_MESSAGE, ":" in address
        self._disconnections = socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        host = ADDRESS if address == "localhost" else f"[{address.strip('[]')}]" if socket.ipv6 else address
        self.endpoint = f"tcp://{host}:{port}"
        try:
            try:
                socket.bind(self.endpoint)
            except zmq.ZMQError as error:
                flag = "--learner-port" if error.errno == zmq.EADDRINUSE else "--learner-address or port"
                cause = zmq.strerror(error.errno or 0)
                raise BadInput(f"cannot listen on {self.endpoint}: {cause}; choose another {flag}") from None
            if command is not None:
                self._process = LearnerProcess(command, port)
        except BaseException:
            self.close()
            raise

    def step(self, byte: int, reward: int) -> int:
        if not self._greeted:
            self._await_hello()
        zmq, socket = self._zmq, self._socket
        if socket.get(zmq.EVENTS) & zmq.POLLIN:
            raise LearnerError(
                f"the remote learner sent {socket.recv()!r:.80} out of turn; "
                "it must send one reply for each pair of a reward and a character"
            )
        try:
            socket.send(_REWARDS[reward], zmq.DONTWAIT)
            socket.send(_MESSAGES[byte], zmq.DONTWAIT)
        except zmq.Again:
            raise LearnerError(f"the remote learner {self._ending() or 'closed its connection'}") from None
        reply = self._receive("sent no reply")
        if reply not in _BYTES:
            raise LearnerError(
                f"the remote learner sent {reply!r:.80}; "
                "a reply must be one character in UTF-8, with a code from 0 to 255"
            )
        return _BYTES[reply]

    def close(self) -> None:
        try:
            if self._process is not None:
                self._process.close()
        finally:
            self._context.destroy(linger=0)

    def _await_hello(self) -> None:
        with signals.caught():
            greeting = self._receive(f"did not connect to {self.endpoint} and send hello")
        if greeting != b"hello":
            raise LearnerError(f"the remote learner must first send hello, not {greeting!r:.80}")
        self._greeted = True
        while self._disconnections.poll(0):  # Those of scripts that only waited for the port to open.
            self._disconnections.recv_multipart()

    def _receive(self, failure: str) -> bytes:
        # Counted in waits, so that time spent suspended by Ctrl-Z is not held against the learner.
        ending = None
        for _ in range(math.ceil(self._timeout * 1000 / LOOK_UP_EVERY_MS)):
            try:
                message = self._socket.recv()
            except self._zmq.Again:
                if ending:  # Seen one wait ago: a last message has had time to arrive.
                    raise LearnerError(f"the remote learner {self._ending()}") from None
                ending = self._ending()
                continue
            if self._socket.get(self._zmq.RCVMORE):
                raise LearnerError("the remote learner sent a message in several parts; it must send one")
            return message
        raise LearnerError(
            f"the remote learner {ending or f'{failure} within {self._timeout:g} s (--learner-timeout)'}"
        )

    def _ending(self) -> str | None:
        """What became of the learner, or None if it seems to be there."""
        if self._process and (ending := self._process.ending()):
            return ending
        if self._greeted and self._disconnections.poll(0):
            return f"closed its connection, or sent a message of over {LARGEST_MESSAGE:,} bytes"
        return None
