"""What a change does to the code that tests are about."""

import re
from functools import cached_property
from itertools import compress

from jitpredict.hazards.hazard import Proposal
from jitpredict.source.comments import strip_comments
from jitpredict.source.kinds import PRODUCTION, TEST
from jitpredict.source.languages import is_source, language_of

MAX_BYTES = 2_000_000
"""No more of a change's production code is read, nor of its tests."""
_SHORTEST = 3


def words(text: bytes) -> set[bytes]:
    return set(re.findall(rb"\w+", text))


def _stem(path: str) -> bytes:
    return path.rpartition("/")[2].partition(".")[0].encode(errors="replace")


class Subject:
    def __init__(self, change: Proposal) -> None:
        self._blobs = change.history.blobs
        self._deleted = [f.path for f in change.change.files if f.kind != TEST and not f.patch.blob]
        self._files = [file for file in change.change.files if file.kind == PRODUCTION]
        lost = [sum(e.deletes(at) for e in file.edits for at in range(e.old_count)) for file in self._files]
        self._cut = list(compress(self._files, lost))
        self.lines_lost = sum(lost)

    def is_changed(self) -> bool:
        return any(edit.changes_code() for file in self._files for edit in file.edits)

    def lost_any(self, text: bytes) -> bool:
        """Whether the text uses a word that some file of code had and has no more."""
        return not self._vanished.isdisjoint(words(text))

    def lost_file_of(self, path: str) -> bool:
        """Whether a file is deleted that this file of tests is named after."""
        stems = (_stem(each).lower() for each in self._deleted if is_source(each) and each != path)
        return any(len(stem) >= _SHORTEST and stem in _stem(path).lower() for stem in stems)

    @cached_property
    def _vanished(self) -> set[bytes]:
        found, room = set(), MAX_BYTES
        for patch, _, edits in ((f.patch, f.kind, f.edits) for f in (self._cut)):
            gone = words(b"\n".join(edit.old_code for edit in edits))
            if not patch.blob:
                gone.add(_stem(patch.path))
            elif room > 0:
                content = self._blobs.read_text(patch.blob)
                room -= len(content)
                gone -= words(strip_comments(language_of(patch.path), content))
            found |= gone
        added = (line for file in self._files for edit in file.edits for line in edit.new_code)
        return {word for word in found - words(b"\n".join(added)) if len(word) >= _SHORTEST}
