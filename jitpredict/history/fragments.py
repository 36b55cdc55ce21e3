"""Guesses for a fragment that starts inside a block comment or a docstring, with the opener out of sight."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

_STOP_WORDS = frozenset(b"the that an of to be we it are which will should not and".split())
_PYTHON_WORDS = frozenset(
    b"""and as assert async await case class def del elif else except exec for from global if import in is
    lambda match nonlocal not or print raise return type while with yield""".split()
)
_AWAITS_A_VALUE = (b"(", b"[", b"{", b",", b"=", b"\\", b"+", b"%")
_USES_A_VALUE = (b")", b"]", b"}", b",", b".format", b".strip", b".split", b".replace", b".encode", b"% ")
_PYTHON_TOKENS = (
    rb"#[^\n]*+"
    rb"""|("{3}|'{3})(?s:[^"'\\]++|\\.?|(?!\1).)*(?:\1|\Z)"""
    rb"""|"(?:[^"\\\n]++|\\.)*"?|'(?:[^'\\\n]++|\\.)*'?"""
)
_PYTHON_PROSE = (
    rb"\n[ \t]*+(?:>>> |:[a-z]++[ :`]|\.\. [a-z_]|@(?:param|return)\b |(?:Args|Returns|Raises):\r?\n|-----"
    rb"|(?:[-*] )?([A-Za-z][a-z]*+,? [a-z]++(?:,? [a-z]++)++))"
)
_ELIXIR_DOC = rb'@(?:module|type)?doc\s+(?:~[sS])?(?:"""(?s:.*?)(?:"""|\Z)|".*")'
_ELIXIR_WORD = rb"(?!(?:def\w*|do|end|else|if|unless|case|with|for|fn|when|in|and|or|not)\b)[A-Za-z][a-z]*+"
_ELIXIR_PROSE = rb'(?m)^(?:[ \t]*+iex>|[^"\'#~\n]*?(?<!\S)%b(?: %b){2})' % (_ELIXIR_WORD, _ELIXIR_WORD)
_JULIA_DOC = rb'(?ms)^"""(?:.*?"""|.*)'
_JULIA_CODE = rb"(?m)^(?:[ \t]*+(?:#|end\r?$)|(?:function|using|import|export|const|module)\b[^.\n]*+$)"
_JULIA_DEFINITION = rb"\r?\n(?:(?:function|macro|module|const|struct|mutable|abstract) |[\w.!]++\()"
_POD = rb"(?ms)^(?==[a-z]).*?(?:^=cut\b|\Z)"
_PERL_CODE = rb"(?m)^(?:\S.*[;{][ \t\r]*+(?:#|$)|[ \t]*+#|\})|<<"

_compiled = cache(re.compile)


def blank(text: bytes) -> bytes:
    return b"\n" * text.count(10)


def unopened_comment_end(text: bytes, opener: bytes, closer: bytes) -> int:
    """The offset after a closer that has no opener before it, or 0."""
    at = text.find(closer)
    if at < 0 or text.find(opener, 0, at + 1) >= 0:
        return 0
    end = at + len(closer)
    before = text[text.rfind(b"\n", 0, at) + 1 : at]
    after = text[end:].partition(b"\n")[0]
    if before.lstrip().startswith((b"//", b"#")):
        return 0
    stands_apart = not before.rstrip(b"*")[-1:].strip()
    if after.strip():
        # Not the `*/` of "*/*" or of a cron line.
        is_closer = stands_apart and after[:1].isspace() and not before.count(b'"') % 2
    else:
        is_closer = stands_apart or b"/" not in before or before.lstrip().startswith(b"* ")
    return end if is_closer else 0


def comment_middle_end(text: bytes, plain_prose: bool) -> int:
    """The offset after the opening lines that read like the middle of a `/* */` comment, or 0."""
    start = text.lstrip()[:1]
    if start == b"*":
        return _starred_lines_end(text)
    if plain_prose and start.isalpha() and not _compiled(rb'[;{/"]').search(text):
        return len(text) if any(map(_is_prose, text.split(b"\n"))) else 0
    return 0


def _is_prose(line: bytes) -> bool:
    words = line.split()
    return len(words) >= 4 and not _STOP_WORDS.isdisjoint(words) and b"=" not in line


def _starred_lines_end(text: bytes) -> int:
    run = _compiled(rb"(?:\s*+\*+(?:[ \t\r][^\n]*+|(?![^\n])))*").match(text)
    end = run.end() if run else 0
    # A comment cannot end without a closer, so code below means that these lines multiply or dereference.
    alone = not text[end:].strip()
    for line in text[:end].split(b"\n"):
        words = line.strip().lstrip(b"*").split()
        if not line.strip():
            continue
        if not words or words[0][:1] in b"@\\<" or (len(words) > 2 and b"".join(words[:3]).isalpha()):
            return end
        aligned_under_opener = (len(line) - len(line.lstrip()) - line.count(b"\t")) % 2
        if alone and (aligned_under_opener or _is_prose(line)) and not words[-1].endswith(b";"):
            return end
    return 0


