"""What the agent can do once it has been through the primer."""

import functools
import random
from itertools import accumulate

import agents
import env
from env.exam import SAMPLE, exam_tasks, read_problems

from .lessons import lesson, mistakes, play

SCHOOL = ["micro7.2", *(name for name in env.SCHOOL if name not in env.TASKS)]


@functools.cache
def school(scramble=False):
    agent = agents.make("gradual", search_rate=60)
    teacher, transcript = play(agent, SCHOOL, 20_000, threshold=3, scramble=scramble)
    assert teacher.done
    return agent.get_state(), transcript, teacher.cipher


def schooled(**settings):
    agent = agents.make("gradual", **settings)
    agent.set_state(school()[0])
    return agent


def on_lists(name, rule, lengths=range(4, 8), top=10):
    def ask(rng):
        while True:
            items = [rng.choice(range(top)) for _ in range(rng.choice(lengths))]
            yield env.Question(f"{name}: {' '.join(map(str, items))}.", f"{' '.join(map(str, rule(items)))}.")

    return env.Task(name, ask)


def taught(agent, *tasks, seed=0):
    """The mistakes before each task is passed."""
    results = [play(agent, [task], 2_500, seed, threshold=1) for task in tasks]
    assert all(teacher.done for teacher, _ in results)
    return [mistakes(transcript) for _, transcript in results]


def test_it_learns_which_bytes_are_digits_letters_and_signs_however_they_are_scrambled():
    (state, scrambled, cipher), (_, plain, _) = school(scramble=True), school()
    roles = state["workshop"]["alphabet"]["roles"]
    assert len(roles) == 10 + 2 * 26 + 2 and all(byte == cipher[role] for role, byte in roles.items())
    assert scrambled == [(cipher[chr(byte)], cipher[chr(reply)], reward) for byte, reply, reward in plain]


def test_sums_sorting_and_capitals_take_a_few_mistakes_each():
    tasks = on_lists("add", lambda x: [sum(x)], [2], 100), on_lists("order", sorted, top=100)
    assert max(taught(schooled(), *tasks, lesson("{} as a name.", str.capitalize))) <= 3


SECRET = random.Random(1).sample(range(10), 10)


def goza(items):
    return [SECRET[each] for each in items]


def sazu(items):
    return items[1::2] + items[:1]


def test_a_command_is_built_on_earlier_ones_and_explained_in_their_names():
    agent = schooled()
    taught(agent, on_lists("goza", goza), on_lists("sazu", sazu))
    assert taught(agent, on_lists("rakede", lambda x: sazu(goza(sazu(x))), range(6, 10)))[0] <= 3
    assert set(agent.built_on()["rakede"]) == {"goza", "sazu"}
    assert agent.explain()[-1] in {
        f"rakede = {', then '.join(order)}"
        for order in (("sazu", "goza", "sazu"), ("goza", "sazu", "sazu"), ("sazu", "sazu", "goza"))
    }


def test_without_reuse_nothing_becomes_an_operation():
    agent = agents.make("gradual", reuse=False)
    play(agent, ["micro9.2"], 1_000)
    assert agent.built_on() == {}


def test_a_command_is_repaired_for_all_that_is_built_on_it():
    def clip(items):
        return [each % 10 for each in accumulate(items[:6])]

    def both(items):
        return clip(sorted(items))[::-1]

    agent, short, long = schooled(), range(2, 7), range(8, 11)  # No short list shows that it stops at six.
    taught(agent, on_lists("clip", clip, short), on_lists("both", both, short))
    repairing, after = taught(agent, on_lists("clip", clip, long), on_lists("both", both, long))
    assert 0 < repairing <= 2 and after == 0


def test_a_later_command_repairs_an_earlier_one_on_lengths_that_it_never_had():
    def thin(items):
        return goza(items[:1] + items[4::2])

    agent = schooled()
    taught(agent, on_lists("goza", goza), on_lists("thin", thin, range(3, 7)), on_lists("sazu", sazu))
    taught(agent, on_lists("later", lambda x: thin(x) + sazu(x), [5, 5, 6, 6, 8, 9]))
    assert "thin" in agent.built_on()["later"]
    assert taught(agent, on_lists("thin", thin, [8, 9])) == [0]


def test_commands_on_phrases_are_built_on_each_other():
    def on_words(name, rule):
        def ask(rng):
            while True:
                items = [rng.choice(env.WORDS) for _ in range(rng.choice(range(3, 7)))]
                yield env.Question(f"{name}: {' '.join(items)}.", f"{' '.join(rule(items))}.")

        return env.Task(name, ask)

    agent = schooled()
    taught(agent, on_words("sazu", sazu), on_words("plural", lambda x: [each + "s" for each in x]))
    taught(agent, on_words("both", lambda x: [each + "s" for each in x[:2]] + sazu(x[2:])))
    assert agent.explain()[-1] in {
        f"both = ({first}) + (drop 2, then sazu)" for first in ("take 2, then plural", "plural, then take 2")
    }


def test_a_command_whose_answer_never_varies_is_learned():
    assert taught(schooled(), on_lists("nine", lambda x: [9, 4]))[0] <= 2


def test_tasks_that_are_cut_short_leave_the_frame_as_it_was():
    agent = schooled(search_rate=1)
    taught(agent, on_lists("sazu", sazu))
    frame = agent.explain()[0]
    for steps, name in enumerate(["bimuza", "zakido", "mogeze", "dazuki", "kezibo", "guzame"], 600):
        play(agent, [on_lists(name, lambda x: [hash(tuple(x)) % 1000])], steps, seed=steps)
        assert agent.explain()[0] == frame


def test_a_hopeless_task_does_not_spoil_the_next():
    rng, spoiled = random.Random(0), schooled(search_rate=10)
    play(spoiled, [lesson("zog: {}.", lambda word: rng.choice(env.WORDS))], 4_000)
    counting = lesson("how long is {}.", lambda word: str(len(word)))
    assert taught(spoiled, counting)[0] <= taught(schooled(search_rate=10), counting)[0] + 1


def test_dull_data_get_little_work():
    agent = schooled()
    before = agent.work
    play(agent, [lesson("echo: " + "a" * 200 + ".", lambda word: "a" * (190 + len(word)))], 5_000)
    assert agent.work - before < 6_000_000


def test_it_sits_an_exam_whose_test_questions_get_no_reward():
    agent, problems = schooled(search_rate=40), read_problems(SAMPLE)
    teacher = env.Environment(exam_tasks(problems, 0)[0], 0)
    byte, reward, solved = teacher.reset(), 0, []
    while not teacher.done:
        instance = teacher.instance
        byte, reward = teacher.step(agent.step(byte, reward))
        solved += [all(instance.marks)] if teacher.ended else []
    assert sum(solved[-len(problems) :]) >= 0.75 * len(problems)
