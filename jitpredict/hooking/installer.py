"""Putting shims in place and taking them away. No file of a work tree is ever moved or changed."""

import os
from contextlib import suppress
from itertools import count

from jitpredict.errors import JitError
from jitpredict.files import read_bytes, replacing, write_atomically
from jitpredict.hooking import shim
from jitpredict.hooking.folder import HookFolder, read_script
from jitpredict.hooking.managers import configured_in, is_wired


class SlotTaken(JitError):
    """Another hook is there, and it is not safe to move."""


def install_stage(folder: HookFolder, stage: str) -> str:
    """Returns what was done."""
    if os.path.exists(folder.path) and not os.path.isdir(folder.path):
        raise JitError(f"core.hooksPath is {folder.path}, which turns hooks off; unset it, or name a folder")
    os.makedirs(folder.path, exist_ok=True)
    path = folder.slot(stage)
    before = read_script(path)
    if not shim.is_shim(before):
        configured = configured_in(folder, stage)
        if configured and is_wired(folder, stage, configured[1]):
            return f"already called from {configured[0]}"
        if os.path.lexists(path):
            _displace(folder, stage, path)
        before = b""
    folder.hide(path, True)
    changed = False
    if folder.shared:
        opt_in = shim.installation().encode(errors="surrogateescape")
        if changed := read_bytes(folder.opt_in(stage)) != opt_in:
            write_atomically(folder.opt_in(stage), opt_in)
    users = _users(folder, stage, before) | {folder.owner} if folder.shared else set()
    changed |= _write_shim(folder, stage, path, before, users)
    if not changed:
        return f"already installed in {path}"
    kept = "; the hook that was there runs first" if os.access(folder.kept(stage), os.X_OK) else ""
    return f"installed in {path}" + (", for this repository only" if folder.shared else "") + kept


def uninstall_stage(folder: HookFolder, stage: str) -> str | None:
    """Returns what was done, if anything."""
    done = None
    with suppress(OSError):
        os.unlink(folder.opt_in(stage))
        done = "turned off for this repository"
        os.rmdir(os.path.dirname(folder.opt_in(stage)))
    for path in folder.shims(stage):
        script = read_script(path)
        if users := _users(folder, stage, script):
            _write_shim(folder, stage, path, script, users)
            continue
        if shim.added_lines(script).strip():
            raise JitError(f"someone has added lines at the end of {path}; move them, then uninstall again")
        if os.path.lexists(folder.kept(stage)):
            os.replace(folder.kept(stage), path)
            done = f"put the earlier hook back in {path}"
        else:
            os.unlink(path)
            done = f"removed {path}"
        folder.hide(path, False)
    return done


def _users(folder: HookFolder, stage: str, script: bytes) -> set[str]:
    return {user for user in shim.users(script) if os.path.exists(folder.opt_in(stage, user))}


def _displace(folder: HookFolder, stage: str, path: str) -> None:
    if folder.checkout or not shim.survives_renaming(read_script(path)):
        why = "belongs to a work tree" if folder.checkout else "goes by its own name"
        raise SlotTaken(f"{path} {why}, so it was left alone; add this line to it: {shim.manual_line(stage)}")
    kept = folder.kept(stage)
    if os.path.lexists(kept):  # Another tool overwrote an earlier shim, and with it stopped this hook.
        os.rename(kept, next(name for n in count(1) if not os.path.lexists(name := f"{kept}.{n}")))
    os.rename(path, kept)


def _write_shim(folder: HookFolder, stage: str, path: str, before: bytes, users: set[str]) -> bool:
    script = shim.render(stage, read_script(folder.kept(stage)), users) + shim.added_lines(before)
    if script == before and os.access(path, os.X_OK):
        return False
    with replacing(path) as draft:
        with open(draft, "wb") as file:
            file.write(script)
        os.chmod(draft, 0o755)
    return True
