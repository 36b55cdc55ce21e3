"""Documentation that is written as a string, in a text that starts outside any."""

import re

_AWAITS_A_VALUE = (b"(", b"[", b"{", b",", b"=", b"\\", b"+", b"%")
_USES_A_VALUE = (b")", b"]", b"}", b",", b".format", b".strip", b".split", b".replace", b".encode", b"% ")
_TOKENS = (
    rb"#[^\n]*+"
    rb"""|("{3}|'{3})(?s:[^"'\\]++|\\.?|(?!\1).)*(?:\1|\Z)"""
    rb"""|"(?:[^"\\\n]++|\\.)*"?|'(?:[^'\\\n]++|\\.)*'?"""
)
_ELIXIR = rb'@(?:module|type)?doc\s+(?:~[sS])?(?:"""(?s:.*?)(?:"""|\Z)|".*")'
_JULIA = rb'(?ms)(^(?<![(,]\n))?""".*?(?:"""|\Z)'


def blank(text: bytes) -> bytes:
    return b"\n" * text.count(10)


def has_triple_quotes(text: bytes) -> bool:
    return text.find(b'"""') >= 0 or text.find(b"'''") >= 0


def without_elixir_docs(text: bytes) -> bytes:
    return re.sub(_ELIXIR, lambda doc: blank(doc[0]), text)


def without_julia_docs(text: bytes) -> bytes:
    """Their quotes begin a line."""
    return re.sub(_JULIA, lambda string: string[0] if string[1] is None else blank(string[0]), text)


def without_python_docs(text: bytes) -> bytes:
    """Comments go too."""
    kept, done, last_code = [], 0, b""
    for token in re.finditer(_TOKENS, text):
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
