"""For a comment on a pull request, and GitHub's step summary: the outcome, then the guide of `review`."""

from typing import TextIO

from jitpredict.gate.findings import acceptances, advice, conclusion, listed, omissions
from jitpredict.gate.judgement import Judgement
from jitpredict.output.markdown import escaped
from jitpredict.review.run import as_review
from jitpredict.review.text import guide_markdown, markdown_block, risk_markdown
from jitpredict.scoring.text import first_place, headline, second_opinion

# This keeps a summary under GitHub's limit of 1 MiB, however much escaping adds.
_MAX_ITEMS = 20


def _more(items: int) -> list[str]:
    return [f"- and {items - _MAX_ITEMS:,} more"] if items > _MAX_ITEMS else []


def _flagged(judgement: Judgement) -> str:
    """Each commit that may need a trailer. The guide has told the hazards."""
    found, items = [finding for finding, _ in listed(judgement) if finding.verdict.band != "low"], []
    for finding in found[:_MAX_ITEMS]:
        verdict = finding.verdict
        items.append(f"- **{escaped(finding.name)}** {escaped(headline(verdict))}")
        items += [f"  - {escaped(line)}" for line in (*second_opinion(verdict), *verdict.reasons)]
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
