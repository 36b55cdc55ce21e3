"""Finding the hooks that people have set up themselves: in a script, git's config or a manager's settings."""

import os
import re
from contextlib import suppress

from jitpredict.errors import JitError
from jitpredict.hook import STAGES
from jitpredict.hook.folder import HookFolder, framework_of, read_script
from jitpredict.hook.shim import is_shim

_GIT_CONFIG = "git's config"
_FILES = {
    "pre-commit": [".pre-commit-config.yaml", ".pre-commit-config.yml"],
    "prek": ["prek.toml"],
    "lefthook": [
        f"{dot}lefthook{local}.{extension}"
        for dot in ("", ".", ".config/")
        for local in ("", "-local")
        for extension in ("yml", "yaml", "toml", "json", "jsonc")
    ],
}
_SIGNS = {
    "": rb"",
    "lefthook": rb"lefthook",
    "pre-commit": rb"pre-commit\.com|pre-commit hook-impl|\bprek\b",
    "prek": rb"\bprek\b",
}
JJ_WARNING = (
    "jj runs no git hooks, so its commits and pushes are not scored; use `jitpredict score` or the gate"
)


def uses_jj(folder: HookFolder) -> bool:
    return os.path.isdir(os.path.join(folder.repository.work_tree or folder.repository.git_dir, ".jj"))


def configured_in(folder: HookFolder, stage: str) -> tuple[str, str] | None:
    """The place that calls the stage, and the manager that reads it (empty for a plain script)."""
    call = rf"jitpredict hook {stage}\b"
    for name, command in _config_hooks(folder, stage).items():
        if re.search(call, command):
            return f"hook.{name} in {_GIT_CONFIG}", _GIT_CONFIG
    hook_id = "jitpredict" if stage == "pre-commit" else f"jitpredict-{stage}"
    root = folder.repository.work_tree or folder.repository.git_dir
    places = [(os.path.join(folder.path, stage), "")]
    places += [(os.path.join(root, name), manager) for manager, names in _FILES.items() for name in names]
    for path, manager in places:
        text = read_script(path)
        if is_shim(text) or b"jitpredict" not in text:
            continue
        if path.endswith(".jsonc"):
            text = re.sub(rb'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', rb"\1", text)
        pattern = rf"{call}|id *[:=] *\W?{hook_id}(?![\w-])" if manager in ("pre-commit", "prek") else call
        if re.search(f"(?m)^[^#\n]*({pattern})".encode(), text):
            return path, manager
    return None


def is_wired(folder: HookFolder, stage: str, manager: str) -> bool:
    """Whether git's hook for the stage leads to the manager."""
    if manager == _GIT_CONFIG:
        return True
    if manager and re.search(_SIGNS[manager], os.fsencode("\n".join(_config_hooks(folder, stage).values()))):
        return True
    hook = os.path.join(folder.gits, stage)
    scripts = b"".join(map(read_script, (hook, os.path.join(folder.path, stage), folder.kept(stage))))
    return os.access(hook, os.X_OK) and (bool(re.search(_SIGNS[manager], scripts)) or folder.husky)


def wiring_advice(folder: HookFolder, stage: str, manager: str) -> str:
    if manager in ("pre-commit", "prek"):
        in_use = (framework_of(read_script(os.path.join(folder.path, other))) for other in STAGES)
        return f"run `{'prek' if 'prek' in in_use else manager} install -t {stage}`"
    return f"run `{manager} install`" if manager else "make it executable"


def _config_hooks(folder: HookFolder, stage: str) -> dict[str, str]:
    """The command of each hook that this git would run from its config. Git before 2.54 runs none."""
    with suppress(JitError):
        listed = folder.repository.run("config", "-z", "--get-regexp", r"^hook\..*\.command$")
        active = folder.repository.run("hook", "list", "-z", stage).split("\0")
        entries = (entry.partition("\n") for entry in listed.split("\0"))
        commands = {key.removeprefix("hook.").removesuffix(".command"): value for key, _, value in entries}
        return {name: command for name, command in commands.items() if name and name in active}
    return {}
