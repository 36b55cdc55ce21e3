"""Which commits a change really takes back, from their own patches."""

import shlex
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Proposal, cited
from jitpredict.hazards.landed import landed, reverts_a_sync
from jitpredict.hazards.resolutions import lost_to_all
from jitpredict.hazards.reversal import Net, comes_back, names_in
from jitpredict.history.graph import contains
from jitpredict.history.history import History
from jitpredict.messages.removals import declares_revert, names_removal
from jitpredict.source.conventions import DOCS
from jitpredict.wording import counted

_ALL, _MOST = 0.95, 0.8
_MOST_READ, _MOST_CITED = 300, 3
_LINES_FOR_ONE = 3
"""One new line can do the work of about this many."""
_WHOLE_FILE = 1 << 30


class Loss(NamedTuple):
    """What one file loses."""

    file: FileChange
    commits: list[int]
    """The newest first."""
    is_exact: bool
    """The file is again what it was before them."""
    restores: bool
    """What they replaced is back, which no rewrite or removal would do."""
    did: Net
    """What they did to it together and is now reversed, in lines."""
    steps: Sequence[Net]
    """What each did."""

    def standing(self) -> set[int]:
        """Those of the commits that lose work which the later ones had not replaced."""
        lost, gained = self.did
        pairs = zip(self.commits, self.steps, strict=True)
        return {n for n, own in pairs if own.lost & lost or own.gained & gained or not any(own)}


def find_losses(
    sides: Sequence[Proposal], suspects: Sequence[Mapping[FileChange, list[int]]]
) -> Iterator[Fact]:
    """`sides`: the change, or a merge as each parent sees it. `suspects`: those of each side."""
    found = list(map(_lost_commits, sides, suspects))
    to_all = lost_to_all(sides, found)
    for side, lost in zip(sides, found, strict=True):
        lost = {number: losses for number, losses in lost.items() if number in to_all}
        if not (_looks_stale(side, lost) and _are_enough(side, lost)):
            continue  # To learn what had landed, git walks all of the trunk since.
        if _are_enough(side, lost := _landed(side, lost)):
            yield _fact(side, lost, is_merge=len(sides) > 1)
            return


def _are_enough(proposal: Proposal, lost: dict[int, list[Loss]]) -> bool:
    standing = [number for number, own in lost.items() if any(number in loss.standing() for loss in own)]
    return len(standing) > 1 or (bool(standing) and reverts_a_sync(proposal))


def _looks_stale(proposal: Proposal, lost: dict[int, list[Loss]]) -> bool:
    """Old text comes back, or the very latest commit goes. Files that are only deleted are a clean-up."""
    history, tip = proposal.history, proposal.parent
    while tip and len(tip.parents) > 1:
        tip = history.numbered(tip.parents[-1])
    return any(loss.restores for own in lost.values() for loss in own) or bool(tip and tip.number in lost)


def _lost_commits(proposal: Proposal, suspects: Mapping[FileChange, list[int]]) -> dict[int, list[Loss]]:
    """A commit counts if all of it goes, or if a file that it changed is a stale copy."""
    history = proposal.history
    wanted = list(dict.fromkeys(number for numbers in suspects.values() for number in numbers))
    changes = history.changes(wanted[:_MOST_READ])
    losses = [loss for file, numbers in suspects.items() if (loss := _loss(file, numbers, changes))]
    losses = [loss for loss in losses if len(loss.commits) == 1 or not _flips(proposal, loss.file)]
    restored = {loss.file for loss in losses if loss.is_exact}
    written = _lines(
        [edit for file in proposal.change.files if file not in restored for edit in file.edits]
    ).gained
    losses = [loss for loss in losses if not _has_moved(loss, written)]
    by_commit: dict[int, list[Loss]] = {}
    for loss in losses:
        for number in loss.commits:
            by_commit.setdefault(number, []).append(loss)
    # To take back a revert is to land the work again.
    by_commit = {n: each for n, each in by_commit.items() if not declares_revert(history.row(n).subject)}
    stale = {loss.file for loss in losses if loss.restores and len(by_commit.keys() & loss.commits) > 1}
    return {
        number: own
        for number, own in by_commit.items()
        if (len(own) >= _MOST * len(changes[number].files) or any(loss.file in stale for loss in own))
        and not _lives_on(proposal.change, changes[number], own, restored)
    }


def _loss(file: FileChange, numbers: list[int], changes: Mapping[int, Change]) -> Loss | None:
    """The longest run of the file's latest changes that is reversed."""
    does, did, path = _lines(file.edits), Net.between((), ()), file.patch.old_path
    loss, steps = None, []
    for count, number in enumerate(numbers, 1):
        past = next((f for f in changes[number].files if f.path == path), None) if number in changes else None
        if past is None:
            break
        steps.append(_lines(past.edits))
        did, path = did + steps[-1], past.patch.old_path
        if (path, past.patch.old_blob) == (file.path, file.patch.blob):
            return Loss(file, numbers[:count], True, bool(file.patch.blob), did, steps)
        is_reversed = any(did) and did.gone_by(does) >= _ALL and did.restored_by(does) >= _MOST
        if is_reversed and file.patch.blob and not _is_rewritten(file, did):
            restores = bool(names_in(did.lost)) and file.kind != DOCS
            undone = Net(did.lost & does.gained, did.gained & does.lost)
            loss = Loss(file, numbers[:count], False, restores, undone, [*steps])
    return loss


