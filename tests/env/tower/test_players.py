import pytest

import env


def mistakes(tower, seed, restoring=False, **settings):
    """For each command, the mistakes before its first solved instance, or None if that instance failed."""
    teacher = env.Environment(tower.tasks, seed, success_threshold=2, scramble=True)
    player = env.TowerPlayer(teacher, **settings)
    byte, reward, counts = teacher.reset(), 0, {}
    while not teacher.done:
        byte, reward = teacher.step(player.step(byte, reward))
        if restoring:
            state, player = player.get_state(), env.TowerPlayer(teacher, **settings)
            player.set_state(state)
        if ended := teacher.ended:
            counts.setdefault(ended.position, ended.questions - ended.right if ended.solved else None)
            if not ended.solved:
                byte = teacher.skip()
    return list(counts.values()), player


@pytest.mark.parametrize("kind", ["numbers", "words"])
def test_the_player_that_keeps_learns_every_command_in_a_few_mistakes(kind):
    tower = env.Tower(kind=kind)
    counts, player = mistakes(tower, 0)
    assert None not in counts and min(counts) >= 1 and sum(counts[8:]) / 32 < 2.5
    commands, built_on = tower.world(0).commands, player.built_on()
    assert sum(set(built_on[each.name]) == set(each.parts) for each in commands[8:]) > 20
    assert player.explain()[0].startswith(f"{commands[-1].name} = ")


def test_the_player_that_forgets_learns_the_lowest_level_and_not_the_fourth():
    counts, player = mistakes(env.Tower(4, 4, "numbers"), 0, keeps=False)
    assert None not in counts[:4] and counts[12:] == [None] * 4
    assert len(player.built_on()) <= 1


def test_a_player_goes_on_from_its_state_at_any_byte():
    assert mistakes(env.Tower(2, 4), 1, restoring=True)[0] == mistakes(env.Tower(2, 4), 1)[0]
