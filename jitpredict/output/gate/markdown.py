"""For a comment on a pull request, and GitHub's step summary: the outcome, then the guide of `review`."""

from typing import TextIO

from jitpredict.gate.judgement import Judgement
from jitpredict.gate.review import as_review
from jitpredict.output.findings import acceptances, advice, conclusion, listed, omissions
from jitpredict.output.markdown import escaped
from jitpredict.output.review import guide_markdown, markdown_block, risk_markdown
from jitpredict.output.text import first_place, headline, second_opinion

# These keep a summary under GitHub's limit of 1 MiB, however much escaping adds.
_MAX_ITEMS, _MAX_HAZARDS = 20, 40


def _more(items: int) -> list[str]:
    return [f"- and {items - _MAX_ITEMS:,} more"] if items > _MAX_ITEMS else []


def _flagged(judgement: Judgement) -> str:
    """Each commit that may need a trailer. The guide has told the hazards of the change as a whole."""
    found, items, room = listed(judgement), [], _MAX_HAZARDS
    for finding, hazards in found[:_MAX_ITEMS]:
        verdict = finding.verdict
        own = [] if verdict._replace(commit=None) == judgement.change else hazards
        if verdict.band == "low" and not own:
            continue
        items.append(f"- **{escaped(finding.name)}** {escaped(headline(verdict))}")
        items += [
            f"  - {escaped(line)}" for line in (*own[:room], *second_opinion(verdict), *verdict.reasons)
        ]
        room = max(0, room - len(own))
        if finding.lines and not judgement.guide.stops:
            items.append(f"  - Read first: {escaped(first_place(finding.at_head))}")
    items += [*_more(len(found)), *(f"- {escaped(line)}" for line in omissions(judgement))]
    return markdown_block("Risk", items)


def write(judgement: Judgement, stream: TextIO) -> None:
    review, accepted = as_review(judgement), acceptances(judgement)
    blocks = [
        "### jitpredict gate",
        conclusion(judgement),
        *guide_markdown(review),
        risk_markdown(review) if judgement.is_release else _flagged(judgement),
        markdown_block(
            "Accepted", [*(f"- {escaped(a)}" for a in accepted[:_MAX_ITEMS]), *_more(len(accepted))]
        ),
    ]
    if way_ahead := advice(judgement):
        blocks += [way_ahead[0], f"```sh\n{way_ahead[1]}\n```"]
    stream.write("\n\n".join(filter(None, blocks)) + "\n")
