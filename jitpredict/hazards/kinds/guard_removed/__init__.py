"""A guard, or another condition, is taken from code that stays."""

from collections.abc import Iterable

from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Kind, Proposal

# Counted in lower-case lines, so also inside words. They only choose which files are read.
_SIGNS = b"""if unless guard else && || and or return raise throw goto continue break next exit abort panic
    assert require ensure check valid precondition invariant auth login permi admin csrf role secured
    nil null none""".split()
_CONSTANTS = b"false true if0 (0) (0& &&0 (1) ||1".split()


def find(proposal: Proposal) -> Iterable[Fact]:
    kept = (file for file in proposal.change.production if file.patch.blob and file.patch.old_blob)
    doubtful = {file: edits for file in kept if (edits := [*filter(_may_lose_a_check, file.edits)])}
    if not doubtful:
        return ()
    from jitpredict.hazards.kinds.guard_removed.losses import find_losses  # Many commits need none of it.

    return find_losses(proposal.change, doubtful)


def _may_lose_a_check(edit: Edit) -> bool:
    if edit.added.count(b"/*") > edit.added.count(b"*/"):  # It may comment out lines that stay.
        return True
    if not any(map(edit.deletes, range(len(edit.old_keys)))):
        return False
    old, new = b"\n".join(edit.old_keys).lower(), b"\n".join(edit.new_keys).lower()
    loses_a_sign = any(old.count(sign) > new.count(sign) for sign in _SIGNS)
    return loses_a_sign or any(new.count(constant) > old.count(constant) for constant in _CONSTANTS)


KIND = Kind("elevated", "removes a guard", find, comes_with_reverts=True)
