"""Moving a commit's lines to where the head has them. A review shows findings only on the lines it adds."""

from collections.abc import Iterable, Iterator, Sequence

from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import TEXT, Patch
from jitpredict.git.view import View
from jitpredict.history.edits import Edit, parse_edits
from jitpredict.scoring.verdict import Line, Verdict


def patches_between(view: View, olds: Sequence[str], new: str) -> Iterator[list[Patch]]:
    """Git takes a second name in a request as the commit's parent."""
    return commit_patches(view, [f"{new} {old}" for old in olds])


def added_lines(patches: Iterable[Patch]) -> Iterator[Line]:
    for patch in patches:
        for edit in parse_edits(patch.hunks):
            yield from (Line(patch.path, edit.new + i + 1) for i in range(edit.new_count))


def _shifted(line: int, edits: list[Edit]) -> int | None:
    """None if an edit replaces the line."""
    shift = 0
    for edit in edits:
        if line <= edit.old:
            break
        if line <= edit.old + edit.old_count:
            return None
        shift += edit.new_count - edit.old_count
    return line + shift


def follow(lines: Iterable[Line], later: list[Patch]) -> Iterator[Line]:
    """The lines that outlive these patches, under their new names and numbers."""
    patches = {patch.old_path: patch for patch in later if patch.old_blob}
    edits: dict[str, list[Edit]] = {}
    for path, line in lines:
        if (patch := patches.get(path)) is None:
            yield Line(path, line)
        elif patch.blob and patch.form == TEXT:
            if path not in edits:
                edits[path] = parse_edits(patch.hunks)
            if (number := _shifted(line, edits[path])) is not None:
                yield Line(patch.path, number)


def place(view: View, verdicts: Sequence[Verdict], head: str, final: list[Patch]) -> Iterator[list[Line]]:
    """For each commit, its riskiest lines among those that `final` adds; failing that, any one of its lines."""
    hashes = [str(verdict.commit) for verdict in verdicts]
    added = set(added_lines(final)) if hashes else set()
    for commit, verdict, later in zip(hashes, verdicts, patches_between(view, hashes, head), strict=True):
        lines = [line for line in follow(verdict.lines, later) if line in added]
        if not lines:
            (own,) = commit_patches(view, [commit])
            lines = [line for line in follow(added_lines(own), later) if line in added][:1]
        yield lines
