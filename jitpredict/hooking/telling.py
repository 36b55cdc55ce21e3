"""What the hooks print, and when they stop git."""

import sys
from contextlib import suppress

from jitpredict.git.log import Commit
from jitpredict.output.console import notice, wants_colour
from jitpredict.output.text import render
from jitpredict.project import Project
from jitpredict.scoring.verdict import Verdict


def is_stopped(project: Project, verdict: Verdict, commit: Commit) -> bool:
    return verdict.reaches(project.settings.block) and not _accepts_risk(commit.message or "")


def _accepts_risk(message: str) -> bool:
    trailers = (line.partition(":") for line in message.splitlines()[1:])
    return any(key.lower() == "risk-accepted" and reason.strip() for key, _, reason in trailers)


def tell(verdict: Verdict, prefix: str, caveat: str = "") -> None:
    first, *rest = render(verdict, prefix, wants_colour(sys.stdout)).split("\n")
    say("\n".join([first + caveat, *rest]))


def say(text: str) -> None:
    with suppress(OSError):  # A closed pipe must not undo a block.
        print(text, flush=True)


def tell_blocked(project: Project, command: str) -> None:
    with suppress(OSError):
        notice(
            f'{command} stopped by the setting block = "{project.settings.block}".'
            f" To go ahead, repeat it with `git {command} --no-verify`"
        )
