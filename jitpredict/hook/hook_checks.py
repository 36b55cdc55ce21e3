"""Whether the hooks fire, for `doctor`."""

import os
import subprocess
import time
from functools import partial
from typing import NamedTuple

from jitpredict.git.repository import Repository, neutral_environment
from jitpredict.hook import STAGES
from jitpredict.hook.entry import PROBE, PROBE_ANSWER
from jitpredict.hook.folder import HookFolder, framework_of, read_script
from jitpredict.hook.managers import JJ_WARNING, configured_in, is_wired, uses_jj, wiring_advice
from jitpredict.hook.stages import is_rebasing, last_run_path
from jitpredict.in_thread import start_in_thread

_PROBE_SECONDS = 20


class Diagnosis(NamedTuple):
    topic: str
    text: str
    fault: bool = False


def check_hooks(repository: Repository) -> list[Diagnosis]:
    folder = HookFolder(repository)
    checks = [start_in_thread(partial(_check_stage, folder, stage)) for stage in STAGES]
    diagnoses = [diagnosis for check in checks if (diagnosis := check())]
    diagnoses = diagnoses or [Diagnosis("hooks", "none installed; run `jitpredict install`")]
    if uses_jj(folder):
        diagnoses.append(Diagnosis("jj", JJ_WARNING))
    if is_rebasing(repository):
        diagnoses.append(Diagnosis("rebase", "in progress; commits are not scored until it ends"))
    return diagnoses


def _check_stage(folder: HookFolder, stage: str) -> Diagnosis | None:
    ran = last_run_path(folder.repository, stage)
    when = (
        f"last ran {local_date(os.path.getmtime(ran), '%Y-%m-%d %H:%M')}"
        if os.path.exists(ran)
        else "not run yet"
    )
    opted_in = os.path.exists(folder.opt_in(stage))
    wanted = opted_in or not folder.shared
    whole = folder.whole_shims(stage) if wanted else []
    shims = whole + folder.joined_hooks(stage) if wanted else []
    configured = configured_in(folder, stage)
    again = f"run `jitpredict install --hook {stage}`"
    if uses_jj(folder):
        when = f"under git only, never under jj; {when}"
    if whole and framework_of(read_script(folder.kept(stage))) and whole[-1].endswith(".legacy"):
        return Diagnosis(stage, f"makes the hook manager call itself; {again}", True)
    if folder.slot(stage) in shims:
        problem = _probe(folder, stage, folder.slot(stage) in whole)
        if problem:
            return Diagnosis(stage, f"does not fire: {problem}; {again}", True)
        if configured and is_wired(folder, stage, configured[1]):
            return Diagnosis(stage, f"runs twice: it is also called from {configured[0]}; {again}", True)
        return Diagnosis(stage, f"fires ({when})")
    if configured:
        path, manager = configured
        if is_wired(folder, stage, manager):  # To try it would run everybody else's hooks too.
            return Diagnosis(stage, f"called from {path} ({when})")
        advice = wiring_advice(folder, stage, manager)
        return Diagnosis(stage, f"does not fire: git does not reach {path}; {advice}", True)
    left = wanted and any(map(os.path.lexists, (folder.shim(stage), folder.kept(stage))))
    if shims or opted_in or left or folder.has_bypassed_shim(stage):
        why = f"git now runs {os.path.join(folder.gits, stage)} in its place"
        return Diagnosis(stage, f"does not fire: {why}; {again}", True)
    return None


def _probe(folder: HookFolder, stage: str, whole: bool) -> str | None:
    """Run the shim as the hook would. It leaves out the user's own lines; nothing is scored."""
    repository, hook = folder.repository, os.path.join(folder.gits, stage)
    command = [folder.slot(stage)] if whole else [folder.shim(stage), folder.slot(stage)]
    for path in (hook, *command):
        if not os.access(path, os.X_OK):
            return f"{path} is not executable"
    try:
        done = subprocess.run(
            command if os.name == "posix" else ["sh", *command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=repository.work_tree or repository.git_dir,
            env=neutral_environment() | {PROBE: "1", "GIT_DIR": repository.git_dir},
            timeout=_PROBE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = (done.stdout + done.stderr).decode(errors="replace").strip()
    if PROBE_ANSWER in said:
        return None
    return said.partition("\n")[0].removeprefix("jitpredict: ").partition(";")[0] or "it gave no answer"


def local_date(seconds: float, form: str) -> str:
    return time.strftime(form, time.localtime(seconds))
