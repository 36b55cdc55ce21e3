"""Moving a commit's lines to where the head has them. A review shows findings only on the lines it adds."""

from collections.abc import Iterable, Iterator, Sequence

from jitpredict.change.edits import Edit, parse_edits
from jitpredict.git.diffs import PATCHES, RENAMES, commit_patches, diff_tree
from jitpredict.git.patches import TEXT, Patch, parse_patches
from jitpredict.git.view import View
from jitpredict.scoring.verdict import Line, Verdict

_MAX_PATHSPEC = 20_000  # Characters; a command line has a limit.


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


def _later_patches(view: View, verdicts: Sequence[Verdict], head: str) -> Iterator[list[Patch]]:
    """From each commit to the head, but only in files with risky lines: that is several times quicker."""
    paths = sorted({f":(literal){line.path}" for verdict in verdicts for line in verdict.lines})
    requests = [f"{head} {verdict.commit}" for verdict in verdicts]
    # On Windows git takes a backslash in a pathspec for a slash, and arguments cannot carry other bytes.
    nameable = all(path.isprintable() and "\\" not in path for path in paths)
    if not nameable or not 0 < sum(map(len, paths)) < _MAX_PATHSPEC:
        return commit_patches(view, requests)
    return map(parse_patches, diff_tree(view, requests, (*PATCHES, *RENAMES, "--", *paths)))


def place(view: View, verdicts: Sequence[Verdict], head: str, final: list[Patch]) -> Iterator[list[Line]]:
    """For each commit, its riskiest lines among those that `final` adds; failing that, any one line."""
    added = set(added_lines(final)) if verdicts else set()

    def kept(lines: Iterable[Line], later: list[Patch]) -> list[Line]:
        return [line for line in follow(lines, later) if line in added]

    for verdict, later in zip(verdicts, _later_patches(view, verdicts, head), strict=True):
        lines = kept(verdict.lines, later)
        if not lines:  # They were rewritten, or their file was renamed.
            own, later = commit_patches(view, [str(verdict.commit), f"{head} {verdict.commit}"])
            lines = kept(verdict.lines, later) or kept(added_lines(own), later)[:1]
        yield lines
