"""What a line of logic looks like in each language. Each line is judged alone, by patterns."""

import re
from collections.abc import Callable
from functools import cache

from jitpredict.source.languages import Language
from jitpredict.source.traits import Trait
from jitpredict.source.words import KEYWORDS, VALUES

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
_TEMPLATE_CODE = (
    rb".*?(?:<%(?!=| *end)|(?:\{%-?|\{\{[#-]?|<xsl:|@) *+(?:if|elif|when|unless|for|each|range|set)\b)"
)
_ACTION = rb"[\w>\])!?] ?\(|=(?!>)|[\w)\]] ?(?:\+|<<|<-|&&|\|\|)|[\w)\]] [-*/%<>&^?] |--|&&|\|\|"
_TYPE = rb"\??:[A-Za-z][\w.<>\[\]|]*+"
_TYPED = rb"^(?:export)?(?:const|let|var)\w++|[(,]\w++(?=[^{}]*\)[:=])|\)(?=%s=>)" % _TYPE
_HINTS = {
    "python": rb"^([\w.]++):[^=]++(?==)()",
    "javascript": rb"\((\w++)%s\)(?==>)|(%s)%s" % (_TYPE, _TYPED, _TYPE),
}
_SUBSCRIPT = rb"\[(?:[^][]++|%s)*+\]"
_PYTHON_TYPE = rb'[A-Za-z"](?:[\w."|]++|%s)*+' % (_SUBSCRIPT % (_SUBSCRIPT % (_SUBSCRIPT % rb"\[[^][]*+\]")))
PYTHON_ANNOTATION = rb"(?m)(?<=\w):%s(?=[=,)]|$)|->%s|(?<![\w.])(?:\w+\.)?cast\(%s," % ((_PYTHON_TYPE,) * 3)
"""An annotation or a cast in lines without whitespace. It may run over several lines."""


@cache
def logic_test(language: Language) -> Callable[[bytes], object]:
    """Whether a line, without its comments, calls, assigns, computes or steers."""
    traits = language.traits
    if Trait.TEMPLATE in traits:
        return re.compile(_TEMPLATE_CODE).match
    inert = [*_DECLARATIONS]
    if language.family == "python":
        inert += _PYTHON_DECLARATIONS
    if Trait.DECLARED_BY_TYPE in traits:
        inert += _TYPED_SIGNATURE
    if Trait.MARKUP_IN_CODE in traits or language.family == "php":
        inert += _MARKUP
    acts = rb"(?:\} *+|\# *+)?(?:%s)\b(?!:.)" % b"|".join(sorted(KEYWORDS))
    if Trait.BARE_CALLS in traits:
        acts += rb"|[A-Za-z_$@(](?!\w*+:\s)(?!.*,\s*+$)"
    # Strings and the insides of words are stepped over, so that only what lies between them counts.
    acts += rb"|\w[\w. ]*+[(=](?!>)|(?>\w+\B|%s|.)*?(?:%s)" % (_STRING, _ACTION)
    return re.compile(rb"\s*+(?!$|%s)(?:%s)" % (b"|".join(inert), acts)).match


@cache
def type_hint(language: Language) -> re.Pattern[bytes] | None:
    """What to replace by its two groups, in a line without whitespace, to take its type hints away."""
    return re.compile(_HINTS[language.family]) if language.family in _HINTS else None
