"""A remote learner that echoes, and after 20 steps does as its first argument says.

It logs what it receives, and the ids of its processes, in the current folder.
"""

import os
import signal
import subprocess
import sys
import time

import zmq


def main(habit, port):
    with open("pids", "a") as pids:
        print(os.getpid(), file=pids)
        if habit in ("die", "stall"):
            signal.signal(signal.SIGTERM, signal.SIG_IGN)  # The child inherits this.
            print(subprocess.Popen(["sleep", "600"]).pid, file=pids)
    if habit == "absent":
        sys.exit(4)
    socket = zmq.Context().socket(zmq.PAIR)
    socket.connect(f"tcp://127.0.0.1:{port}")
    socket.send(b"hi" if habit == "rude" else b"hello")
    with open("received", "a", buffering=1) as log:
        for step in range(10**9):
            reward, character = socket.recv_string(), socket.recv_string()
            print(reward, ord(character), file=log)
            if step < 20 or habit == "echo":
                socket.send_string(character)
            elif habit == "die":
                os._exit(3)
            elif habit == "stall":
                time.sleep(600)
            elif habit == "parts":
                socket.send_multipart([b"a", b"b"])
            elif habit == "twice":
                for _ in range(50):
                    socket.send(b"a")
            else:
                socket.send(b"a" * 100_000 if habit == "flood" else bytes.fromhex(habit.removeprefix("0x")))


if __name__ == "__main__":
    main(*sys.argv[1:])
