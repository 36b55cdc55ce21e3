"""What the hooks print, and when they stop git."""

import sys
from collections.abc import Iterable, Sequence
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


def with_trailers(verdicts: Sequence[Verdict], commits: Iterable[Commit]) -> Sequence[Verdict]:
    if all(verdict.band == "low" for verdict in verdicts):
        return verdicts
    from jitpredict.scoring.accepted import Trailers  # Most commits are clean.

    return list(map(Trailers(commits).mark, verdicts))


def blocking_part(project: Project, verdict: Verdict, score_blocks: bool) -> Verdict | None:
    """What stops git, if anything does."""
    part = verdict if score_blocks else verdict.without_score()
    return part if part.is_stopped_at(project.settings.block) else None


def print_verdict(
    verdict: Verdict, prefix: str, hazards: Sequence[Hazard], caveat: str = "", room: int = MAX_HAZARDS
) -> None:
    """`hazards`: those of the verdict that are to be said, as far as there is room."""
    first, *rest = render(verdict, prefix, wants_colour(sys.stdout), hazard_lines(hazards, room)).split("\n")
    say("\n".join([first + plain(caveat), *rest]))


def say(text: str) -> None:
    with suppress(OSError):  # A closed pipe must not undo a block.
        print(text, flush=True)


def print_blocked(
    project: Project, command: str, stopped: Sequence[Verdict], reads_message: bool = True
) -> None:
    from jitpredict.scoring.accepted import wanted_trailer

    block = project.settings.block
    option = f'--trailer "{wanted_trailer(stopped, block)}"'
    remedy = f"To go ahead, repeat it with `git {command} --no-verify`"
    if command == "push":
        remedy += f", or accept the risk with `git commit --amend --no-edit {option}`"
    elif reads_message:
        remedy += f", or accept the risk with `{option}`"
    else:
        remedy += f"; `{option}` then accepts the risk for later checks"
    with suppress(OSError):
        notice(f'{command} stopped by the setting block = "{block}". {remedy}')
