"""Text that git calls binary, and what only looks like text."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

_SNIFFED = 8000  # As far as git looks for a NUL.
_NOISE = dict.fromkeys([*range(9), 0xFFFD])
# What git-crypt, transcrypt and OpenSSL, Ansible Vault, age, GnuPG and Strongbox write first.
_ENCRYPTED = (
    *(b"\0GITCRYPT", b"U2FsdGVkX1", b"Salted__", b"$ANSIBLE_VAULT;", b"age-encryption.org/"),
    *(b"-----BEGIN AGE ENCRYPTED", b"-----BEGIN PGP MESSAGE", b"# STRONGBOX ENCRYPTED"),
)


def without_utf16(content: bytes) -> bytes:
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return content.decode("utf-16", "replace").encode() if is_utf16 else content


def is_encrypted(content: bytes) -> bool:
    """Code under such a first line is still code: ciphertext is binary, or letters and digits."""
    if not content.startswith(_ENCRYPTED):
        return False
    return b"\0" in content or not re.search(rb"[^\w\s+/=:.-]|= ", content.partition(b"\n")[2])


def is_text(content: bytes) -> bool:
    """A stray NUL, as in a string, does not make a file binary. One that opens the file does."""
    if b"\0" not in content[:_SNIFFED]:
        return True
    start = content[:_SNIFFED].decode(errors="replace")
    return start[0] != "\0" and len(start.translate(_NOISE)) > 0.9 * len(start)
