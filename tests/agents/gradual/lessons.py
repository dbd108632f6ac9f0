"""Small tasks in any wording, and a loop to play them."""

import env


def lesson(question, answer, praise="good job! ;", correction="wrong! {}.;", stop="."):
    """A task on one word. `question` and the feedback are formats; `answer` is a function of the word."""
    words = [word for word in env.WORDS if len(word) > 3]

    def ask(rng):
        while True:
            word = rng.choice(words)
            right = answer(word)
            feedback = [text.format(right, word) for text in (praise, correction)]
            yield env.Question(question.format(word), right + (stop or ""), *feedback, stop=stop)

    return env.Task(question, ask)


def play(agent, tasks, limit, seed=0, threshold=2, **options):
    """Plays until the tasks are passed or `limit` steps are made. Returns the teacher and the transcript."""
    teacher = env.Environment(tasks, seed, threshold, **options)
    byte, reward, transcript = teacher.reset(), 0, []
    while not teacher.done and len(transcript) < limit:
        reply = agent.step(byte, reward)
        sent, (byte, reward) = byte, teacher.step(reply)
        transcript.append((sent, reply, reward))
    return teacher, transcript


def mistakes(transcript):
    return sum(reward < 0 for _, _, reward in transcript)
