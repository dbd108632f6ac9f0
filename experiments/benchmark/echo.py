"""A learner that only echoes, behind each interface. As a program it is the remote one, and takes a port."""

import sys


class Echo:
    def step(self, byte: int, reward: int) -> int:
        return byte


class Echo2017:
    def reward(self, reward: int) -> None:
        pass

    def next(self, character: str) -> str:
        return character


class EchoTurns:
    def answer(self, question: str) -> str:
        return question.partition(": ")[2]


def serve(port: int) -> None:
    import zmq

    socket = zmq.Context().socket(zmq.PAIR)
    socket.connect(f"tcp://127.0.0.1:{port}")
    socket.send(b"hello")
    while True:
        socket.recv()
        socket.send(socket.recv())


if __name__ == "__main__":
    serve(int(sys.argv[1]))
