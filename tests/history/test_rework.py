from jitpredict.history.feature_names import REWORK
from tests.mined import mined, pick


def calls(name, count):
    return "".join(f"{name}_{number}(x)\n" for number in range(count))


def test_replacing_old_code_counts_and_replacing_new_code_does_not(repo):
    repo.commit(files={"old.py": calls("old", 4)})
    repo.commit(files={"new.py": calls("new", 4)}, days=400, author="bob")
    young = repo.commit(files={"new.py": "if y:\n    go()\n"}, days=0)
    old = repo.commit(files={"old.py": "while z:\n    stop()\n"})
    rows = mined(repo)
    assert pick(rows[young], "old_logic_ld commits_replaced settled_exposure") == (0, 1, 0)
    assert pick(rows[old], "old_logic_ld commits_replaced settled_exposure") == (4, 1, 2)


def test_a_deletion_sees_the_past_of_its_file(repo):
    repo.commit(files={"a.py": calls("step", 3)})
    repo.commit("Fix a crash", {"a.py": calls("step", 3) + "close(x)\n"}, author="bob")
    deletion = repo.commit(files={"a.py": calls("step", 3)})
    row = mined(repo)[deletion]
    assert pick(row, "code_la fixes_reworked logic_file_authors logic_fix_share") == (0, 1, 2, 26)


def test_changing_old_constants_reworks_nothing(repo):
    repo.commit("Fix the limit", {"a.py": "LIMIT = 1\n"})
    change = repo.commit(files={"a.py": "LIMIT = 2\n"}, days=400)
    assert set(pick(mined(repo)[change], " ".join(REWORK))) == {0}
