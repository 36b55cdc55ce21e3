"""Scoring commits and staged changes, each from the history before it."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from jitpredict.change.change import Change, Unscored
from jitpredict.errors import JitError
from jitpredict.git.diffs import commit_patches, staged_patches
from jitpredict.git.log import Commit, read_log, staged_commit
from jitpredict.hazards.finder import find_hazards, find_merge_hazards
from jitpredict.hazards.hazard import Proposal
from jitpredict.history.feature_names import CODE_LA, FIX_UNKNOWN, NAMES
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.project import Project
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.outline import Outline, first_function, outline
from jitpredict.scoring.pending import pending_merge, pending_revert
from jitpredict.scoring.reasons import MOST_REASONS, Facts, give_reasons, unread_reason
from jitpredict.scoring.scale import without_message
from jitpredict.scoring.verdict import Verdict
from jitpredict.scoring.yardstick import Yardstick

_UNCHECKED = "not checked for lost work, because the history is still being read"


class _Rating(NamedTuple):
    probability: float
    band: str
    percentile: float


class Scorer:
    def __init__(
        self,
        history: History,
        model: Model,
        clean_lines: bool = True,
        failures: list[JitError] | None = None,
    ) -> None:
        """`clean_lines`: rank the lines of clean changes too.

        `failures` gathers the checks that could not run on unstored changes, which otherwise raise.
        """
        self.history, self._model, self._clean_lines = history, model, clean_lines
        self._settings = history.project.settings
        self._failures = failures
        self._yardstick = Yardstick(history, model, self._settings.budget)

    def commits(self, hashes: Sequence[str]) -> Iterator[Verdict]:
        """Catches up first. A merge has a verdict only if it has a hazard."""
        history = self.history
        history.update(hashes)
        if cut := next(filter(history.project.repository.boundary.__contains__, hashes), None):
            raise JitError(
                f"this shallow clone lacks the parent of {cut[:10]}, so its change is unknown;"
                " run `git fetch --unshallow`"
            )
        return self._parts(hashes) if history.project.scope.paths else self._wholes(hashes)

    def _parts(self, hashes: Sequence[str]) -> Iterator[Verdict]:
        """What each commit changes within the project's scope, if anything. The store has only wholes."""
        history = self.history
        with closing(commit_patches(history.view, hashes)) as patches:
            for commit, every in zip(read_log(history.view, hashes, walk=False), patches, strict=True):
                if len(commit.parents) > 1:
                    if (verdict := self.resolution(commit)).hazards:
                        yield verdict
                elif part := history.project.scope.keep(every):
                    parent = history.parent(history.node(commit.hash))
                    yield self.change(commit, history.read(part, commit.hash), parent)

    def _wholes(self, hashes: Sequence[str]) -> Iterator[Verdict]:
        from jitpredict.scoring.reading import read_commits  # The hook never needs it.

        history = self.history
        with closing(read_commits(history, hashes)) as readings:
            for node, (found, hazards, _) in zip(map(history.node, hashes), readings, strict=True):
                row, parent = history.row(node.number), history.parent(node)
                if len(node.parents) < 2:
                    rating = self._rate(row, parent)
                    found = found if self._needs_outline(row, rating) else None
                    yield self._verdict(node.hash, row, rating, found, parent, node.time).with_hazards(
                        hazards
                    )
                elif hazards:
                    yield self._unscored(node.hash, row.subject).with_hazards(hazards)

    @property
    def _fitted_here(self) -> bool:
        return self._model.origin == "local" and self.history.find(self._model.head) is not None

    def staged(self, message: str | None = None) -> Verdict | None:
        """Catches up first. None if nothing is staged."""
        patches = self.history.project.scope.keep(staged_patches(self.history.project.repository))
        return self.as_staged(self.history.read(patches), message) if patches else None

    def as_staged(self, change: Change, message: str | None = None) -> Verdict:
        """For the staged change, once it has been read."""
        history, repository = self.history, self.history.project.repository
        commit, merged = staged_commit(repository, message), pending_merge(repository)
        history.update([*commit.parents, *merged])
        parent = history.node(repository.head) if repository.head else None
        verdict = self.change(commit, change, parent, pending_revert(repository))
        if merged:  # What the other side did is no doing of the merge.
            return verdict.with_hazards(
                self.resolution(commit._replace(parents=(*commit.parents, *merged))).hazards
            )
        return verdict

    def worktree(self, message: str | None = None) -> Verdict | None:
        """What `staged` would say after `git add --all`. None if nothing differs from HEAD."""
        from jitpredict.git.worktree import all_staged  # The hook never needs these.
        from jitpredict.history.opening import with_history

        def job(history: History) -> Verdict | None:
            return Scorer(history, self._model, self._clean_lines).staged(message)

        with all_staged(self.history.project.repository) as repository:
            return with_history(
                Project(repository).within(self.history.project.scope), job, self.history.progress
            )

    def resolution(self, commit: Commit) -> Verdict:
        """For a merge or a resolved conflict: no score. Its checks fail while the store lacks a parent."""
        history = self.history
        verdict = self._unscored(commit.hash or None, (commit.message or "").partition("\n")[0][:200])
        if any(history.find(parent) is None for parent in commit.parents):
            if self._failures is not None:
                self._failures.append(JitError(_UNCHECKED))
            return verdict
        from jitpredict.hazards.resolutions import read_sides  # Few commits are merges.

        return verdict.with_hazards(find_merge_hazards(read_sides(history, commit), self._failures))

    def _unscored(self, commit: str | None, subject: str) -> Verdict:
        return Verdict(
            commit=commit,
            subject=subject,
            band="low",
            probability=0.0,
            percentile=0.0,
            metrics=dict.fromkeys(NAMES),
            reasons=[],
            lines=[],
            origin=self._model.origin,
            fitted_here=False,
            scored=False,
        )

    def change(
        self,
        commit: Commit,
        change: Change,
        parent: Node | None,
        declared: str | None = None,
        parts: tuple[str, ...] = (),
    ) -> Verdict:
        """Any change on top of a stored commit. Nothing is stored.

        `declared`: the message for hazards to read, if not the commit's.
        `parts`: the messages of its commits, if it is several.
        """
        history = self.history
        row = history.measure(commit, change, parent)
        rating = self._rate(row, parent)
        found = outline(change) if self._needs_outline(row, rating) else None
        message = commit.message or "" if declared is None else declared
        hazards = find_hazards(
            Proposal(change, history, parent, message, history.author(commit), parts, commit.hash),
            self._failures,
        )
        return self._verdict(commit.hash or None, row, rating, found, parent, commit.authored).with_hazards(
            hazards
        )

    def _rate(self, row: Row, parent: Node | None) -> _Rating:
        model, features = self._model, array("d", row.features)
        probability = model.probability(features)
        if row.unread_code:  # Source that was too large to read, or is missing, must not pass as clean.
            return _Rating(max(probability, model.high_from), "high", 100.0)
        return _Rating(probability, *self._yardstick.scale(parent).rate(model, features))

    def _needs_outline(self, row: Row, rating: _Rating) -> bool:
        if rating.band != "low":
            return True
        return self._clean_lines and array("d", row.features)[CODE_LA] > 0

    def _verdict(
        self,
        commit: str | None,
        row: Row,
        rating: _Rating,
        found: Outline | None,
        parent: Node | None,
        now: int,
    ) -> Verdict:
        model, band = self._model, rating.band
        features = array("d", row.features)
        metrics = dict(zip(NAMES, features, strict=True))
        reasons = [unread_reason(found.unread)] if found and found.unread else []
        function = ""
        if found and band != "low":
            function = first_function(found.lines, (p for _, p in found.coded), self.history.reader.source)
            if metrics["la"] or metrics["ld"] or not reasons:
                facts = Facts(metrics, found, self.history, parent, now)
                hotspots = model.hotspots if now >= model.time else {}  # Else they would tell of its future.
                reasons += give_reasons(model.attributions(without_message(features)), facts, hotspots)
        shown: dict[str, float | None] = {n: int(v) if v.is_integer() else v for n, v in metrics.items()}
        if metrics["fix"] == FIX_UNKNOWN:
            shown["fix"] = None
        return Verdict(
            commit=commit,
            subject=row.subject,
            band=band,
            probability=rating.probability,
            percentile=rating.percentile,
            metrics=shown,
            reasons=reasons[:MOST_REASONS],
            lines=found.lines if found else [],
            origin=model.origin,
            fitted_here=self._fitted_here,
            function=function,
            unread=bool(row.unread_code),
            unscored=[Unscored(*file) for file in row.unscored],
        )
