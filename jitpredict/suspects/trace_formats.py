"""What the stack traces of each language look like, and where each keeps its libraries.

A pattern is searched for in one line, so a log's prefix does no harm. Each repetition either starts at a
fixed word or the start of a token, or has a bound, which keeps the search linear.
"""

import re
from typing import NamedTuple


class Format(NamedTuple):
    """A frame's line. Its groups are `path`, `line`, `function`, and `scope` for a Java class."""

    pattern: re.Pattern[str]
    outermost_first: bool = False


def _format(pattern: str, outermost_first: bool = False) -> Format:
    return Format(re.compile(pattern), outermost_first)


_LINE = r"(?P<line>\d{1,9})(?!\d)"
_DRIVE = r"(?:[A-Za-z]:[\\/])?"
_WORD_PATH = rf"(?<![^\s'\"(])(?P<path>{_DRIVE}[^\s:'\"(]++)"
_SPACED_PATH = rf"(?<![^\s'\"(])(?P<path>{_DRIVE}(?:(?:(?<=:[\\/])|/)[^:\t]{{1,300}}+|[^\s:'\"(]++))"
_NATIVE = r"^(?>.*?(?<![\w#])#\d{1,6}:? ++)(?:0x[0-9a-f]++ ++(?:in )?)?"
_SYMBOL = r"(?:\(anonymous namespace\)::)?(?P<function>[A-Za-z_][\w:~.$]*+)"
_SOURCE = r"(?P<path>[^\s():]++)(?<=[A-Za-z])"
_PHP_PATH = rf"(?P<path>{_DRIVE}(?:[\\/](?:(?! in | at )[^:]){{1,300}}?|[^\s:]{{1,300}}?)\.(?:php|phtml))"
_V8_FUNCTION = r"(?:async |new )?(?:(?:\S{1,99}\.)?[gs]et )?(?P<function>[^\s(]++)(?: \[as [^\]\s]++\])?"

FORMATS = (
    # Python, then its fault handler, then pytest
    _format(rf'File "(?P<path>[^"]++)", line {_LINE}(?! in )(?:, in (?P<function>\S+))?', True),
    _format(rf'File "(?P<path>[^"]++)", line {_LINE} in (?P<function>\S+)'),
    _format(rf"{_WORD_PATH}(?<=\.py):{_LINE}:(?: in (?P<function>\S+)| \w++)?$", True),
    # Java and the other languages of its virtual machine
    _format(
        r"(?<![\w.$/@<>-])(?:[\w.$@-]*+/){0,2}(?P<scope>(?:[\w$]++\.)++)(?P<function>[\w$<>-]++) ?"
        rf"\((?P<path>[\w$-]++\.(?:java|kt|scala|groovy|clj))(?::{_LINE})?\)"
    ),
    _format(  # Kotlin allows spaces in a name.
        r"\bat (?:[\w.$@-]*+/){0,2}(?P<scope>(?:[\w$]++\.)++)(?P<function>[^.()]{1,300}+)"
        rf"\((?P<path>[\w$-]++\.(?:kt|groovy)):{_LINE}\)"
    ),
    # PHP's stack, then its errors, then PHPUnit
    _format(rf"#\d{{1,6}} (?P<path>[^()]{{1,300}}+)\({_LINE}\): (?P<function>[\w\\:>{{}}-]*+)"),
    _format(rf" (?:in|at) {_PHP_PATH}(?::| on line ){_LINE}\)?$"),
    _format(rf"(?<!\S){_PHP_PATH}:{_LINE}$"),
    # .NET
    _format(
        r"(?<![\w.`<>|+\[\],$])(?P<function>[\w.`<>|+\[\],$]++) ?\([^()]*+\)(?: \[0x\w++\])? \w++ "
        rf"(?P<path>{_DRIVE}[^:]{{1,300}}+)(?:(?<=\.[cf]s)|(?<=\.vb)|(?<=html)|(?<=\.razor))"
        rf":(?:\w++ )?{_LINE}"
    ),
    # gdb, lldb, the sanitizers, Valgrind
    _format(rf"{_NATIVE}(?:[\w.+-]++`)?{_SYMBOL}.{{0,1500}} at (?P<path>{_DRIVE}[^:\"]{{1,300}}+):{_LINE}"),
    _format(rf"{_NATIVE}{_SYMBOL}.{{0,1500}}? (?P<path>{_DRIVE}[^\s():]++)(?<=[A-Za-z]):{_LINE}"),
    _format(rf"(?:at|by) 0x[0-9A-Fa-f]++: {_SYMBOL}.{{0,1500}}?\({_SOURCE}:{_LINE}\)"),
    _format(rf"{_WORD_PATH}:{_LINE}(?::\d++)?: runtime error: "),
    # Ruby, which printed the outermost frame first from 2.5 to 2.7
    _format(rf"\d: from {_SPACED_PATH}:{_LINE}:in [`'](?P<function>[^'`]++)'", True),
    _format(rf"{_SPACED_PATH}:{_LINE}:in [`'](?P<function>[^'`]++)'"),
    # Go
    _format(rf"{_SPACED_PATH}(?<=\.go):{_LINE}(?: \+0x\w++| fp=|$)"),
    # Rust's panic
    _format(rf"panicked at (?:'.{{0,500}}', )?(?P<path>{_DRIVE}[^:']{{1,300}}+):{_LINE}"),
    # V8, then its unnamed frames with Rust's and the last line of a wrapped gdb frame, then Firefox
    _format(rf"\bat {_V8_FUNCTION} \((?P<path>.{{1,300}}?):{_LINE}(?::\d++)?\)"),
    _format(
        r"\bat (?:async )?(?P<path>(?:(?:[A-Za-z]:)?[\\/].{1,300}?|\S{1,300}?)\.[A-Za-z+]{1,6}"
        r"(?:\?[^\s:]{0,99})?)"
        rf":{_LINE}(?::\d++)?(?: \{{|,)?$"
    ),
    _format(rf"(?<!\S)(?P<function>[^\s@]*+)@(?P<path>\S{{1,500}}?):{_LINE}:\d++$"),
    # Vitest
    _format(rf"\u276f (?:(?![^\s/]*+/){_V8_FUNCTION} )?(?P<path>\S.{{0,300}}?):{_LINE}:\d++$"),
    # A native frame without a source file
    _format(rf"{_NATIVE}{_SYMBOL} ?(?:\(.{{0,500}}\) from |\(\)$|\(\S{{1,300}}\+0x)"),
    _format(rf"(?:at|by) 0x[0-9A-Fa-f]++: {_SYMBOL} \(in "),
    _format(rf"#\d{{1,6}} ++0x[0-9a-f]++ in {_SYMBOL}$"),
)

