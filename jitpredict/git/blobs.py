"""Reading objects one by one from long-lived git processes, and telling text from what only looks like it."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import IO

from jitpredict.git import process
from jitpredict.git.patches import decode_path
from jitpredict.git.process import Child
from jitpredict.git.view import MAX_FILE_BYTES, View

_SNIFFED = 8000  # As far as git looks for a NUL.
_NOISE = dict.fromkeys([*range(9), 0xFFFD])
# What git-crypt, transcrypt and OpenSSL, Ansible Vault, age, GnuPG and Strongbox write first.
ENCRYPTED_STARTS = (
    *(b"\0GITCRYPT", b"U2FsdGVkX1", b"Salted__", b"$ANSIBLE_VAULT;", b"age-encryption.org/"),
    *(b"-----BEGIN AGE ENCRYPTED", b"-----BEGIN PGP MESSAGE", b"# STRONGBOX ENCRYPTED"),
)


def without_utf16(content: bytes) -> bytes:
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return content.decode("utf-16", "replace").encode() if is_utf16 else content


def is_encrypted(content: bytes) -> bool:
    """Code under such a first line is still code: ciphertext is binary, or letters and digits."""
    if not content.startswith(ENCRYPTED_STARTS):
        return False
    return b"\0" in content or not re.search(rb"[^\w\s+/=:.-]|= ", content.partition(b"\n")[2])


def is_text(content: bytes) -> bool:
    """A stray NUL, as in a string, does not make a file binary. One that opens the file does."""
    if b"\0" not in content[:_SNIFFED]:
        return True
    start = content[:_SNIFFED].decode(errors="replace")
    return start[0] != "\0" and len(start.translate(_NOISE)) > 0.9 * len(start)


_KEPT_BYTES = 8 << 20
"""What one commit writes, the next to touch that file starts from."""


def tree_blobs(view: View, commit: str, under: str = ".", links: bool = True) -> dict[str, str]:
    """The blob of each of a commit's files, by its path from the root. Submodules are left out."""
    found = {}
    for entry in view.run("--literal-pathspecs", "ls-tree", "-rz", commit, "--", under).split(b"\0")[:-1]:
        details, _, path = entry.partition(b"\t")
        mode, kind, blob = details.split()
        if kind == b"blob" and (links or mode != b"120000"):
            found[decode_path(path)] = blob.decode()
    return found


class Blobs:
    """Starts git at the first question. A name is an object id."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._readers: dict[str, Child] = {}
        self._recent: dict[str, bytes] = {}
        self._kept = 0

    def _ask(self, mode: str, name: str) -> tuple[int | None, IO[bytes]]:
        if mode not in self._readers:
            self._readers[mode] = process.start(
                ["cat-file", mode], self.view.environment(), self.view.directory
            )
        stdin, stdout = self._readers[mode].stdin, self._readers[mode].stdout
        stdin.write(name.replace("\n", "?").encode(errors="surrogateescape") + b"\n")
        stdin.flush()
        if not (answer := stdout.readline()):  # Git has died, which is not to say that the object is missing.
            raise self._failure(mode)
        size = answer.rpartition(b" ")[2].strip()
        return (int(size) if size.isdigit() else None), stdout

    def _failure(self, mode: str) -> process.GitError:
        errors = self._readers[mode].stderr.read()
        self.close()
        return process.GitError("cat-file", errors)

    def size(self, name: str) -> int | None:
        return self._ask("--batch-check", name)[0]

    def read(self, name: str) -> bytes | None:
        """None if the object is missing or oversized."""
        size = self.size(name)
        return None if size is None or size > MAX_FILE_BYTES else self.read_text(name)

    def read_text(self, blob: str) -> bytes:
        """A blob that git has diffed, and so is within the size limit. UTF-16 comes as UTF-8."""
        if (content := self._recent.get(blob)) is None:
            size, stdout = self._ask("--batch", blob)
            line = b"\n" if size is None else stdout.read(size + 1)
            if size is not None and len(line) <= size:
                raise self._failure("--batch")
            content = without_utf16(line[:-1])
            if self._kept > _KEPT_BYTES:
                self._recent, self._kept = {}, 0
            self._recent[blob] = content
            self._kept += len(content)
        return content

    def line_count(self, blob: str) -> int:
        """Lines as git counts them; 0 for a binary, missing or oversized file."""
        content = self.read(blob)
        if not content or not is_text(content):
            return 0
        return content.count(b"\n") + (not content.endswith(b"\n"))

    def close(self) -> None:
        while self._readers:
            _, reader = self._readers.popitem()
            with reader.stdin, reader.stdout, reader.stderr:
                reader.kill()
                reader.wait()
