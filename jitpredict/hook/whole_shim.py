"""Undoing the earlier layout, in which the shim was the hook and the user's was `STAGE.before-jitpredict`."""

import os
import re
from contextlib import suppress
from difflib import SequenceMatcher

from jitpredict.hook import shim
from jitpredict.hook.folder import HookFolder, SlotTaken, framework_of, read_script
from jitpredict.hook.handover import BLANK_HOOK, with_handover
from jitpredict.hook.transaction import Transaction

_END = b"# End of jitpredict's hook.\n"
_VARIABLES = rb"(?m)^((stage|kept_shell|start|python|packages)=.*\n|# Wanted by .*\n)+"


def restore(changes: Transaction, folder: HookFolder, stage: str, join: bool = False) -> bool:
    """Put the user's hook back under its own name; with `join`, with our line in it. True if it did."""
    kept, found = folder.kept(stage), folder.whole_shims(stage)
    added = {path: _appended_lines(path, kept) for path in found}
    for path in found:
        if path.endswith(".legacy") and framework_of(read_script(kept)):
            changes.remove(kept)  # The framework has written its hook anew, and must not call itself.
        joins, script = join and path == folder.slot(stage), BLANK_HOOK + added[path]
        if joins and os.path.lexists(kept):
            with suppress(SlotTaken):
                changes.write(path, folder.joined(stage, kept), os.stat(kept).st_mode & 0o7777)
                changes.remove(kept)
                continue
        if os.path.lexists(kept):
            changes.move(kept, path)
        elif joins and (joined := with_handover(script, stage)):
            changes.write(path, joined)
        elif added[path].strip():
            changes.write(path, script)
        else:
            changes.remove(path)
        folder.hide(changes, path, False)
    path = folder.slot(stage)
    cut_short = os.path.lexists(kept) and not os.path.lexists(path)
    if cut_short and not (path.endswith(".legacy") and framework_of(read_script(kept))):
        changes.move(kept, path)
        return True
    return bool(found)


def _appended_lines(path: str, kept: str) -> bytes:
    body, end, appended = read_script(path).partition(_END)
    lines = re.sub(_VARIABLES, b"@VARIABLES@\n", body + end, count=1).splitlines()
    steps = SequenceMatcher(None, shim.template("whole-shim.txt").splitlines(), lines, False).get_opcodes()
    edited = any(b"".join(lines[start:stop]).strip() for tag, _, _, start, stop in steps if tag != "equal")
    if edited or (appended.strip() and os.path.lexists(kept)):
        raise SlotTaken(f"someone has added lines to {path}; move them to {kept}, then try again")
    return appended
