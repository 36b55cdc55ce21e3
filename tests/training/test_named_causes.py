import numpy as np
from planted import samples_of

from jitpredict.training.corpus import named_slopes


def test_a_commit_is_a_named_cause_from_the_message_that_blames_or_reverts_it(repo):
    repo.commit(files={"a.py": "a()\n"})
    blamed = repo.commit(files={"b.py": "b()\n"})
    repo.commit(files={"c.py": "c()\n"})
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit(f'Fix a crash\n\nFixes: {blamed[:12]} ("Add a feature")', {"a.py": "a(1)\n"})
    repo.commit("Fix another crash", {"a.py": "a(2)\n"})
    samples = samples_of(repo)
    assert samples.named.tolist() == [0, 1, 1, 0, 0, 0]
    assert samples.before(4).named.tolist() == [0, 0, 1, 0]


def test_a_habit_of_naming_that_comes_with_time_is_not_learned():
    rng = np.random.default_rng(0)
    era, cause = np.repeat([0, 0, 1, 1], 1000), rng.normal(size=4000)
    named = rng.random(4000) < 1 / (1 + np.exp(5 - 3 * era - cause))
    X = np.column_stack([era + rng.normal(0, 0.3, 4000), cause])
    by_era, by_cause = named_slopes(X, [named, named[:0]], [1, 1])
    assert by_era < 0.2 and by_cause > 0.6
