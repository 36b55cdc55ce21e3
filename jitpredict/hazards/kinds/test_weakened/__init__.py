"""Tests are deleted or skipped, or lose assertions, and the code that they test stays."""

from collections.abc import Iterable

from jitpredict.change.change import FileChange
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.source.kinds import PRODUCTION, TEST
from jitpredict.source.languages import is_source

# In lower case. A weakened file has fewer of either of the first two groups, or more of the third.
_HEADS = b"test|it(|it.|it '|it \"|it {|it do|specify|scenario|[fact|[theory".split(b"|")
_CHECKS = b"assert expect should must refute require check verify raises .error .fatal .fail".split()
_SILENCERS = (
    b"skip|fail|ignore|disabled|pending|only|focus|todo|fixme|incomplete|inconclusive|explicit|enabled|omit"
    b"|assume|xit(|xit |xit.|xtest|xdescribe|xcontext|xspecify|xscenario|xshould|fit(|fit |fdescribe|fcontext"
    b'|pit(|pdescribe|pcontext|__test__|return\n|return;|return 0;|/*|#if 0|=begin|"""'
).split(b"|")
_COMMENTS = (b"//", b"# ", b"#\t", b"#assert", b"#def", b"#self", b"#expect")


def find(change: Proposal) -> Iterable[Fact]:
    holders = [file for file in change.change.files if _may_hold_tests(file)]
    suspects = [file for file in holders if file.patch.old_blob and _may_be_weakened(file)]
    if not suspects:
        return ()
    from jitpredict.hazards.kinds.test_weakened.losses import find_losses  # Most commits never need it.

    return find_losses(change, holders, suspects)


def _may_hold_tests(file: FileChange) -> bool:
    path = file.patch.path
    return is_source(path) if file.kind == TEST else file.kind == PRODUCTION and path.endswith(".rs")


def _may_be_weakened(file: FileChange) -> bool:
    if file.kind == PRODUCTION and not any(_touches_inline_tests(file)):
        return False
    old = _live(b"".join(edit.deleted for edit in file.edits))
    new = _live(b"".join(edit.added for edit in file.edits))
    fewer = (sum(map(old.count, group)) > sum(map(new.count, group)) for group in (_HEADS, _CHECKS))
    return any(fewer) or any(new.count(word) > old.count(word) for word in _SILENCERS)


def _touches_inline_tests(file: FileChange) -> Iterable[bool]:
    return (edit.tests or b"assert" in edit.deleted or b"test" in edit.deleted for edit in file.edits)


def _live(marked: bytes) -> bytes:
    """Without git's marks and the lines that are plainly comments."""
    lines = (line[1:].strip() for line in marked.lower().split(b"\n"))
    return b"\n".join([line for line in lines if not line.startswith(_COMMENTS)]) + b"\n"


KIND = Kind("elevated", "weakens a test", find, comes_with_reverts=True)