def without_elixir_docs(text: bytes) -> bytes:
    above, quotes, below = text.partition(b'"""')
    if not quotes:  # Three plain names side by side are never Elixir.
        return blank(text) if _compiled(_ELIXIR_PROSE).search(text) else text
    if not above.rpartition(b"\n")[2].strip() and not above.rstrip().endswith(_AWAITS_A_VALUE):
        text = blank(above) + below
    return _compiled(_ELIXIR_DOC).sub(lambda doc: blank(doc[0]), text)


def without_julia_docs(text: bytes) -> bytes:
    """A docstring's quotes begin a line, and the definition that it describes follows at once."""
    first = _compiled(rb'(?m)^"""').search(text)
    above, below = (text[: first.start()], text[first.end() :]) if first else (text, b"")
    if b'"""' in above:  # An ordinary string, whose closer may begin a line too.
        return text
    if _starts_in_docs(above, _JULIA_CODE, bool(_compiled(_JULIA_DEFINITION).match(below))):
        text = blank(above) + below
    return _compiled(_JULIA_DOC).sub(lambda doc: blank(doc[0]), text)


def without_pod(text: bytes) -> bytes:
    first = _compiled(rb"(?m)^=(?:(cut|item|back)|[a-z])").search(text)
    above = text[: first.start()] if first else text
    if _starts_in_docs(above, _PERL_CODE, bool(first and first[1])):
        text = blank(above) + text[len(above) :]
    return _compiled(_POD).sub(lambda doc: blank(doc[0]), text)


def _starts_in_docs(lines: bytes, code: bytes, docs_follow: bool) -> bool:
    """They must not match the pattern of code, and must lead into docs or have a sentence at the margin."""
    sentences = (line for line in lines.split(b"\n") if line[:1].isalpha() and _is_prose(line))
    return (docs_follow or any(sentences)) and not _compiled(code).search(lines)


def strip_python(text: bytes, strip_hashes: Callable[[bytes], bytes]) -> bytes:
    """Remove docstrings here, and have `strip_hashes` remove the comments around them."""
    if text.find(b'"""') < 0 and text.find(b"'''") < 0:
        return blank(text) if _has_python_prose(text) else strip_hashes(text)
    kept = []
    done = _unopened_string_end(text)
    if done:
        kept.append(text[:done] if text[done:].lstrip().startswith(_USES_A_VALUE) else blank(text[:done]))
    last_code = b""
    for token in _compiled(_PYTHON_TOKENS).finditer(text, done):
        code = text[done : token.start()]
        done = token.end()
        if token[0][:1] == b"#":
            kept.append(code)
            last_code = code.rstrip() or last_code
            continue
        indent = code.rstrip(b"rRuU")
        last_code = indent.rstrip() or last_code
        starts_line = indent.rstrip(b" \t").endswith(b"\n") or (not kept and not indent.strip())
        is_docstring = (
            token[1]
            and starts_line
            and not last_code.endswith(_AWAITS_A_VALUE)
            and not text[done : done + 20].lstrip().startswith(_USES_A_VALUE)
        )
        kept.append(indent + blank(token[0]) if is_docstring else code + token[0])
        last_code = b'"'
    return b"".join(kept) + text[done:]


def _has_python_prose(text: bytes) -> bool:
    """Two plain names side by side are never Python."""
    for sentence in _compiled(_PYTHON_PROSE).findall(b"\n" + text):
        if not sentence:  # a docstring's markup
            return True
        for first, second in pairwise(sentence.split()):
            if first not in _PYTHON_WORDS and first.isalpha() and second.rstrip(b",") not in _PYTHON_WORDS:
                return True
    return False


def _unopened_string_end(text: bytes) -> int:
    """The offset after the first triple quote if it closes a string that began above, or 0."""
    at = min(found for found in (text.find(b'"""'), text.find(b"'''")) if found >= 0)
    end = at + 3
    above, _, before = text[:at].rpartition(b"\n")
    after, _, below = text[end:].partition(b"\n")
    before, after = before.strip(), after.strip()
    if after and not after.startswith((*_USES_A_VALUE, b"# ")):
        return 0
    if before:
        code = before.rstrip(b"rRuUbBfF").rstrip()
        opens = not code or code.endswith((*_AWAITS_A_VALUE, b":", b"return")) or code[:1] == b"#"
        return 0 if opens else end
    if after:
        return 0 if after[:1] == b"#" and below.strip() and not above.strip() else end
    previous = above.rstrip().rpartition(b"\n")[2]
    if previous:
        code = previous.partition(b"  #")[0].strip()
        is_header = code.endswith(b":") and (code.startswith((b"def ", b"class ")) or b")" in code)
        return 0 if is_header or code.endswith(_AWAITS_A_VALUE) or code[:1] in b"#" else end
    # Nothing above: a docstring goes on with words, where code would follow a blank line or be a statement.
    following = below.partition(b"\n")[0].split()
    if not following or following[0] in _PYTHON_WORDS or following[0][:1] in b"#@)":
        return end
    assigns = any(word.endswith(b"=") for word in following[:3])
    return end if assigns or b"(" in following[0] or following[0] == b"try:" else 0
