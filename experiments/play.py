"""Be the learner: read the teacher's questions, and type whole answers."""

import contextlib
import io
import re
import sys
from collections.abc import Sequence

import env
from experiments.cli.command import command
from experiments.cli.errors import BadInput
from experiments.cli.flags import CommandLine
from experiments.cli.text import visible
from experiments.runs.tasks import make_teacher
from experiments.settings import CurriculumSettings

INTRODUCTION = """\
You are the learner. Work out from the rewards and the feedback what the teacher wants.
Type an answer and press Enter. An empty line is one space; \\n, \\xHH and \\\\ are single bytes.
You are kept silent while the teacher speaks. Ctrl-D ends the game."""

ESCAPE = re.compile(rb"\\(n|\\|x[0-9a-fA-F]{2})")
REWARDS = {-1: "-1", 0: " 0", 1: "+1"}


class Game:
    """Turns the byte stream into lines: a question, the player's answer, then its reward and feedback."""

    def __init__(self, teacher: env.Environment) -> None:
        self._teacher = teacher
        self._heard = bytearray([teacher.reset()])
        self.steps = self.answers = self.right = self.passed = 0

    def play(self) -> None:
        teacher, position = self._teacher, None
        while not teacher.done:
            if teacher.position != position:
                position = teacher.position
                print(f"\nTask {position + 1} of {len(teacher.tasks)}: {visible(teacher.task)}")
            while not teacher.waiting:
                self._send(env.SPACE)
            self._asked = teacher.instance.question
            print(f"\nteacher    {self._quoted(self._heard)}")
            self._hear_feedback(self._answer())

    def _send(self, reply: int) -> int:
        byte, reward = self._teacher.step(reply)
        self._heard.append(byte)
        self.steps += 1
        return reward

    def _answer(self) -> int:
        """Read lines until the teacher stops waiting, and return the reward."""
        teacher, prompt = self._teacher, "you      > "
        while True:
            line = _read(prompt, self._asked)
            for count, reply in enumerate(line, 1):
                self._heard.clear()
                reward = self._send(reply)
                if reward or teacher.ended or not teacher.waiting:
                    if rest := line[count:]:
                        print(f"           The answer ended there, so {self._quoted(rest)} was not sent.")
                    return reward
            print("           The teacher is waiting for the rest of the answer.")
            prompt = "more     > "

    def _hear_feedback(self, reward: int) -> None:
        teacher, heard = self._teacher, self._heard
        while not (teacher.ended or teacher.waiting):
            reward += self._send(env.SPACE)
        question_start = len(heard) - (1 if teacher.ended else len(teacher.instance.question.text))
        feedback, self._heard = heard[:question_start], heard[question_start:]
        self.answers += 1
        self.right += reward > 0
        print(f"reward {REWARDS[reward]}  {self._quoted(feedback) if feedback else ''}".rstrip())
        if ended := teacher.ended:
            self.passed += ended.passed
            progress = f"{teacher.in_a_row} of {teacher.success_threshold} in a row"
            verdict = "solved" if ended.solved else "failed"
            print(f"Instance {verdict}: {'task passed' if ended.passed else progress}.")

    def _quoted(self, stream: bytes | bytearray) -> str:
        """Bytes in quotes, spelt as the player would type them."""
        text = stream.replace(b"\\", b"\\\\").decode(self._asked.encoding, "backslashreplace")
        return f'"{visible(text)}"'


def _read(prompt: str, question: env.Question) -> bytes:
    """Where a line feed is the stop byte, Enter sends it."""
    while True:
        line = input(prompt).removesuffix("\r")
        if not sys.stdin.isatty():
            print(visible(line))
        line += "\n" * (question.stop == "\n" and not line.endswith("\\n"))
        try:
            return ESCAPE.sub(_unescaped, (line or " ").encode(question.encoding))
        except UnicodeEncodeError as error:
            print(f"           {error.object[error.start]!a} is not one byte. Nothing was sent.")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return escape[0].decode("unicode_escape").encode("latin-1")


@command
def main(words: Sequence[str]) -> None:
    line = CommandLine(words, "play", __doc__)
    line.add(CurriculumSettings, only=("tasks", "seed", "scramble", "success_threshold"))
    line.read()
    teacher = make_teacher(line.build(CurriculumSettings))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (Gives `input` line editing and history, where Python has it.)
    game = Game(teacher)
    print(INTRODUCTION)
    try:
        game.play()
    except EOFError:
        print()
    except env.TaskError as error:
        raise BadInput(str(error)) from None
    finally:
        print(
            f"\nTasks passed: {game.passed} of {len(teacher.tasks)}. "
            f"Right answers: {game.right} of {game.answers}. Steps: {game.steps:,}."
        )


if __name__ == "__main__":
    sys.exit(main())
