"""Splitting one commit's `--raw -z -p` output into files."""

from typing import NamedTuple

from jitpredict.git.view import MAX_PATCH_BYTES

TEXT, BINARY, SUBMODULE, OVERSIZED, MISSING, ENCRYPTED = range(6)
MAX_PATCH_LINES = 2_000_000
"""A file whose patch would take its commit past this many lines is not read."""


class Patch(NamedTuple):
    path: str
    """Where the file is after the change; where it was, if the change deletes it."""
    old_path: str
    blob: str
    """Empty if the change deletes the file."""
    old_blob: str
    """Empty if the change creates the file."""
    form: int
    hunks: bytes
    """From the newline before the first `@@`, without the last newline."""
    counted: tuple[int, int] | None = None
    """What `counts` was, if the hunks have been made anew."""

    def counts(self) -> tuple[int, int]:
        """The lines added and deleted, as git counts them."""
        return self.counted or (self.hunks.count(b"\n+"), self.hunks.count(b"\n-"))

    def with_hunks(self, hunks: bytes) -> "Patch":
        """Another reading of the same change."""
        return self._replace(hunks=hunks, counted=self.counts())


def decode_path(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


def blob_or_empty(name: bytes) -> str:
    return name.decode() if name.strip(b"0") else ""


def parse_patches(output: bytes) -> list[Patch]:
    """Paths come from the raw listing, which needs no unquoting; the patches follow it in the same order.

    Output that was cut short gives the files listed before the cut, oversized if their patch is not whole.
    """
    listing, separator, text = output.partition(b"\0\0")
    cut = len(output) >= MAX_PATCH_BYTES
    sections = iter(text.removesuffix(b"\n").split(b"\ndiff --git ")[: -1 if cut else None])
    fields = iter(listing.split(b"\0")[: None if separator else -1])
    room = MAX_PATCH_LINES if len(text) > MAX_PATCH_LINES else None
    patches = []
    for entry in fields:
        if not entry.startswith(b":"):  # The commit's own hash.
            continue
        old_mode, mode, old_blob, blob, status = entry[1:].split()
        old_path = next(fields, None)
        path = next(fields, None) if status.startswith(b"R") else old_path
        if old_path is None or path is None:
            break
        form, hunks = _read_section(next(sections, None))
        if status == b"T":  # Git shows a file that becomes a link as a deletion and a creation.
            other_form, created = _read_section(next(sections, None))
            form, hunks = max(form, other_form), b"" if blob == old_blob else _replacement(hunks, created)
        if b"160000" in (old_mode, mode):
            form = SUBMODULE
        if room is not None and not form:
            lines = hunks.count(b"\n")
            form, room = (OVERSIZED, room) if lines > room else (TEXT, room - lines)
        blobs = blob_or_empty(blob), blob_or_empty(old_blob)
        patches.append(Patch(decode_path(path), decode_path(old_path), *blobs, form, b"" if form else hunks))
    return patches


def _read_section(section: bytes | None) -> tuple[int, bytes]:
    if section is None:
        return OVERSIZED, b""
    start = section.find(b"\n@@ -")
    if start >= 0:
        return TEXT, section[start:]
    return (BINARY if b"\nBinary files " in section else TEXT), b""


def whole_file_hunks(old: bytes, new: bytes) -> bytes:
    """Every line of one text is deleted, and every line of the other added."""
    deleted, added = (text.removesuffix(b"\n").split(b"\n") if text else [] for text in (old, new))
    header = b"\n@@ -%d,%d +%d,%d @@" % (bool(deleted), len(deleted), bool(added), len(added))
    return header + b"\n-".join([b"", *deleted]) + b"\n+".join([b"", *added])


def _replacement(deleted: bytes, created: bytes) -> bytes:
    """A whole file's deletion and another's creation as one hunk."""
    if not deleted or not created:
        return deleted + created
    old_range, _, old_lines = deleted.partition(b" +0,0 @@")
    new_range, _, new_lines = created.removeprefix(b"\n@@ -0,0").partition(b" @@")
    return old_range + new_range + b" @@" + old_lines + new_lines
