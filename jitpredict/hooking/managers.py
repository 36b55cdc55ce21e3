"""Finding the hooks that people have set up themselves, in a script or in a hook manager's settings."""

import os
import re

from jitpredict.hooking.folder import HookFolder, read_script
from jitpredict.hooking.shim import is_shim

_LEFTHOOK_FILES = [
    f"{dot}lefthook{local}.{extension}"
    for dot in ("", ".", ".config/")
    for local in ("", "-local")
    for extension in ("yml", "yaml", "toml", "json")
]


def configured_in(folder: HookFolder, stage: str) -> tuple[str, str] | None:
    """The file that calls the stage, and the name of the manager that reads it (empty for a plain script)."""
    call = rf"jitpredict hook {stage}\b"
    hook_id = "jitpredict" if stage == "pre-commit" else f"jitpredict-{stage}"
    root = folder.repository.work_tree or folder.repository.git_dir
    places = [
        (os.path.join(folder.path, stage), "", call),
        (os.path.join(root, ".pre-commit-config.yaml"), "pre-commit", rf"{call}|id: *\W?{hook_id}(?![\w-])"),
        *((os.path.join(root, name), "lefthook", call) for name in _LEFTHOOK_FILES),
    ]
    for path, manager, pattern in places:
        text = read_script(path)
        if (
            not is_shim(text)
            and b"jitpredict" in text
            and re.search(f"(?m)^[^#\n]*({pattern})".encode(), text)
        ):
            return path, manager
    return None


def is_wired(folder: HookFolder, stage: str, manager: str) -> bool:
    """Whether git's hook for the stage leads to the manager."""
    hook = os.path.join(folder.gits, stage)
    scripts = (
        read_script(hook) + read_script(os.path.join(folder.path, stage)) + read_script(folder.kept(stage))
    )
    sign = {"": b"", "lefthook": b"lefthook", "pre-commit": b"pre-commit.com"}[manager]
    return os.access(hook, os.X_OK) and (sign in scripts or folder.husky)
