"""Putting shims in place and taking them away. No file of a work tree is ever moved or changed."""

import os
import re
from contextlib import suppress
from difflib import SequenceMatcher

from jitpredict.errors import JitError
from jitpredict.hook import shim
from jitpredict.hook.folder import HookFolder, SlotTaken, framework_of, read_script
from jitpredict.hook.handover import BLANK_HOOK, with_handover, without_handover
from jitpredict.hook.managers import configured_in, is_wired
from jitpredict.hook.transaction import Transaction

_END = b"# End of jitpredict's hook.\n"
_VARIABLES = rb"(?m)^((stage|kept_shell|start|python|packages)=.*\n|# Wanted by .*\n)+"
_LFS_STAGES = ("pre-push", "post-commit")


def install_stage(changes: Transaction, folder: HookFolder, stage: str) -> str:
    """Returns what was done."""
    if os.path.exists(folder.path) and not os.path.isdir(folder.path):
        raise JitError(f"core.hooksPath is {folder.path}, which turns hooks off; unset it, or name a folder")
    users, steps = _users(folder, stage), changes.steps
    _undo_whole_shims(changes, folder, stage, join=True)
    configured = configured_in(folder, stage)
    if configured and is_wired(folder, stage, configured[1]):
        _withdraw(changes, folder, stage, users)
        return f"already called from {configured[0]}"
    changes.make_folder(folder.path)
    path = folder.slot(stage)
    try:
        script = folder.joined(stage, path)
    except SlotTaken:
        if folder.joined_hooks(stage):  # Our line may be what breaks the hook.
            _withdraw(changes, folder, stage, set())
        raise
    ours = BLANK_HOOK in without_handover(script)
    if folder.shared:
        changes.write(folder.opt_in(stage), shim.installation().encode(errors="surrogateescape"))
    _write_shim(changes, folder, stage, users | {folder.owner} if folder.shared else set(), script)
    changes.write(path, script, None if os.access(path, os.X_OK) else 0o755)
    for hidden in (path, folder.shim(stage)):
        folder.hide(changes, hidden, True)
    if changes.steps == steps:
        return f"already installed in {path}"
    kept = "" if ours else "; the hook that was there runs first"
    return f"installed in {path}" + (", for this repository only" if folder.shared else "") + kept


def uninstall_stage(changes: Transaction, folder: HookFolder, stage: str) -> str | None:
    """Returns what was done, if anything."""
    users = _users(folder, stage) - {folder.owner}
    if not users and _undo_whole_shims(changes, folder, stage):
        _withdraw(changes, folder, stage, users)
        return f"removed from {folder.path}"
    return _withdraw(changes, folder, stage, users)


def tidy_up(folder: HookFolder) -> None:
    """After an uninstall. Git LFS gets the slots in which the shim stood in for it."""
    with suppress(OSError):
        os.rmdir(os.path.dirname(folder.opt_in("any")))
    if os.path.isdir(os.path.join(folder.owner, "lfs")) and not folder.checkout:
        with suppress(JitError):
            folder.repository.run("config", "filter.lfs.clean")
            folder.repository.run("lfs", "update")


def _withdraw(changes: Transaction, folder: HookFolder, stage: str, users: set[str]) -> str | None:
    done = "turned off for this repository" if os.path.exists(folder.opt_in(stage)) else None
    changes.remove(folder.opt_in(stage))
    if others := users - {folder.owner}:
        if os.path.exists(folder.shim(stage)):
            _write_shim(changes, folder, stage, others, read_script(folder.slot(stage)))
        return done
    for path in folder.joined_hooks(stage):
        rest = without_handover(read_script(path))
        if rest == BLANK_HOOK:
            changes.remove(path)
            done = f"removed {path}"
        else:
            changes.write(path, rest)
            done = f"took jitpredict's line out of {path}"
        folder.hide(changes, path, False)
    if os.path.exists(folder.shim(stage)):
        changes.remove(folder.shim(stage))
        folder.hide(changes, folder.shim(stage), False)
        done = done or f"removed {folder.shim(stage)}"
    return done


def _users(folder: HookFolder, stage: str) -> set[str]:
    scripts = map(read_script, [folder.shim(stage), *folder.whole_shims(stage)])
    return {user for s in scripts for user in shim.users(s) if os.path.exists(folder.opt_in(stage, user))}


def _write_shim(changes: Transaction, folder: HookFolder, stage: str, users: set[str], hook: bytes) -> None:
    for_lfs = stage in _LFS_STAGES and BLANK_HOOK in without_handover(hook)
    changes.write(folder.shim(stage), shim.render(stage, for_lfs, users), 0o755)


def _undo_whole_shims(changes: Transaction, folder: HookFolder, stage: str, join: bool = False) -> bool:
    """In the earlier layout the shim is the hook, and the user's is `STAGE.before-jitpredict`.

    That one gets its name back and, with `join`, our line. Returns whether there was anything to undo.
    """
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
