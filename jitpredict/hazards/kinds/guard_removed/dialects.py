"""How each language writes a guard, and the names that guards have in all of them."""

import re
from typing import NamedTuple

from jitpredict.source.languages import LANGUAGES, extension


def _of(family: str) -> list[str]:
    return [name for each in LANGUAGES if each.family == family for name in each.extensions]


def _words(text: bytes) -> frozenset[bytes]:
    return frozenset(text.split())


class Dialect(NamedTuple):
    ends: bytes
    """What ends the condition of an `if`."""
    exits: frozenset[bytes]
    """Keywords and functions that leave, besides `EXITS`."""
    indented: bool = False
    """Blocks are told by their indentation."""
    semicolons: bool = False
    """A statement goes on to its semicolon, over any number of lines."""
    marker: bytes = b"@"
    """What begins a decorator, annotation or attribute."""
    binding: bytes = b""
    """What begins a statement such as `let Some(x) = y else { return }`."""


_RUBY_EXITS = _words(b"raise fail next redirect_to head")
_BY_LANGUAGE = (
    (_of("python"), Dialect(b":", _words(b"raise"), indented=True)),
    (("rb", "rake"), Dialect(b"\n", _RUBY_EXITS, indented=True, marker=b"")),
    (_of("javascript"), Dialect(b")", _words(b"reject"))),
    (
        ("go",),
        Dialect(b"{", _words(b"Exit Fatal Fatalf Fatalln Panic Panicf Abort AbortWithStatus AbortWithError")),
    ),
    (
        ("rs",),
        Dialect(b"{", _words(b"bail err err_code unreachable"), semicolons=True, marker=b"#", binding=b"let"),
    ),
    (("java",), Dialect(b")", _words(b""), semicolons=True)),
    (("kt", "kts"), Dialect(b")", _words(b"error"))),
    (("cs",), Dialect(b")", _words(b"Exit"), semicolons=True, marker=b"[")),
    (("php",), Dialect(b")", _words(b""), semicolons=True)),
    (_of("c"), Dialect(b")", _words(b"_exit co_return longjmp"), semicolons=True)),
)
_DIALECTS = {language: dialect for languages, dialect in _BY_LANGUAGE for language in languages}

EXITS = _words(b"return throw break continue goto panic abort exit die")
CONDITIONS = _words(b"if unless elif elsif elseif")
CONNECTIVES = _words(b"&& || and or")
MEMBER = _words(b". -> :: ?.")
CONSTANTS = _words(b"true false True False TRUE FALSE 0 1")
KEYWORDS = (
    CONDITIONS | CONNECTIVES | CONSTANTS | EXITS
    | _words(b"""not is in None nil null NULL nullptr undefined self this $this let var const new typeof
    instanceof isinstance len sizeof await Some Ok Err else then mut as int void""")
)  # fmt: skip
FALSE = _words(b"false False FALSE 0")
RESULTS = _words(b"err e error ok rc ret result res r rv status")
"""Variables that hold one outcome after another, so that the name says nothing of what is tested."""
LOCKING = _words(b"with synchronized lock")
"""Statements that may hold a lock for their block."""

ACCESS = re.compile(
    rb"(?i)auth(?!or(?!i[sz]))|passw|permi(?:ssion|t)|logged_?in|signed_?in|admin|superuser|is_?staff|csrf"
    rb"|forgery|has_?(?:role|access|perm)|user_?can|can_?(?:access|edit|view|delete)|moderator"
    rb"|verify|credential"
)
"""A name that has to do with who may do what."""
FILTER = re.compile(
    rb"(?i)auth(?!or(?!i[sz]))(?!.*exempt)|permission|csrf(?!_exempt)|_required|_only$|^require(?![ds])"
    rb"|^requires_?(?:role|user|login)|secured"
    rb"|roles?_?allowed|guard|protect|passes_test|logged_?in|admin|ratelimit|verif|^check_|denyall"
)
"""The name of a decorator or of a filter."""
MIDDLEWARE = re.compile(
    rb"(?i)^(?:require|ensure|is|check|verify|must)_?(?:be)?(?:auth|admin|log|role|user|perm|token|jwt)"
    rb"|^authenticated?$|^authorize$"
    rb"|(?:auth|csrf|admin)\w*(?:middleware|guard|protection|required)|requiredmixin"
)
"""A name that guards a route or a view by standing in its list of arguments."""
INSTALLERS = _words(
    b"""before_action before_filter prepend_before_action around_action use Use middleware addFilter
    addFilterBefore permission_classes UseMiddleware"""
)
BARE_FILTERS = _words(b"protect_from_forgery UseAuthorization UseAuthentication http_basic_authenticate_with")
ASSERTION = re.compile(
    rb"(?i:assert)|^(?:BUG_ON|D?CHECK(?:_[A-Z]+)?|invariant|Preconditions|Validate|Guard|Ensure)$"
    rb"|^abort_(?:if|unless)$|^ThrowIf|^(?:require|check)(?:No[nt]Null|Argument|State)|^(?:ensure|check)$"
)
CHECKING = re.compile(
    rb"(?i)^_*(?:check|verify|validate|authori[sz]e|authenticate|require(?=.)(?!_relative|_once|_dep)|deny_?access)"
    rb"|^ensure\w*(?:auth|access|perm|valid|can)|compare_?hash"
)
"""A function that is called in order to refuse something."""
LOCK = re.compile(
    rb"(?:^|_)(?:r|R|rd|wr|spin)?[lL]ock(?:_guard|_irq\w*|!)?$|[a-z]Lock$|^synchronize$|^withLock$|mutex_acquire"
    rb"|^_*mutex$|LOCK$(?<!UNLOCK)(?<!BLOCK)(?<!CLOCK)"
)
CONCURRENT = re.compile(rb"(?i)lock|atomic|concurrent|sync")
"""A name of something that may take the place of a lock."""
NARROWING = _words(b"where Where filter_by andWhere whereIn")


def dialect_of(path: str) -> Dialect | None:
    return _DIALECTS.get(extension(path))


VOUCHING = re.compile(r"(?i)\bis_?\w*(?:safe|valid)\w*\(")
"""A call that vouches for a value, as `is_safe_url(url)` does."""
PRIVILEGED = re.compile(r"(?i)admin|staff|superuser|permission|role")
SIGNED_IN = re.compile(
    r"(?i)\W*(?:requires?_?)?(?:login|auth(?:ed|enticated?|orize)?)(?:_?(?:required|only))?\W*"
)
"""A filter that lets every user in."""
