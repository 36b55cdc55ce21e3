"""Tests that a change leaves alone are not read, and hide nothing."""

import random

import pytest

import jitpredict
from jitpredict.change.change import FileChange
from jitpredict.git.patches import TEXT, Patch
from jitpredict.hazards.kinds.test_weakened import comparison, find
from jitpredict.hazards.kinds.test_weakened.untouched import without_untouched_tests
from jitpredict.source.conventions import TEST
from jitpredict.source.source import Source

EDITED = "def test_edited():\n    assert size() == {}\n"
KEPT = 'def test_kept():\n    text = """\nmargin\n"""\n\n    assert load(text)\n'
FORMS = {
    "test_a.py": (
        "import a\n",
        "def test_{0}():\n    x = {0}()\n    assert x == 1\n",
        "@pytest.mark.skip\n",
        "    return\n",
        "",
    ),
    "a.test.js": (
        "describe('all', () => {\n",
        "  it('{0}', () => {{\n    const x = {0}()\n    expect(x).toBe(1)\n  }})\n",
        "  before(function () { this.skip() })\n",
        "    return\n",
        "})\n",
    ),
    "a_test.go": (
        "package a\n",
        "// Of {0}.\nfunc Test{0}(t *testing.T) {{\n\tx := {0}()\n\tassert.Equal(t, 1, x)\n}}\n",
        "\tt.Skip()\n",
        "\treturn\n",
        "",
    ),
    "src/test/ATest.java": (
        "class ATest {\n",
        "  @Test\n  void {0}() {{\n    int x = {0}();\n    assertEquals(1, x);\n  }}\n",
        "  @Disabled\n",
        "    return;\n",
        "}\n",
    ),
}
"""What opens the file, a test, two lines that silence, and what closes the file."""


def suite(path, count):
    opening, test, *_, closing = FORMS[path]
    return "\n".join([opening, *(test.format(f"name{n}") for n in range(count))]) + closing


@pytest.mark.parametrize("path", FORMS)
def test_only_the_last_of_the_untouched_tests_stays_and_lines_keep_their_numbers(path):
    patch = Patch(path, path, "new", "old", TEXT, b"")
    file = FileChange(patch, TEST, lambda path, _: Source.of_text(path, suite(path, 4).encode()))
    for source in without_untouched_tests(file):
        assert b"name1" not in source.text and b"name2" not in source.text
        assert source.lines[-5:] == file.old.lines[-5:] and len(source.lines) == len(file.old.lines)


@pytest.mark.parametrize("path", FORMS)
def test_any_edit_is_told_as_it_would_be_from_the_whole_file(repo, monkeypatch, path):
    chance, whole = random.Random(0), suite(path, 7)
    for _ in range(20):
        lines = whole.splitlines(keepends=True)
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(lines))
            lines[at : at + chance.choice([0, 0, 1, 6])] = chance.choice(
                [[], [FORMS[path][2]], [FORMS[path][3]]]
            )
        repo.commit("Start", {path: whole, "turn.txt": str(chance.random())})
        repo.commit("Edit", {path: "".join(lines), "turn.txt": ""})

    def told():
        find.cache_clear()
        verdicts = jitpredict.score(repo.path, repo.git("rev-list", "--grep=Edit", "HEAD").split())
        return [
            [hazard.message for hazard in verdict.hazards if hazard.kind == "test-weakened"]
            for verdict in verdicts
        ]

    quickly = told()
    monkeypatch.setattr(comparison, "without_untouched_tests", lambda file: (file.old, file.new))
    assert quickly == told() and any(quickly)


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
