"""For a comment on a pull request, and GitHub's step summary."""

import html
import re
from typing import TextIO

from jitpredict.gate.judgement import Judgement
from jitpredict.output.findings import acceptances, advice, conclusion, listed, omissions
from jitpredict.output.safe import plain
from jitpredict.output.text import first_place, headline, second_opinion

# These keep a summary under GitHub's limit of 1 MiB, however much escaping adds.
_MAX_ITEMS, _MAX_HAZARDS, _MAX_CHARACTERS = 20, 40, 600
_MARKUP = re.compile(r"[\\`*_\[\]|~$#!]|^[-+]|(?<=\d)[.)](?= )")
# Mentions, references, links and emoji are found in the rendered text, so only a character between helps.
_LINKED = re.compile(r"@|[#!](?=\d)|:(?=//|[\w+-]+:)|\bwww(?=\.)|\bGH-", re.IGNORECASE)


def _text(text: str) -> str:
    apart = _LINKED.sub("\\g<0>\u200b", plain(text).strip()[:_MAX_CHARACTERS])
    return html.escape(_MARKUP.sub(r"\\\g<0>", apart), quote=False).replace("\u200b", "&#8203;")


def _more(items: int) -> list[str]:
    return [f"- and {items - _MAX_ITEMS:,} more"] if items > _MAX_ITEMS else []


def write(judgement: Judgement, stream: TextIO) -> None:
    found, accepted, items = listed(judgement), acceptances(judgement), []
    room = _MAX_HAZARDS
    for finding, hazards in found[:_MAX_ITEMS]:
        items.append(f"- **{_text(finding.name)}** {_text(headline(finding.verdict))}")
        details = [*hazards[:room], *second_opinion(finding.verdict), *finding.verdict.reasons]
        items += [f"  - {_text(detail)}" for detail in details]
        room = max(0, room - len(hazards))
        if finding.lines:
            items.append(f"  - Read first: {_text(first_place(finding.at_head))}")
    items += [*_more(len(found)), *(f"- {_text(a)}" for a in accepted[:_MAX_ITEMS]), *_more(len(accepted))]
    items += [f"- {_text(line)}" for line in omissions(judgement)]
    blocks = ["### jitpredict gate", conclusion(judgement), "\n".join(items)]
    if way_ahead := advice(judgement):
        blocks += [way_ahead[0], f"```sh\n{way_ahead[1]}\n```"]
    stream.write("\n\n".join(filter(None, blocks)) + "\n")
