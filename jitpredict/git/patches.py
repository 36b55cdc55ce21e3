"""Splitting one commit's `--raw -z -p` output into files."""

from typing import NamedTuple

from jitpredict.git.view import MAX_PATCH_BYTES

TEXT, BINARY, SUBMODULE, OVERSIZED, MISSING = range(5)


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


def decode_path(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


def blob_or_empty(name: bytes) -> str:
    return name.decode() if name.strip(b"0") else ""


def parse_patches(output: bytes) -> list[Patch]:
    """Paths come from the raw listing, which needs no unquoting; the patches follow it in the same order."""
    listing, _, text = output.partition(b"\0\0")
    sections = iter(
        text.removesuffix(b"\n").split(b"\ndiff --git ")[: -1 if len(output) >= MAX_PATCH_BYTES else None]
    )
    fields = iter(listing.split(b"\0"))
    patches = []
    for entry in fields:
        if not entry.startswith(b":"):  # The commit's own hash.
            continue
        old_mode, mode, old_blob, blob, status = entry[1:].split()
        old_path = path = decode_path(next(fields))
        if status.startswith(b"R"):
            path = decode_path(next(fields))
        section = next(sections, None)
        form, hunks = _read_section(section)
        if status == b"T":  # Git shows a file that becomes a link as a deletion and a creation.
            other_form, created = _read_section(next(sections, None))
            form, hunks = max(form, other_form), hunks + created
        if b"160000" in (old_mode, mode):
            form = SUBMODULE
        patch = Patch(
            path, old_path, blob_or_empty(blob), blob_or_empty(old_blob), form, b"" if form else hunks
        )
        patches.append(patch)
    return patches


def _read_section(section: bytes | None) -> tuple[int, bytes]:
    if section is None:
        return OVERSIZED, b""
    start = section.find(b"\n@@ -")
    if start >= 0:
        return TEXT, section[start:]
    return (BINARY if b"\nBinary files " in section else TEXT), b""
