"""For a terminal or a job's log. No line begins with text from git, so none is a workflow command."""

from typing import TextIO

from jitpredict.gate.findings import acceptances, advice, conclusion, listed, omissions
from jitpredict.gate.judgement import Judgement
from jitpredict.output.console import wants_colour
from jitpredict.scoring.text import render


def write(judgement: Judgement, stream: TextIO) -> None:
    colour = wants_colour(stream)
    lines = [
        render(f.at_head._replace(unscored=()), f.name, colour, hazards) for f, hazards in listed(judgement)
    ]
    lines += [*omissions(judgement), *acceptances(judgement), f"jitpredict gate: {conclusion(judgement)}"]
    if way_ahead := advice(judgement):
        lines.append("\n  ".join(way_ahead))
    stream.write("\n".join(lines) + "\n")
