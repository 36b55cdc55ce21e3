"""The words of code: its names, the parts of a name, and the keywords that languages share."""

import re

WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_WORDS_ONLY = bytes(byte if byte in WORD_BYTES or byte > 127 else 32 for byte in range(256))
_PARTS = r"[A-Z]{2,}(?![a-z])\d*|[A-Z]?[^\W_A-Z]+|[A-Z]\d*"


def word_set(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


OPENERS, CLOSERS = word_set("( [ {"), word_set(") ] }")
JOINERS = word_set("&& || and or")
CONDITIONS = word_set("if elif elsif elseif unless while until case when guard and or")
KEYWORDS = CONDITIONS | word_set(
    """else for foreach loop do switch match select return break continue goto raise throw yield await defer
    go try catch except rescue finally with assert del delete not"""
)
VALUES = word_set("true false True False TRUE FALSE null NULL nullptr nil None undefined")
DEFINING = word_set("def func fn function class struct type interface public private protected static")
IMPORTING = word_set("import from use using #include")


def code_words(code: bytes) -> list[bytes]:
    """Its names, keywords and numbers, also those inside strings."""
    return code.translate(_WORDS_ONLY).split()


def name_parts(text: str) -> list[str]:
    """In lower case: `readLine`, `read_line` and "read line" all give the same two."""
    return [part.lower() for part in re.findall(_PARTS, text)]


def is_name(token: bytes) -> bool:
    """Whether it is a name or a keyword."""
    return token.lstrip(b"$_")[:1].isalpha() and token[-1] not in b"\"'`"


def is_string(token: bytes) -> bool:
    return len(token) > 1 and token[-1] in b"\"'`"


def may_end_a_value(token: bytes) -> bool:
    """Whether an expression may end with this token."""
    is_regex = len(token) > 1 and token.startswith(b"/") and token != b"/="
    return token[-1:].isalnum() or token[-1] in b"_$)]}\"'`" or token[-1] > 127 or is_regex
