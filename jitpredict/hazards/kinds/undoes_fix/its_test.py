"""What becomes of the test that came with a fix."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.hazards.hazard import Fact, Proposal, Region
from jitpredict.hazards.kinds import test_weakened
from jitpredict.hazards.kinds.test_weakened.suite import Case, tests_of
from jitpredict.source.conventions import TEST
from jitpredict.source.source import Source


class Fate(NamedTuple):
    sentence: str
    """Empty if nothing can be said."""
    weakened: Sequence[Region] = ()
    """Where the change weakens or deletes the test."""


def fate_of_test(proposal: Proposal, fix: Change, commit: str) -> Fate:
    if facts := _weakenings(proposal, commit):
        places = [(fact.path, fact.line, fact.line) for fact in facts]
        return Fate(f"It also weakens that fix's test in {facts[0].path}", places)
    tests = [file for file in fix.files if file.kind == TEST and any(edit.new_count for edit in file.edits)]
    if not tests:
        is_tested_inline = any(edit.tests for file in fix.production for edit in file.edits)
        return Fate("" if is_tested_inline else "That fix came with no test")
    tests.sort(key=lambda file: (file.language.is_code, file.patch.counts()), reverse=True)
    for file in tests:
        if names := _added_tests(file):
            return _fate(proposal, file, names, are_added=True)
    return _fate(proposal, tests[0], [test.name for test in _written_tests(tests[0])], are_added=False)


def _weakenings(proposal: Proposal, commit: str) -> list[Fact]:
    """Comparing tests is slow, so it is done only if an edited file of tests has lines of the fix."""
    history, parent = proposal.history, proposal.parent
    assert parent
    number = history.node(commit).number
    patches = (file.patch for file in proposal.change.files if test_weakened.edits_tests(file))
    if not any(
        patch.old_blob and number in history.writers(patch.old_path, patch.old_blob, parent)
        for patch in patches
    ):
        return []
    return [fact for fact in test_weakened.find(proposal) if commit in fact.commits]


def _written_tests(file: FileChange) -> list[Case]:
    lines = {line for edit in file.edits if edit.changes_code() for line in edit.new_lines()}
    return [test for test in tests_of(file.new) if not lines.isdisjoint(test.lines)]


def _added_tests(file: FileChange) -> list[str]:
    """Without those that are only edited or renamed, which may well pass without the fix."""
    old = tests_of(file.old)
    names, bodies = {(test.groups, test.name) for test in old}, {test.body for test in old}
    fresh = (test for test in _written_tests(file) if (test.groups, test.name) not in names)
    return [test.name for test in fresh if test.body not in bodies]


def _fate(proposal: Proposal, written: FileChange, names: list[str], are_added: bool) -> Fate:
    """`written`: what the fix did to a file of tests. `names`: the tests that it added or edited there."""
    if not names or proposal.parent is None:
        return Fate(f"That fix changed the tests in {written.path}")
    its_test = "Its test {}" if are_added else "The test {}, which that fix edited,"
    fixes_test = "that fix's test {}" if are_added else "the test {}, which that fix edited,"
    edited = next((file for file in proposal.change.files if file.patch.old_path == written.path), None)
    text = proposal.history.blobs.read(f"{proposal.parent.hash}:{written.path}") or b""
    now = edited.new if edited else Source.of_text(written.path, text)
    if staying := [test.name for test in tests_of(now) if test.name in names]:
        return Fate(f"{its_test.format(staying[0])} stays in {now.path}")
    for test in tests_of(edited.old) if edited else ():
        if edited and test.name in names and _is_deleted(edited, test.lines):
            line = edited.place_after(test.lines.start) + 1
            return Fate(
                f"It also deletes {fixes_test.format(test.name)} from {now.path}",
                [(now.path, line - 1, line + 1)],
            )
    return Fate(f"{its_test.format(names[0])} was in {written.path}, which no longer holds it")


def _is_deleted(file: FileChange, lines: range) -> bool:
    """Whether most of them go and nothing takes their place, so it is not just renamed or moved."""
    deleting = (edit for edit in file.edits if 2 * edit.new_count < len(lines))
    gone = sum(
        line in lines and edit.deletes(at) for edit in deleting for at, line in enumerate(edit.old_lines())
    )
    return 2 * gone > len(lines)
