"""A repository together with its settings and the other files that shape how its history is read."""

import os
from functools import cached_property
from typing import NamedTuple

from jitpredict.change.reader import MiningRules
from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes
from jitpredict.git import process
from jitpredict.git.patches import decode_path
from jitpredict.git.repository import Repository
from jitpredict.git.scope import Scope
from jitpredict.git.view import MAX_FILE_BYTES, as_lines
from jitpredict.settings import load_settings

MAX_EXPORT_BYTES = 256 << 20


def _check_size(path: str, size: int, limit: int) -> None:
    if size > limit:
        raise JitError(f"{path} is larger than the limit of {limit >> 20} MiB; make it smaller")


class EarlierFiles(NamedTuple):
    """Files to read as they were in a commit; without one, as absent."""

    paths: frozenset[str] = frozenset()
    commit: str | None = None


class Project:
    def __init__(
        self, repository: Repository, base: str | None = None, undone: EarlierFiles | None = None
    ) -> None:
        """Settings come from the commit `base` if given, else from the work tree, else from HEAD."""
        self.repository, self._undone = repository, undone or EarlierFiles()
        self.base = base or (None if repository.work_tree else repository.head)
        self.settings = load_settings(self.read)
        self.scope = Scope()
        """What `score`, `review` and the gate judge of a change."""

    @property
    def blocks(self) -> bool:
        return self.settings.block != "never"

    def within(self, scope: Scope) -> "Project":
        self.scope = scope
        return self

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        """A file named from the repository's root. A link is followed only within the repository."""
        if path in self._undone.paths:
            return self._read_committed(self._undone.commit, path, limit) if self._undone.commit else None
        if self.base:
            return self._read_committed(self.base, path, limit)
        if self.repository.work_tree is None:
            return None
        target = os.path.realpath(os.path.join(self.repository.work_tree, path))
        inside = target.startswith(os.path.join(self.repository.work_tree, ""))
        if not inside or not os.path.isfile(target):
            left_out = inside and self.repository.head and self.repository.is_left_out(path)
            return self._read_committed(str(self.repository.head), path, limit) if left_out else None
        _check_size(path, os.path.getsize(target), limit)
        return read_bytes(target)

    def _read_committed(self, commit: str, path: str, limit: int) -> bytes | None:
        name = os.path.normpath(path).replace(os.sep, "/")
        parts = name.encode(errors="surrogateescape").split(b"/")
        # A folder on the way is listed only if it is a link.
        on_the_way = (b"\0%b\0" % b"/".join(parts[: n + 1]) for n in range(len(parts)))
        if commit == self.base and not any(entry in self._listing for entry in on_the_way):
            return None
        view, feed = self.repository.view, as_lines([f"{commit}:{name}".replace("\n", "?")])
        form = "--batch-check=%(objecttype) %(objectsize) %(objectname)"
        kind, *found = view.run("cat-file", form, "--follow-symlinks", feed=feed).split()
        if kind != b"blob":
            return None
        _check_size(name, int(found[0]), limit)
        return view.run("cat-file", "blob", found[1].decode())

    def read_named(self, setting: str, path: str, limit: int = MAX_EXPORT_BYTES) -> bytes:
        """A file that a setting names."""
        content = self.read(path, limit)
        if content is None:
            raise JitError(
                f"the setting `{setting}` names {path}, which is missing; add it or remove the setting"
            )
        return content

    def _text(self, path: str) -> str:
        return (self.read(path) or b"").decode("utf-8-sig", errors="replace")

    @cached_property
    def _listing(self) -> bytes:
        """The paths in `base`, each between NULs. Most files that are asked for are not there."""
        return b"\0" + self.repository.view.run("ls-tree", "-r", "-z", "--name-only", str(self.base))

    def _attribute_files(self) -> list[str]:
        repository = self.repository
        if self.base:
            listing = self._listing
        else:
            args = ["--bare", "ls-files", "-z", "--", "*/.gitattributes"]
            listing = process.run(args, repository.index_environment(), repository.view.directory)
        nested = [decode_path(path) for path in listing.split(b"\0") if path.endswith(b"/.gitattributes")]
        undone = (path for path in self._undone.paths if path.endswith("/.gitattributes"))
        return [".gitattributes", *sorted({*nested, *undone})]

    def with_mining_rules(self) -> "Project":
        """Works the mining rules out now, for a thread that asks git while another imports."""
        _ = self.mining_rules
        return self

    @cached_property
    def mining_rules(self) -> MiningRules:
        marks = {
            path.rpartition("/")[0]: "\n".join(
                line for line in self._text(path).splitlines() if "linguist-" in line
            )
            for path in self._attribute_files()
        }
        settings = self.settings
        ignored = (
            line.partition("#")[0].strip().lower()
            for line in self._text(".git-blame-ignore-revs").splitlines()
        )
        return MiningRules(
            {directory: text for directory, text in marks.items() if text},
            settings.include,
            settings.exclude,
            settings.fix_patterns,
            settings.not_fix_patterns,
            "\n".join(self._text(".mailmap").splitlines()),
            tuple(sorted({name for name in ignored if len(name) >= 7})),
            self.repository.view.shallow,
        )


def open_project(location: str | os.PathLike[str]) -> Project:
    """From a path or a URL."""
    from jitpredict.git.remote import open_repository  # The hook never needs it.

    return Project(open_repository(os.fspath(location)))
