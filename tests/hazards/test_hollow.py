"""Tests that a change leaves alone are not read, and hide nothing."""

import pytest

import jitpredict
from jitpredict.change.change import FileChange
from jitpredict.git.patches import TEXT, Patch
from jitpredict.hazards.kinds.test_weakened.hollow import hollowed
from jitpredict.source.conventions import TEST
from jitpredict.source.source import Source

EDITED = "def test_edited():\n    assert size() == {}\n"
KEPT = 'def test_kept():\n    text = """\nmargin\n"""\n\n    assert load(text)\n'
OPEN = "def test_open():\n    assert load(\n1)\n"


def hollow_texts(old, new):
    patch = Patch("test_a.py", "test_a.py", new, old, TEXT, b"")
    file = FileChange(patch, TEST, lambda path, text: Source.of_text(path, text.encode()))
    return [source.text.decode() for source in hollowed(file)]


def test_only_whole_untouched_tests_are_emptied_and_lines_keep_their_numbers():
    found = hollow_texts(*(KEPT + EDITED.format(size) + OPEN for size in (1, 2)))
    assert found == ["def test_kept():" + "\n" * 6 + EDITED.format(size) + OPEN for size in (1, 2)]


@pytest.mark.parametrize(
    ("after", "said"),
    [
        ("@pytest.mark.skip\n" + KEPT, "silences"),
        ("pytestmark = pytest.mark.skip\n" + KEPT, "silences"),
        (KEPT + "def test_kept():\n    pass\n", "shadows"),
        ("", "deletes"),
    ],
)
def test_a_test_is_weakened_from_outside_its_body(repo, after, said):
    repo.commit("Start", {"tests/test_a.py": EDITED.format(1) + KEPT})
    repo.commit("Tidy", {"tests/test_a.py": EDITED.format(1) + after})
    (verdict,) = jitpredict.score(repo.path, "HEAD")
    assert said in verdict.hazards[0].message
