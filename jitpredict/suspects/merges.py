"""What a merge changed by itself: how it differs from what git makes of its parents unaided."""

import os
from collections.abc import Sequence

from jitpredict.change.change import Change, FileChange
from jitpredict.git.diffs import PATCHES
from jitpredict.git.patches import parse_patches
from jitpredict.git.process import GitError
from jitpredict.git.view import as_lines
from jitpredict.history.history import History
from jitpredict.source.conventions import CONFIG


def own_changes(history: History, merges: Sequence[str]) -> dict[str, Change]:
    """Of those merges that have any. The old side of an edit exists nowhere, so the files are plain text."""
    if not merges:
        return {}
    mark = os.urandom(8).hex()
    # The filter drops the notes on conflicts that come with no patch.
    options = ["--remerge-diff", "--diff-filter=ADMRT", f"--format={mark}%H", *PATCHES]
    args = ["log", "--stdin", "--no-walk=unsorted", *options]
    changes = {}
    try:
        for output in history.view.stream(args, as_lines(merges), mark.encode()):
            name, _, rest = output.partition(b"\0\n")
            if patches := parse_patches(rest):
                changes[name.decode()] = Change(
                    [FileChange(p, CONFIG, history.reader.source) for p in patches]
                )
    except GitError as error:
        history.progress.notice(f"what merges changed is not weighed, which needs git 2.36 ({error.reason})")
    return changes
