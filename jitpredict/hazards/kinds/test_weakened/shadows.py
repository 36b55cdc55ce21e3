"""In Python and Ruby, a test takes the place of an earlier one of its name."""

import re

from jitpredict.change.change import FileChange

_DEFINITION = rb"((?:async )?def test\w*|class Test\w*)"


def may_shadow(file: FileChange) -> bool:
    """Whether the change defines a name that its file then has twice, in whichever classes."""
    defined = set(re.findall(rb"\n\+\s*" + _DEFINITION, b"".join(edit.added for edit in file.edits)))
    in_file = re.findall(rb"\n[ \t]*+" + _DEFINITION, b"\n" + file.new.text) if defined else []
    return sum(each in defined for each in in_file) > len(defined)
