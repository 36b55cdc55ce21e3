"""Moving a commit's lines to where the head has them. A review shows findings only on the lines it adds."""

from collections.abc import Iterator, Sequence

from jitpredict.change.change import Change
from jitpredict.git.diffs import PATCHES, RENAMES, commit_patches, diff_tree
from jitpredict.git.patches import TEXT, Patch, parse_patches
from jitpredict.git.view import View
from jitpredict.history.history import History
from jitpredict.scoring.verdict import Line, Verdict

_MAX_PATHSPEC = 20_000  # Characters; a command line has a limit.


def added_lines(change: Change) -> Iterator[Line]:
    for file in change.files:
        yield from (Line(file.path, line + 1) for line in file.added_lines())


def follow(history: History, lines: Sequence[Line], later: list[Patch]) -> Iterator[Line]:
    """The lines that outlive these patches, under their new names and numbers."""
    paths = {line.path for line in lines}
    edited = history.read([patch for patch in later if patch.old_blob and patch.old_path in paths])
    files = {file.patch.old_path: file for file in edited.files}
    for path, line in lines:
        if (file := files.get(path)) is None:
            yield Line(path, line)
        elif file.patch.blob and file.patch.form == TEXT and (now := file.line_after(line - 1)) is not None:
            yield Line(file.path, now + 1)


def _later_patches(view: View, verdicts: Sequence[Verdict], head: str) -> Iterator[list[Patch]]:
    """From each commit to the head, but only in files with risky lines: that is several times quicker."""
    paths = sorted({f":(literal){line.path}" for verdict in verdicts for line in verdict.lines})
    requests = [f"{head} {verdict.commit}" for verdict in verdicts]
    # On Windows git takes a backslash in a pathspec for a slash, and arguments cannot carry other bytes.
    nameable = all(path.isprintable() and "\\" not in path for path in paths)
    if not nameable or not 0 < sum(map(len, paths)) < _MAX_PATHSPEC:
        return commit_patches(view, requests)
    return map(parse_patches, diff_tree(view, requests, (*PATCHES, *RENAMES, "--", *paths)))


def place(history: History, verdicts: Sequence[Verdict], head: str, whole: Change) -> Iterator[list[Line]]:
    """For each commit, its riskiest lines among those that `whole` adds; failing that, any one line."""
    added = set(added_lines(whole)) if verdicts else set()

    def kept(lines: Sequence[Line], later: list[Patch]) -> list[Line]:
        return [line for line in follow(history, lines, later) if line in added]

    for verdict, later in zip(verdicts, _later_patches(history.view, verdicts, head), strict=True):
        lines = kept(verdict.lines, later)
        if not lines:  # They were rewritten, or their file was renamed.
            own, later = commit_patches(history.view, [str(verdict.commit), f"{head} {verdict.commit}"])
            lines = kept(verdict.lines, later) or kept(list(added_lines(history.read(own))), later)[:1]
        yield lines
