"""Ways to play the teacher, shared by its tests."""

import itertools

from hypothesis import strategies as st

import env

MINI = [name for name in env.TASKS if name.startswith("mini")]
MICRO = [name for name in env.task_names() if name not in MINI]
ONE_BYTE = ["micro1", "micro2", "micro3", "micro4"]
NEVER = 10**9

seeds = st.integers(0, 2**32)


def questions(name, count, seed=0, instance=0):
    """The first questions of an instance, without a teacher."""
    return list(itertools.islice(env.find_task(name).ask(env.Draws(seed).start(instance)), count))


def sloppy_replies(teacher, rng):
    """The expert's replies without end, with enough slips that instances end in every way."""
    expert = env.Expert(teacher)
    while True:
        slips = rng.choice((0, 0, 0.01, 0.3))
        for _ in range(300):
            yield rng.choice(b" .a1;\xff") if rng.random() < slips else expert.step(0, 0)


class Pupil:
    """Plays one task in whole answers, and keeps what the teacher sent and the rewards."""

    def __init__(self, task, seed=0):
        self.teacher = env.Environment([task], seed, NEVER)
        self.heard = chr(self.teacher.reset())
        self.rewards = []
        self.results = []

    @property
    def question(self):
        return self.teacher.instance.question

    def send(self, text):
        """Returns the rewards."""
        start = len(self.rewards)
        for symbol in text:
            byte, reward = self.teacher.step(ord(symbol))
            self.heard += chr(byte)
            self.rewards.append(reward)
            if self.teacher.ended:
                self.results.append(self.teacher.ended)
        return self.rewards[start:]

    def listen(self):
        """Keep silent until an answer is wanted."""
        while not self.teacher.waiting:
            self.send(" ")

    def answer(self, right):
        """Answer the next question, and hear its feedback out. Returns the question."""
        self.listen()
        question = self.question
        wrong = question.stop or "\0" * len(question.answer)
        reward = self.send(question.answer if right else wrong)[-1]
        timed_out = len(self.rewards) >= 10_000 and self.teacher.ended and reward == 0
        assert reward == (1 if right else -1) or timed_out
        self.listen()
        return question
