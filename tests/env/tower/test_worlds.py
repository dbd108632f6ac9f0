import hashlib
import itertools
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import env
from env.tower.language import KINDS

from ..playing import questions, seeds

kinds = st.sampled_from(list(KINDS))


@pytest.mark.parametrize(
    ("operation", "answer"),
    [
        ("reverse", "2 7 2 9 5"),
        ("sort", "2 2 5 7 9"),
        ("rotate left", "9 2 7 2 5"),
        ("rotate right", "2 5 9 2 7"),
        ("swap the ends", "2 9 2 7 5"),
        ("swap each pair", "9 5 7 2 2"),
        ("drop the first", "9 2 7 2"),
        ("drop the last", "5 9 2 7"),
        ("drop the greatest", "5 2 7 2"),
        ("drop repeats", "5 9 2 7"),
        ("keep every other", "5 2 2"),
        ("keep the first three", "5 9 2"),
        ("repeat the first", "5 5 9 2 7 2"),
        ("repeat the last", "5 9 2 7 2 2"),
        ("append the least", "5 9 2 7 2 2"),
        ("add 2", "7 1 4 9 4"),
        ("subtract from 9", "4 0 7 2 7"),
        ("multiply by 3", "5 7 6 1 6"),
        ("running totals", "5 4 6 3 5"),
        ("differences", "4 3 5 5"),
        ("append the sum", "5 9 2 7 2 5"),
        ("put the even first", "2 2 5 9 7"),
    ],
)
def test_an_operation_does_what_its_name_says(operation, answer):
    kind = KINDS["numbers"]
    assert kind.write(kind.operations[operation](kind.read("5 9 2 7 2"))) == answer


@pytest.mark.parametrize(
    ("wording", "answer"),
    [
        ("{}, then {}", "ddcba"),
        ("{} joined to {}", "dcbaaabcd"),
        ("{} on the first 2 and {} on the rest", "baccd"),
        ("{} if the length is even, else {}", "dcba"),
        ("{} if the length is over five, else {}", "aabcd"),
    ],
)
def test_a_way_combines_reverse_and_repeat_the_first_as_it_says(wording, answer):
    kind = KINDS["words"]
    function = kind.ways[wording].combine(kind.operations["reverse"], kind.operations["repeat the first"])
    assert function(b"abcd") == answer.encode()


@settings(max_examples=15, deadline=None)
@given(seed=seeds, kind=kinds, width=st.sampled_from([4, 8]))
def test_commands_build_on_the_level_below_and_none_collapses(seed, kind, width):
    world, rng = env.Tower(6, width, kind).world(seed), env.Draws(seed, "other inputs")
    inputs = [world.draw_input(rng, range(3, 9)) for _ in range(200)]
    shorter = [lambda x: x, *world.kind.operations.values()]
    levels, behaviours = {}, set()
    for command in world.commands:
        answers = tuple(map(command.function, inputs))
        assert len(set(answers)) > 60 and answers not in behaviours
        assert sum(0 < len(answer) <= 24 for answer in answers) > 160
        if command.level > 1:
            assert max(levels[part] for part in command.parts) == command.level - 1
            assert all(tuple(map(function, inputs)) != answers for function in shorter)
        assert command.operations >= 24 or command.level < 5
        levels[command.name] = command.level
        behaviours.add(answers)
    assert len(levels) == 6 * width


@pytest.mark.parametrize("kind", KINDS)
def test_a_definition_read_as_english_gives_the_teachers_answers(kind):
    tower, meanings = env.Tower(kind=kind), dict(KINDS[kind].operations)
    read, write = KINDS[kind].read, KINDS[kind].write
    for task, command in zip(tower.tasks, tower.world(3).commands, strict=True):
        if table := re.fullmatch("replace (.*) by (.*)", command.definition):
            images = bytes.maketrans(read(table[1]), read(table[2]))
            meanings[command.name] = lambda items, images=images: items.translate(images)
        for wording, way in {"{}": None, **KINDS[kind].ways}.items():
            match = re.fullmatch(wording.replace("{}", "([a-z0-9 ]+)"), command.definition)
            if match and set(match.groups()) <= set(meanings):
                parts = [meanings[part] for part in match.groups()]
                meanings[command.name] = way.combine(*parts) if way else parts[0]
        for question in questions(task, 20, seed=3):
            name, items = re.fullmatch(r"([a-z]+): (.+)\.", question.text).groups()
            assert (name, question.answer) == (command.name, write(meanings[name](read(items))) + ".")


def test_the_seed_fixes_the_world_on_every_machine():
    asked = [question.text + question.answer for task in env.Tower().tasks for question in questions(task, 3)]
    assert hashlib.sha256("".join(asked).encode()).hexdigest()[:16] == "8fc42c437befaa50"


def test_seeds_differ_in_names_meanings_and_kind():
    worlds = [env.Tower().world(seed) for seed in range(6)]
    assert {world.kind for world in worlds} == set(KINDS.values())
    for one, other in itertools.combinations(worlds, 2):
        assert one.commands[0].name != other.commands[0].name
        assert [each.definition for each in one.commands[:8]] != [
            each.definition for each in other.commands[:8]
        ]


@pytest.mark.parametrize("name", ["tower(width=200)", "tower(depth=25, width=40, kind=words)"])
def test_a_thousand_commands_can_be_taught(name):
    teacher = env.Environment([name], seed=1)
    asked = set()
    while not teacher.done:
        asked.add(teacher.instance.question.text.partition(":")[0])
        teacher.skip()
    assert len(asked) == 1000


def test_a_task_is_the_same_alone_in_a_deeper_tower_and_after_pickling():
    whole = env.Environment(["tower(depth=7,width=4)"], seed=5)
    for _ in range(9):
        whole.skip()
    alone = env.Environment([pickle.loads(pickle.dumps(env.find_task("tower3.2(width=4)")))], seed=5)
    assert (whole.task, whole.instance.question) == (alone.task, alone.instance.question)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tower(depth=0)", "depth is 1 to 100, not 0"),
        ("tower(width=many)", "width is 4 to 10,000, not 'many'"),
        ("tower(depth=100,width=101)", "at most 10,000 commands, not 10,100"),
        ("tower(kind=colours)", "kind is numbers, words or either"),
        ("tower(height=3)", "settings are depth, width, kind"),
        ("tower2.9", "numbered from 1 to 8"),
        ("towers", "did you mean 'tower'"),
    ],
)
def test_a_bad_tower_is_refused_with_its_cause(name, cause):
    with pytest.raises(ValueError, match=cause):
        env.Environment([name])


def test_the_manual_names_every_operation():
    page = (Path(__file__).parents[3] / "docs" / "tower.md").read_text(encoding="utf-8")
    assert not [name for kind in KINDS.values() for name in kind.operations if name not in page]
