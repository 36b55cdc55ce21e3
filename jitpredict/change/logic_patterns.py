"""What a line of logic looks like in each language. Each line is judged alone, by patterns."""

import re
from collections.abc import Callable
from functools import cache

from jitpredict.source.languages import (
    DECLARED_BY_TYPE,
    JAVASCRIPT,
    LANGUAGES,
    OTHER_FORMATS,
    PREPROCESSED,
    PYTHON,
    word_set,
)

CONDITIONS = frozenset(b"if elif elsif elseif unless while until case when guard and or".split())
KEYWORDS = CONDITIONS | frozenset(
    b"""else for foreach loop do switch match select return break continue goto raise throw yield await defer
    go try catch except rescue finally with assert del delete not""".split()
)
VALUES = frozenset(b"true false True False TRUE FALSE null NULL nullptr nil None undefined".split())
MEMORY = frozenset(
    b"""malloc calloc realloc alloca alloc free strdup strndup memcpy memmove memset strcpy strncpy strcat
    strncat sprintf mmap munmap sizeof delete unsafe transmute""".split()
)
MANAGES_MEMORY = PREPROCESSED | word_set("rs go zig d")

_WITH_TAGS = word_set("js jsx tsx vue svelte astro php phtml")
_TEMPLATES = word_set("markup")
_BARE_CALLS = word_set(
    "ruby shell perl powershell sql haskell lisp ocaml fsharp elixir hash basic fortran ada"
)
"""The families in which words alone, without brackets, make a call."""

_STRING = rb""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'|`[^`$]*+`"""
_LITERALS = rb"(?:[-\s\[\]{}(),;:.]++|\d\w*+|[a-zA-Z]?(?:%s)|(?:%s|iota)\b)*+$" % (
    _STRING,
    b"|".join(sorted(VALUES)),
)
_DECLARATIONS = (
    rb"(?:import|from|package|namespace|use|require|require_once|require_relative|typedef)(?: (?!=)|\{)",
    rb"using [\w. =]++;|\# *+(?:include|import|pragma|endif)|end\b\W*+$",
    rb"(?:export |pub |public )?(?:type \w|(?:interface|class|struct|enum|module) \w[^=]*+$)",
    # A signature, unless its body follows on the same line.
    rb"(?:(?:export|default|async|pub|public|private|protected|static|override) )*+"
    rb"(?:def|func|fn|fun|function) (?:.*[{:(,]|[^{=:]*+)\s*+$",
    # A constant, or a named entry of a list.
    rb"(?:\# *+define \w++|(?:[\w<>\[\]]++ )*?(?:const|final|static|readonly) [^=(]++="
    rb"|(?:__|_?[A-Z])[^=(.]*+=)" + _LITERALS,
    rb"[^=(]++=>?(?=.*,\s*+$)" + _LITERALS,
)
_PYTHON_DECLARATIONS = (
    rb"if (?:\w+\.)?TYPE_CHECKING|@(?:\w+\.)?overload|def .*: \.\.\.|\) *+->|\w++ = (?:\w+\.)?TypeVar\(",
    rb"_?[A-Z]\w*+ = (?:(?:t\.|typing\.)?[A-Z]\w*+\[[^(]*+|int|str|bytes|float)$",
    rb"[\w*, ]*+: [^(=]++=" + _LITERALS,
    rb"(?:[\w*]++, )++[\w*]++: [^(]*+$",  # Parameters on a line of their own.
)
_TYPED_SIGNATURE = (
    rb"(?!(?:new|%s)\b)[\w<>\[\]]++ [\w *&<>\[\]:,]*?\w\((?!.*(?:=>|\{.*;))" % b"|".join(sorted(KEYWORDS)),
)
_MARKUP = (
    rb"(?:(?:return )?\(?<[/!>A-Za-z]|[:@]?[\w:.-]++=[\"{])"
    rb"(?!.*(?:&&|\|\||=>| \? |<\?(?!=)))(?!.* v-(?:else-)?if)(?<!v-if=\")",
)
_NOT_LOGIC = ((PYTHON, _PYTHON_DECLARATIONS), (DECLARED_BY_TYPE, _TYPED_SIGNATURE), (_WITH_TAGS, _MARKUP))
_TEMPLATE_CODE = (
    rb".*?(?:<%(?!=| *end)|(?:\{%-?|\{\{[#-]?|<xsl:|@) *+(?:if|elif|when|unless|for|each|range|set)\b)"
)
_ACTION = rb"[\w>\])!?] ?\(|=(?!>)|[\w)\]] ?(?:\+|<<|<-|&&|\|\|)|[\w)\]] [-*/%<>&^?] |--|&&|\|\|"
_TYPE = rb"\??:[A-Za-z][\w.<>\[\]|]*+"
_TYPED = rb"^(?:export)?(?:const|let|var)\w++|[(,]\w++(?=[^{}]*\)[:=])|\)(?=%s=>)" % _TYPE
_HINTS = (
    (PYTHON, rb"^([\w.]++):[^=]++(?==)()"),
    (JAVASCRIPT, rb"\((\w++)%s\)(?==>)|(%s)%s" % (_TYPE, _TYPED, _TYPE)),
)
_SUBSCRIPT = rb"\[(?:[^][]++|%s)*+\]"
_PYTHON_TYPE = rb'[A-Za-z"](?:[\w."|]++|%s)*+' % (_SUBSCRIPT % (_SUBSCRIPT % (_SUBSCRIPT % rb"\[[^][]*+\]")))
PYTHON_ANNOTATION = rb"(?m)(?<=\w):%s(?=[=,)]|$)|->%s|(?<![\w.])(?:\w+\.)?cast\(%s," % ((_PYTHON_TYPE,) * 3)
"""An annotation or a cast in lines without whitespace. It may run over several lines."""


@cache
def logic_test(language: str) -> Callable[[bytes], object]:
    """For an extension: whether a line, without its comments, calls, assigns, computes or steers."""
    family = LANGUAGES.get(language, OTHER_FORMATS.get(language, ""))
    if family in _TEMPLATES:
        return re.compile(_TEMPLATE_CODE).match
    own = (pattern for languages, patterns in _NOT_LOGIC if language in languages for pattern in patterns)
    inert = b"|".join((*_DECLARATIONS, *own))
    acts = rb"(?:\} *+|\# *+)?(?:%s)\b(?!:.)" % b"|".join(sorted(KEYWORDS))
    if family in _BARE_CALLS or not family:
        acts += rb"|[A-Za-z_$@(](?!\w*+:\s)(?!.*,\s*+$)"
    # Strings and the insides of words are stepped over, so that only what lies between them counts.
    acts += rb"|\w[\w. ]*+[(=](?!>)|(?>\w+\B|%s|.)*?(?:%s)" % (_STRING, _ACTION)
    return re.compile(rb"\s*+(?!$|%s)(?:%s)" % (inert, acts)).match


@cache
def type_hint(language: str) -> re.Pattern[bytes] | None:
    """What to replace by its two groups, in a line without whitespace, to take its type hints away."""
    return next((re.compile(pattern) for languages, pattern in _HINTS if language in languages), None)
