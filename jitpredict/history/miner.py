"""Joining a commit's digest with the history before it, and adding the commit to that history."""

from array import array
from collections.abc import Sequence

from jitpredict.git.blobs import Blobs
from jitpredict.git.log import Commit
from jitpredict.git.patches import BINARY, MISSING, TEXT
from jitpredict.history import graph, ownership
from jitpredict.history.blamed_lines import find_suspects
from jitpredict.history.digester import Digest, FileDigest
from jitpredict.history.features import Past, all_features
from jitpredict.history.graph import Ancestry
from jitpredict.history.lineage import Lineage, Step, decay, joined
from jitpredict.history.mailmap import Mailmap
from jitpredict.history.marks import merge_mark
from jitpredict.history.store.database import Database
from jitpredict.history.store.records import Node, Owner, Row
from jitpredict.history.store.revisions import DELETED, Revision, Revisions


class Miner:
    def __init__(self, database: Database, blobs: Blobs, mailmap: str) -> None:
        self._database, self._blobs = database, blobs
        self.revisions = Revisions(database)
        self.mailmap = Mailmap(mailmap)

    def revision(self, path: str, blob: str, ancestors: Ancestry, text: bool = True) -> Revision:
        """A file as these commits left it. With `text`, its owners are there, even if all unknown."""
        if not blob:
            return Revision(None, 0, Lineage(array("q")))
        revision = self.revisions.find(path, blob, ancestors) or Revision(None, 0, Lineage(None))
        if text and revision.lineage.owners is None:
            owners = ownership.unknown_owners(self._blobs.line_count(blob))
            return Revision(None, 0, revision.lineage._replace(owners=owners))
        return revision

    def _before(self, files: Sequence[FileDigest], ancestors: Ancestry) -> list[Revision]:
        return [self.revision(f.old_path, f.old_blob, ancestors, f.form in (TEXT, BINARY)) for f in files]

    def measure(self, commit: Commit, digest: Digest, parent: Node | None) -> Row:
        """The row of a change on top of `parent`, without storing it."""
        before = self._before(digest.files, parent.ancestry if parent else ())
        return self._row(
            self.mailmap.author(commit.name, commit.email), commit.authored, digest, parent, before
        )

    def _row(self, author: str, now: int, digest: Digest, parent: Node | None, before: list[Revision]) -> Row:
        lineages = [revision.lineage for revision in before]
        files = zip(digest.files, lineages, strict=True)
        found = find_suspects((file.clues, past.owners) for file, past in files if past.owners)
        owners = [Owner(self._database.node(each[0]), each[1], each[2]) for each in found]
        experience = self._database.experience(author).among(
            parent.ancestry if parent else (), now, digest.subsystems
        )
        return digest.row._replace(
            features=all_features(digest, Past(now, parent, experience, lineages, owners)),
            suspects=tuple(
                tuple(each)
                for each, owner in zip(found, owners, strict=True)
                if len(owner.commit.parents) < 2
            ),
        )

    def add(self, commit: Commit, digest: Digest | None) -> None:
        """Store a commit whose parents are stored. A shallow clone's first commit has no digest."""
        database = self._database
        parents = [database.node(n) for n in map(database.number, commit.parents) if n is not None]
        node = self._node(commit, parents, digest)
        if digest is None:
            database.add_commit(node, Row("", False))
            return
        self._note_missing(digest.files)
        if len(parents) > 1:
            database.add_commit(node, digest.row)
            branch = graph.short_branch(node.ancestry, parents[0].ancestry)
            database.add_marks(node, [*map(merge_mark, branch), *digest.marks])
            for start in range(0, len(digest.files), len(parents)):
                self._add_merged_file(node, parents, digest.files[start : start + len(parents)])
            return
        parent = parents[0] if parents else None
        before = self._before(digest.files, parent.ancestry if parent else ())
        database.add_commit(node, self._row(node.author, node.time, digest, parent, before))
        database.add_experience(node, digest.subsystems)
        database.add_marks(node, digest.marks)
        self._add_files(node, digest, before)

    def _note_missing(self, files: Sequence[FileDigest]) -> None:
        lost = (blob for file in files if file.form == MISSING for blob in (file.blob, file.old_blob) if blob)
        self._database.new_missing.update(blob for blob in lost if self._blobs.size(blob) is None)

    def _node(self, commit: Commit, parents: list[Node], digest: Digest | None) -> Node:
        number, now = self._database.count, commit.authored
        heat = fix_heat = 0.0
        generation = 0
        for parent in parents:
            fade = decay(now - parent.time)
            heat, fix_heat = max((heat, fix_heat), (parent.heat * fade, parent.fix_heat * fade))
            generation = max(generation, parent.generation + 1)
        if digest and len(parents) < 2 and any(file.code_added for file in digest.files):
            heat, fix_heat = heat + 1, fix_heat + digest.row.fix
        ancestry = graph.extended(graph.union([parent.ancestry for parent in parents]), number)
        author = self.mailmap.author(commit.name, commit.email)
        numbers = tuple(parent.number for parent in parents)
        return Node(
            number, commit.hash, numbers, generation, ancestry, now, commit.committed, author, heat, fix_heat
        )

    def _add_files(self, node: Node, digest: Digest, before: list[Revision]) -> None:
        author = self._database.experience(node.author).identity
        first = node.number << ownership.SHIFT
        for file, parent in zip(digest.files, before, strict=True):
            if not file.blob:
                step = Step(node.number, author, node.time, digest.row.fix, 0, first, None, ())
                self.revisions.add_step(node, file.path, DELETED, parent, step)
                continue
            inherited = [
                (line, (before[source].lineage.owners or ())[old]) for line, source, old in file.carried
            ]
            if digest.restores and file.form == TEXT:
                inherited += self._restored(node, file)
            spans = file.spans if file.form == TEXT else None
            step = Step(
                node.number, author, node.time, digest.row.fix, file.code_added, first, spans, inherited
            )
            self.revisions.add_step(node, file.path, file.blob, parent, step)
            first += file.extent

    def _restored(self, node: Node, file: FileDigest) -> list[tuple[int, int]]:
        """Each added line's owner when the file last had this content, if it ever did."""
        earlier = self.revisions.find(file.path, file.blob, node.ancestry)
        owners = earlier.lineage.owners if earlier else None
        return [(line, owners[line]) for line in ownership.added_lines(file.spans)] if owners else []

    def _add_merged_file(self, node: Node, parents: list[Node], sides: Sequence[FileDigest]) -> None:
        before = [
            self._before([side], parent.ancestry)[0] for side, parent in zip(sides, parents, strict=True)
        ]
        owners = None
        if all(side.form == TEXT for side in sides):
            versions = []
            for side, revision in zip(sides, before, strict=True):
                old = revision.lineage.owners or array("q")
                inherited = [(line, old[source]) for line, _, source in side.carried]
                versions.append(ownership.edited(old, side.spans, node.number << ownership.SHIFT, inherited))
            owners = ownership.merged(versions, sides[0].spans, node.number)
        lineage = joined([revision.lineage for revision in before if revision.lineage.changes], owners)
        self.revisions.add_merge(node, sides[0].path, sides[0].blob, before[0], sides[0].spans, lineage)
        for revision in before:
            self.revisions.supersede(revision)
