import pytest

from jitpredict.change import proof
from jitpredict.history.opening import open_history
from jitpredict.project import open_project

TABLE = "<?php\nreturn array(\n    'a' => '%s',\n%s    'b' => 'c',\n);\n"


@pytest.mark.parametrize(
    ("old", "new", "is_read"),
    [
        (TABLE % ("x", ""), TABLE % ("x", "    // 'd' => '',\n"), False),
        (TABLE % ("x", "    // 'd' => '',\n"), TABLE % ("x", "    // 'e' => '',\n\n"), False),
        (TABLE % ("x\ny", ""), TABLE % ("x\n\ny", ""), True),
    ],
)
def test_a_table_is_not_read_for_an_edit_of_its_comments(repo, monkeypatch, old, new, is_read):
    reads, read = [], proof._read
    monkeypatch.setattr(proof, "_read", lambda *args: reads.append(args) or read(*args))
    repo.commit(files={"words.php": old})
    head = repo.commit(files={"words.php": new})
    with open_history(open_project(repo.path)) as history:
        history.update([head])
    assert bool(reads) == is_read
