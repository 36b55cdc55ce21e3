"""A private git directory that borrows a repository's objects and nothing else.

History is read through it, so the repository's config, attributes, replacement refs and promisor remotes
can neither change a diff nor start a program, and whatever a library writes lands here.
"""

import os
from collections.abc import Generator, Iterable, Sequence
from typing import NamedTuple

from jitpredict.filesystem import read_bytes, write_atomically
from jitpredict.git import process

MAX_FILE_BYTES = 16 << 20
"""A larger file is not diffed."""
MAX_PATCH_BYTES = 64 << 20
"""Files that lie beyond this much of one commit's patch are not read."""
KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(128 << 20), "MALLOC_MMAP_THRESHOLD_": str(4 << 20)}
"""Left alone, glibc frees memory after each file; getting it again is a quarter of git's time."""


class View(NamedTuple):
    directory: str
    objects: str
    object_format: str
    shallow: bytes

    def create(self) -> "View":
        config = (
            f"[core]\nrepositoryformatversion = 1\nbare = true\nbigFileThreshold = {MAX_FILE_BYTES}\n"
            f"[extensions]\nobjectformat = {self.object_format}\n"
        )
        files = {
            "config": config.encode(),
            "info/attributes": b"* !diff\n",
            "objects/info/alternates": os.fsencode(self.objects) + b"\n",
            "refs/keep": b"",
            "HEAD": b"ref: refs/heads/none\n",
        }
        if self.shallow:
            files["shallow"] = self.shallow
        for name, content in files.items():
            path = os.path.join(self.directory, name)
            if read_bytes(path) != content:
                write_atomically(path, content)
        return self

    def environment(self) -> dict[str, str]:
        env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k == "GIT_EXEC_PATH"}
        env.update(GIT_DIR=self.directory, GIT_COMMON_DIR=self.directory)
        env.update(GIT_CONFIG_NOSYSTEM="1", GIT_CONFIG_GLOBAL=os.devnull)
        env.update(GIT_ATTR_NOSYSTEM="1", GIT_OPTIONAL_LOCKS="0", GIT_FLUSH="0", LC_ALL="C")
        env.update(KEEP_MEMORY)
        if not self.shallow:
            env["GIT_SHALLOW_FILE"] = ""  # The clone may have been shallow once.
        return env

    def run(self, *args: str, feed: bytes = b"") -> bytes:
        return process.run(args, self.environment(), self.directory, feed)

    def stream(self, args: Sequence[str], feed: bytes, separator: bytes) -> Generator[bytes, None, None]:
        return process.stream(args, self.environment(), self.directory, feed, separator, MAX_PATCH_BYTES)

    def sizes(self, names: Iterable[str]) -> dict[str, int]:
        """The size of each of these objects that is present."""
        feed = as_lines(names)
        out = self.run("cat-file", "--batch-check=%(objectname) %(objectsize)", feed=feed) if feed else b""
        pairs = (line.split() for line in out.decode().splitlines())
        return {name: int(size) for name, size in pairs if size.isdigit()}


def as_lines(items: Iterable[str]) -> bytes:
    return process.encode("".join(f"{item}\n" for item in items))
