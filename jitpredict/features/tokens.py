"""Words as small hashes, so that a model learns from them without holding any text."""

from array import array
from collections.abc import Iterable
from zlib import crc32

BUCKETS = 1 << 13
CODE, PATH, MESSAGE, GONE = range(4)


def hashed(words: Iterable[bytes], group: int) -> bytes:
    """Each group has buckets of its own, so the results can be joined."""
    start = group * BUCKETS
    return array("H", sorted({start + crc32(word) % BUCKETS for word in words})).tobytes()
