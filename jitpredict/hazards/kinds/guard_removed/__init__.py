"""A check, assertion, filter, lock or WHERE is taken away from code that stays."""

from collections.abc import Iterable

from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.hazards.retouch import is_retouched
from jitpredict.source.kinds import PRODUCTION

# Looked for in lower-case lines without spaces, so also inside words. They only choose which files are read.
_OPENERS = (b"if", b"}elseif", b"elseif", b"elif", b"elsif")
_ROUTINE = b"unless assert ensure require check valid guard throwif abort bug_on invariant else{".split()
_ACCESS = b"""auth login logged passw permi admin csrf secur role middleware before_ protect access deny _only
    ratelimit passes_test verify require_ _required lock( lock: lock_ mutex synchronize where filter_by
    allowed useguard checkacl""".split()
_EXITS = (
    b"return",
    b"raise",
    b"throw",
    b"goto",
    b"next",
    b"break",
    b"fail",
    b"redirect",
    b"head",
    b"abort",
    b"exit",
)
_CONSTANTS = (b"false", b"true", b"if0", b"if(0", b"&&0", b"||1")
_ONLY_WORDS = bytes(each if chr(each).isalpha() or each in b"_&|\n" else 32 for each in range(256))
_CONNECTIVES = (b"&&", b"||", b"and", b"or")


def find(change: Proposal) -> Iterable[Fact]:
    doubtful = [
        (file, edits)
        for file in change.change.files
        if file.kind == PRODUCTION and file.patch.blob and file.patch.old_blob
        if (edits := [edit for edit in file.edits if _may_lose_guard(edit)])
    ]
    if not doubtful:
        return ()
    from jitpredict.hazards.kinds.guard_removed.losses import find_losses  # Most commits need none of it.

    return find_losses(change, doubtful)


def _may_lose_guard(edit: Edit) -> bool:
    """Whether it takes out more of some sign of a guard than it puts in, or may switch one off."""
    if edit.added.count(b"/*") > edit.added.count(b"*/"):
        return True
    gone = [key.lower() for at, key in enumerate(edit.old_keys) if edit.deletes(at)]
    if not gone:
        return b"#if 0" in edit.added
    come = [key.lower() for at, key in enumerate(edit.new_keys) if edit.adds(at)]
    old, new = b"\n".join(gone), b"\n".join(come)
    if any(old.count(cue) > new.count(cue) for cue in _ACCESS if cue in old):
        return True
    tests = b"\n".join(key for key in come if b"if" in key or b"unless" in key or b"assert" in key)
    if any(word in tests and word not in old for word in _CONSTANTS):
        return True
    if (
        not tests
        and (
            any(key.startswith(_OPENERS) for key in gone)
            or any(cue in old for cue in _ROUTINE)
            or any(b"if" in key and key.startswith(_EXITS) for key in gone)
            or (not come and len(gone) == 1 and old.startswith(_EXITS))
        )
        and not _adds_call(edit)
    ):
        return True
    words, left = _words(edit.old_code), [_words(line) for line in edit.new_code]
    is_shorter = sum(map(words.count, _CONNECTIVES)) > sum(w in _CONNECTIVES for line in left for w in line)
    return is_shorter and (not come or any(map(set(words).issuperset, filter(None, left))))


def _adds_call(edit: Edit) -> bool:
    calls = [line for at, line in enumerate(edit.new_code) if b"(" in line and edit.adds(at)]
    last = edit.old_code.split(b"\n")[-len(edit.new_code) :]
    return len(calls) > 1 or any(not any(is_retouched(old, call) for old in last) for call in calls)


def _words(code: bytes) -> list[bytes]:
    return code.lower().translate(_ONLY_WORDS).replace(b"&&", b" && ").replace(b"||", b" || ").split()


KIND = Kind("elevated", "removes a guard", find, comes_with_reverts=True)
