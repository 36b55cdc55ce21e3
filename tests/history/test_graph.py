import random

from jitpredict.history import graph


def test_ancestries_behave_as_sets():
    rng = random.Random(0)
    sets, ancestries = [], []
    for number in range(200):
        parents = rng.sample(range(number), min(number, rng.randint(0, 3)))
        sets.append({number}.union(*(sets[parent] for parent in parents)))
        ancestries.append(graph.extended(graph.union([ancestries[parent] for parent in parents]), number))
        assert {n for n in range(200) if graph.contains(ancestries[-1], n)} == sets[-1]
        other = rng.randrange(number + 1)
        spans = graph.difference(ancestries[-1], ancestries[other])
        assert {n for span in spans for n in span} == sets[-1] - sets[other]


def test_a_merge_lands_right_after_the_commits_that_it_brings_in():
    parents = {"root": [], "main": ["root"], "a": ["root"], "b": ["a"], "merge": ["main", "b"]}
    assert graph.landing_order(["merge"], parents.get) == ["root", "main", "a", "b", "merge"]