def _is_rewritten(file: FileChange, did: Net) -> bool:
    """Whether most of the lines go in edits that write ones of their own, with some of the same names."""
    rewritten = 0
    for edit in file.edits:
        does = _lines([edit])
        taken, own = does.lost & did.gained, does.gained - did.lost
        if names_in(own) & (names_in(taken) - names_in([edit.before, edit.after])):
            rewritten += min(taken.total(), _LINES_FOR_ONE * own.total())
    return 2 * rewritten > did.gained.total()


def _has_moved(loss: Loss, written: Container[bytes]) -> bool:
    """Whether most of the lines that a file loses are among those that the change writes elsewhere."""
    lines = [line for line in loss.did.gained if names_in([line])]
    return 2 * sum(line in written for line in lines) > len(lines)


def _lines(edits: list[Edit]) -> Net:
    deleted = b"".join(edit.deleted for edit in edits).translate(None, b" \t").split(b"\n-")
    added = b"".join(edit.added for edit in edits).translate(None, b" \t").split(b"\n+")
    return Net.between(filter(None, deleted), filter(None, added))


def _flips(proposal: Proposal, file: FileChange) -> bool:
    """Whether the file has gone back to this content before, as a switch or a version in progress does."""
    parent, blob = proposal.parent, file.patch.blob
    return parent is not None and len(proposal.history.givers(file.path, blob, parent)) > 1


def _lives_on(change: Change, commit: Change, own: list[Loss], restored: set[FileChange]) -> bool:
    """Whether the change writes again, in other words or in another place, what the commit brought."""
    paths = {path for loss in own for path in (loss.file.path, loss.file.patch.old_path)}
    edits = [edit for file in commit.files if file.path in paths for edit in file.edits]
    names = names_in(edit.added for edit in edits) - names_in(e.before + e.deleted + e.after for e in edits)
    others = (edit for file in change.files if file not in restored for edit in file.edits)
    return comes_back(names, sum(edit.new_count for edit in edits), others)


def _landed(proposal: Proposal, lost: dict[int, list[Loss]]) -> dict[int, list[Loss]]:
    """Authors may take back their own work until it lands."""
    node, trunk = proposal.history.numbered, landed(proposal)
    return {
        number: losses
        for number, losses in lost.items()
        if node(number).author != proposal.author or (trunk and contains(trunk.ancestry, number))
    }


def _fact(proposal: Proposal, lost: dict[int, list[Loss]], is_merge: bool) -> Fact:
    history = proposal.history
    nodes = sorted(map(history.numbered, lost), key=lambda node: (node.generation, node.hash))
    losses = list({loss.file: loss for own in lost.values() for loss in own}.values())
    first = max(
        losses, key=lambda loss: (bool(loss.file.patch.blob), len(loss.commits), len(loss.file.edits))
    )
    unnamed = [node for node in nodes if not _is_named(proposal, node.number, lost[node.number])]
    files = f", with {counted(len(losses) - 1, 'other file')}," if losses[1:] else ""
    question = "Did the merge keep one side whole?" if is_merge else "Was it made from an old copy?"
    remedy = _remedy([node.hash for node in nodes], losses, _are_lost_whole(history, lost))
    return Fact(
        first.file.path,
        first.file.edits[0].new + 1 if first.file.edits and first.file.patch.blob else 1,
        f"loses{files} what {_listed(history, [node.number for node in nodes])} did. {question}"
        f" To get the work back, run `{remedy}`",
        what=" ".join(sorted(history.row(node.number).subject for node in nodes)),
        is_announced=len(unnamed) < min(2, len(nodes)),
        commits=[node.hash for node in nodes],
        deed=f"takes back {counted(len(nodes), 'earlier commit')}",
        covers=[(loss.file.path, 1, _WHOLE_FILE) for loss in losses],
    )


def _are_lost_whole(history: History, lost: dict[int, list[Loss]]) -> bool:
    return all(len(own) >= history.row(number).feature("nf") for number, own in lost.items())


def _remedy(commits: list[str], losses: list[Loss], are_whole: bool) -> str:
    """To pick a commit again can conflict in the files that kept its work, so a few files are named."""
    names = " ".join(commit[:7] for commit in commits)
    if are_whole or len(losses) > _MOST_CITED:
        return f"git cherry-pick -n {names}"
    return f"git show {names} -- {shlex.join(loss.file.path for loss in losses)} | git apply -3"


def _is_named(proposal: Proposal, number: int, losses: list[Loss]) -> bool:
    """Whether the message says that it removes this commit's work."""
    files = (loss.file.path.rpartition("/")[2].partition(".")[0] for loss in losses)
    return names_removal(proposal.message, [proposal.history.row(number).subject, *files])


def _listed(history: History, numbers: list[int]) -> str:
    named = [cited(history, number) for number in numbers[:_MOST_CITED]]
    *most, last = named + (
        [counted(len(numbers) - len(named), "other commit")] if numbers[len(named) :] else []
    )
    return f"{', '.join(most)} and {last}" if most else last
