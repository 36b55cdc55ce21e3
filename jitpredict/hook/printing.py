"""What the hooks print, and when they stop git."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from jitpredict.git.log import Commit
from jitpredict.hazards.hazard import Hazard
from jitpredict.output.console import notice, wants_colour
from jitpredict.output.safe import plain
from jitpredict.project import Project
from jitpredict.scoring.text import hazard_lines, render
from jitpredict.scoring.verdict import Verdict

MAX_HAZARDS = 3
"""Shown by one run of a hook."""


def is_stopped(project: Project, verdict: Verdict, commit: Commit, score_blocks: bool) -> bool:
    if not (verdict if score_blocks else verdict.without_score()).reaches(project.settings.block):
        return False
    from jitpredict.messages.acceptance import accepted_reason

    return not accepted_reason(commit.message or "")


def print_verdict(
    verdict: Verdict, prefix: str, hazards: Sequence[Hazard], caveat: str = "", room: int = MAX_HAZARDS
) -> None:
    """`hazards`: those of the verdict that are to be said, as far as there is room."""
    first, *rest = render(verdict, prefix, wants_colour(sys.stdout), hazard_lines(hazards, room)).split("\n")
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
