"""A merge that resolved nothing is not read, and that hides nothing."""

import random

import jitpredict
from jitpredict.hazards import resolutions

NAMES = [f"step_{n}" for n in range(8)]


def text(states):
    """Each function has had so many checks added."""
    return "".join(
        f"def {name}(order):\n"
        + "".join(
            f"    if order.{name}_{n} is None:\n        raise Missing_{name}_{n}()\n" for n in range(checks)
        )
        + f"    load_{name}(order)\n    save_{name}(order)\n    return order.{name}_total\n\n\n"
        for name, checks in states.items()
    )


def merge_two_sides(repo, chance, states, spoil):
    """Each side fixes functions of its own. `spoil` takes one fix back, old or new."""
    before, names = dict(states), chance.sample(NAMES, 3)
    repo.git("checkout", "-qB", "side")
    for branch, own in (("side", names[:2]), ("main", names[2:])):
        repo.git("checkout", "-q", branch)
        side = dict(before)
        for name in own:
            side[name] = states[name] = states[name] + 1
            repo.commit(f"Fix a crash in {name}", {"shop.py": text(side)})
    repo.try_git("merge", "--no-commit", "side")
    if spoil:
        name = chance.choice([name for name in NAMES if states[name]])
        states[name] -= 1
    return repo.commit("Merge", {"shop.py": text(states)})


def test_the_same_is_told_as_if_every_merge_were_read(repo, monkeypatch):
    chance, states = random.Random(0), dict.fromkeys(NAMES, 0)
    repo.commit("Start", {"shop.py": text(states)})
    merges = [merge_two_sides(repo, chance, states, spoil=turn % 3 > 0) for turn in range(12)]
    answers, resolved_nothing = [], resolutions._resolved_nothing

    def told():
        return {verdict.commit: verdict.hazards for verdict in jitpredict.score(repo.path, merges)}

    monkeypatch.setattr(
        resolutions, "_resolved_nothing", lambda *args: answers.append(resolved_nothing(*args)) or False
    )
    read = told()
    monkeypatch.undo()
    assert answers == [turn % 3 == 0 for turn in range(12)]
    assert told() == read and len(read) >= 6


def test_taking_one_side_whole_is_read_even_if_the_other_only_moved_lines(repo, monkeypatch):
    states = dict.fromkeys(NAMES, 0)
    repo.commit("Start", {"shop.py": text(states)})
    repo.git("checkout", "-qb", "side")
    repo.commit("Fix a crash", {"shop.py": text(states | {"step_4": 1})})
    repo.git("checkout", "-q", "main")
    for count in (1, 2):
        order = [*NAMES[count:], *NAMES[:count]]
        repo.commit(f"Run step {count} first", {"shop.py": text(dict.fromkeys(order, 0))}, author="bo")
    repo.try_git("merge", "--no-commit", "side")
    merge = repo.commit("Merge", {"shop.py": text(states | {"step_4": 1})})
    answers, resolved_nothing = [], resolutions._resolved_nothing
    monkeypatch.setattr(
        resolutions, "_resolved_nothing", lambda *args: answers.append(resolved_nothing(*args))
    )
    jitpredict.score(repo.path, merge)
    assert answers == [False]
