"""Text that git calls binary, and what only looks like text."""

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
    return content.startswith(_ENCRYPTED)


def is_text(content: bytes) -> bool:
    """A stray NUL, as in a string, does not make a file binary."""
    if b"\0" not in content[:_SNIFFED]:
        return True
    start = content[:_SNIFFED].decode(errors="replace")
    return not is_encrypted(content) and len(start.translate(_NOISE)) > 0.9 * len(start)
