"""The default of a parameter or setting that stays changes or goes."""

import re
from collections.abc import Iterable

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Kind, Proposal

# Looked for in lower-case lines without spaces. They only choose which files are read.
_SIGNS = rb"default|env|flag\.|getproperty|(?:config|settings?)\w*\.(?:get|fetch)|^def.*[:=]"
_PARAMETER = rb"(?:\(|^.*,)[^=()\n]*[^=!<>\n]=[^=>]|^[^=(\n]*=[^=>](?:.*,$|[^(\n]*\n?\))"
_UNFINISHED = rb"(?:\n.*[=(,|?]\r?)*$"
"""The lines above an edit that begin its statement."""


def find(proposal: Proposal) -> Iterable[Fact]:
    kept = (file for file in proposal.change.production if file.patch.blob and file.patch.old_blob)
    doubtful = {
        file: edits for file in kept if (edits := [e for e in file.edits if _may_change_a_default(file, e)])
    }
    if not doubtful:
        return ()
    from jitpredict.hazards.kinds.default_changed.comparison import compare  # Most commits need none of it.

    return (fact for file, edits in doubtful.items() for fact in compare(proposal.change, file, edits))


def _may_change_a_default(file: FileChange, edit: Edit) -> bool:
    gone = [key[:300].lower() for at, key in enumerate(edit.old_keys) if edit.deletes(at)]
    if not gone:
        return False
    text = b"\n".join([*gone, edit.after[2:].lstrip()[:1]])
    begun = b"".join(re.findall(_UNFINISHED, edit.before[-900:])).lower()
    if re.search(_SIGNS, begun + b"\n" + text, re.MULTILINE):
        return True
    return re.search(_PARAMETER, text, re.MULTILINE) is not None and _may_be_in_a_header(file, edit)


def _may_be_in_a_header(file: FileChange, edit: Edit) -> bool:
    """Elsewhere, what looks like a parameter is an argument. In C a header may stand alone."""
    around = ((line, file.old.function_at(line)) for line in edit.old_lines())
    return any(line < function.body if function else file.language.family == "c" for line, function in around)


KIND = Kind("note", "changes a default", find, comes_with_reverts=True)
