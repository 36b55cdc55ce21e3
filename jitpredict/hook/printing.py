"""What the hooks print, and when they stop git."""

import sys
from contextlib import suppress

from jitpredict.git.log import Commit
from jitpredict.output.console import notice, wants_colour
from jitpredict.output.safe import plain
from jitpredict.output.text import render
from jitpredict.project import Project
from jitpredict.scoring.verdict import Verdict


def is_stopped(project: Project, verdict: Verdict, commit: Commit) -> bool:
    if not verdict.reaches(project.settings.block):
        return False
    from jitpredict.scoring.acceptance import accepted_reason

    return not accepted_reason(commit.message or "")


def print_verdict(verdict: Verdict, prefix: str, caveat: str = "") -> None:
    first, *rest = render(verdict, prefix, wants_colour(sys.stdout)).split("\n")
    say("\n".join([first + plain(caveat), *rest]))


def say(text: str) -> None:
    with suppress(OSError):  # A closed pipe must not undo a block.
        print(text, flush=True)


def print_blocked(project: Project, command: str) -> None:
    with suppress(OSError):
        notice(
            f'{command} stopped by the setting block = "{project.settings.block}".'
            f" To go ahead, repeat it with `git {command} --no-verify`"
        )