# A line that names the function of a frame whose place follows: Go, Rust, a wrapped gdb frame.
HEADINGS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_NATIVE}{_SYMBOL}",
        r"(?<!\S)\d{1,6}: ++(?:0x[0-9a-f]++ - )?(?P<function>[<\w].{0,300}?)(?:::h[0-9a-f]{16})?$",
        r"(?<!\S)(?P<function>[\w./%-]++(?:\[\.\.\.\])?(?:\(\*[\w\[\].]++\)[\w.-]++)?)\([^()]*+\)$",
        r"created by (?P<function>\S+)",
    )
)

# What stands between two stacks. After CAUSE comes the cause of the stack above. Ruby only names its class.
CAUSE = re.compile(
    r"[Cc]aused by: |\[cause\]: |\[previous exception\]|(?<!\S)Cause:$"
    r"|:in [`'][^']++': .{0,500}\([\w:]++\)$"
)
NEXT_STACK = re.compile(r"Traceback \(|During handling of the above|was the direct cause of|___ \S")
# It starts a stack only where the innermost frame comes first. Python prints it among or after the frames.
ERROR = re.compile(r"(?:Error|Exception)(?: \[\w++\])?(?:: |$)|Exception in thread ")

# The start of a stack that says less than the others: a group's own, a suppressed error's, a PHP warning.
ASIDE = re.compile(
    r"Exception Group Traceback|AggregateError\b|Suppressed: "
    r"|(?:Warning|Notice|Deprecated): .{0,500} on line "
)

# The folder of one installed package. Python's has no name, since the package's own files repeat it.
INSTALLED = re.compile(
    r".*(?:(?:^|/)(?:(?:site|dist)-packages|[^/]+\.egg)"
    r"|(?:^|/)node_modules/(?:@[^/]+/)?(?P<npm>[^/]+)"
    r"|(?:^|/)(?:gems|registry/src/[^/]+|git/checkouts)/(?P<versioned>[^/]+?)-(?:\d+\.[^/]*|[0-9a-f]{12,})"
    r"|/(?P<go>[^/@]+)(?:/v\d+)?@v\d[^/]*)/"
)

# A language's or the system's own sources, and copied libraries that the repository does not hold.
FOREIGN = re.compile(
    r"^node:|^internal/.*\.js$|^<|(?:^|/)(?:lib(?:64)?/(?:python|pypy)[\d.]*t?|Python[\d.-]*/[Ll]ib"
    r"|lib/ruby|rustc|rustlib|usr/include|sysdeps|nptl|csu|glibc[^/]*|libsanitizer"
    r"|compiler-rt|vendor|_/src/libraries)/"
)

# A function of Go's standard library, wherever Go is installed.
GO_LIBRARY = re.compile(
    r"(?:bufio|bytes|compress|container|context|crypto|database|encoding|errors|fmt|html|internal|io|log|maps"
    r"|math|net|os|panic|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time)"
    r"(?:[./](?!com/|org/|io/)|$)"
)
