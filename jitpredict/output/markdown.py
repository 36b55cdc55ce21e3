"""Text from git, written into Markdown so that it stays text."""

import html
import re

from jitpredict.output.safe import plain

_MAX_CHARACTERS = 600
_MARKUP = re.compile(r"[\\`*_\[\]|~$#!]|^[-+]|(?<=\d)[.)](?= |$)")
# Mentions, references, links and emoji are found in the rendered text, so only a character between helps.
_LINKED = re.compile(r"@|[#!](?=\d)|:(?=//|[\w+-]+:)|\bwww(?=\.)|\bGH-", re.IGNORECASE)
_LIVE_OUTSIDE_A_SPAN = re.compile(r"[`@]|<[\w/!?]|\]\(|://|#\d")


def escaped(text: str) -> str:
    apart = _LINKED.sub("\\g<0>\u200b", plain(text).strip()[:_MAX_CHARACTERS])
    return html.escape(_MARKUP.sub(r"\\\g<0>", apart), quote=False).replace("\u200b", "&#8203;")


def code(text: str) -> str:
    """A code span, unless the text could end it, or would act if it were quoted without its marks."""
    text = plain(text).strip()[:_MAX_CHARACTERS]
    return escaped(text) if not text or _LIVE_OUTSIDE_A_SPAN.search(text) else f"`{text}`"
