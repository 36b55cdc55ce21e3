"""The commits that `git subtree --squash` makes. Their paths lack the folder that they are merged into."""

import re

from jitpredict.git.blobs import Blobs
from jitpredict.git.patches import decode_path

_SQUASHED = "Squashed '"


def subtree_folder(commit: str, blobs: Blobs, message: str | None = None) -> str:
    """With a slash at its end; empty for any other commit, even one that has such a message.

    A caller who has the `message` saves nearly every commit a question to git.
    """
    if message is not None and not message.startswith(_SQUASHED):
        return ""
    folder, parent = _read(commit, blobs)
    return folder if folder and (not parent or _read(parent, blobs)[0]) else ""


def _read(commit: str, blobs: Blobs) -> tuple[str, str]:
    header, _, message = blobs.read_text(commit).partition(b"\n\n")
    named = message.startswith(_SQUASHED.encode()) and re.search(rb"\ngit-subtree-dir: (.+?)/*\n", message)
    if not named:
        return "", ""
    parent = re.search(rb"\nparent (\w+)", header)
    return decode_path(named[1]) + "/", parent[1].decode() if parent else ""
