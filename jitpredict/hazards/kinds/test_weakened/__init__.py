"""A test is focused, skipped, deleted or shadowed, or one of its assertions checks less."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.hazards.kinds.test_weakened.shadows import may_shadow
from jitpredict.source.conventions import PRODUCTION, TEST
from jitpredict.source.languages import is_source
from jitpredict.source.traits import Trait

_CHECKS = (b"assert", b"expect", b"should", b"require", b"t.error", b"t.fatal")
_FOCUS = rb"[.>]only\b|\bonly['\"]?:|[:,] ?[fF]ocus\b|\b[fF](?i:it|describe|context|when|specify|entry)"


@lru_cache(maxsize=1)  # `undoes-fix` asks again.
def find(proposal: Proposal) -> Sequence[Fact]:
    files = [file for file in proposal.change.files if edits_tests(file)]
    if not (doubtful := [*filter(_may_be_weakened, files)]):
        return ()
    from jitpredict.hazards.kinds.test_weakened.comparison import find_weakened  # Few commits need it.

    return find_weakened(proposal, files, doubtful)


def edits_tests(file: FileChange) -> bool:
    if file.kind == PRODUCTION and Trait.INLINE_TESTS in file.language.traits:
        return any(map(_may_touch_inline_tests, file.edits))
    return file.kind == TEST and is_source(file.path) and bool(file.edits)


def _may_touch_inline_tests(edit: Edit) -> bool:
    nearby = edit.before + edit.deleted + edit.after
    return edit.tests or b"assert" in nearby or b"test" in nearby


def _may_be_weakened(file: FileChange) -> bool:
    if file.patch.old_blob and not all(map(_only_adds_checks, file.edits)):
        return True
    return bool(re.search(_FOCUS, b"".join(edit.added for edit in file.edits))) or may_shadow(file)


def _only_adds_checks(edit: Edit) -> bool:
    added = b"".join(edit.new_code).lower()
    has_checks = any(word in added for word in _CHECKS)
    return has_checks and edit.new_count > 1 and not edit.deleted and b"skip" not in added


KIND = Kind("elevated", "weakens a test", find, comes_with_reverts=True)
