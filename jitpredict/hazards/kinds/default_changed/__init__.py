"""The default of a parameter or setting that stays changes or goes."""

import re
from collections.abc import Iterable

from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Kind, Proposal

# Looked for in lower-case lines without spaces. They only choose which files are read.
_SIGNS = rb"default|env|flag\.|getproperty|(?:config|settings?)\w*\.(?:get|fetch)|^def.*[:=]"
_PARAMETER = rb"(?:\(|^.*,)[^=()\n]*[^=!<>\n]=[^=>]|^[^=(\n]*=[^=>](?:.*,$|[^(\n]*\n?\))"


def find(proposal: Proposal) -> Iterable[Fact]:
    kept = (file for file in proposal.change.production if file.patch.blob and file.patch.old_blob)
    doubtful = {file: edits for file in kept if (edits := [*filter(_may_change_a_default, file.edits)])}
    if not doubtful:
        return ()
    from jitpredict.hazards.kinds.default_changed.comparison import compare  # Most commits need none of it.

    return (fact for file, edits in doubtful.items() for fact in compare(proposal.change, file, edits))


def _may_change_a_default(edit: Edit) -> bool:
    gone = [key[:300].lower() for at, key in enumerate(edit.old_keys) if edit.deletes(at)]
    if not gone:
        return False
    following = edit.after[2:].lstrip()[:1]
    return re.search(_SIGNS + b"|" + _PARAMETER, b"\n".join([*gone, following]), re.MULTILINE) is not None


KIND = Kind("note", "changes a default", find, comes_with_reverts=True)
