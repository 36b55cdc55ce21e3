"""Taking out of a patch what only the saving of its file put there, so that no later step can tell.

That is the encoding, the byte order mark, line ends, the last newline and the choice of tabs or spaces. Code
that is switched off goes too. Git pairs lines by their bytes, so where it was misled it is asked again.
"""

import re
from codecs import BOM_UTF8

from jitpredict.change.edits import parse_edits
from jitpredict.git.blobs import ENCRYPTED_STARTS, Blobs, is_encrypted, is_text
from jitpredict.git.diffs import diff_texts
from jitpredict.git.patches import BINARY, ENCRYPTED, TEXT, Patch
from jitpredict.source.languages import language_of
from jitpredict.source.source import SWITCHES_OFF, OpenSource, Source
from jitpredict.source.traits import Trait

_TAB_WIDTHS = (4, 2, 8, 3)


def readable(patch: Patch, blobs: Blobs) -> Patch:
    """With hunks if the file is text after all, as UTF-16 is, and without if it is encrypted."""
    if patch.form != BINARY and not _may_be_encrypted(patch.hunks):
        return patch
    content = blobs.read_text(patch.blob or patch.old_blob)
    if is_encrypted(content):
        return patch._replace(form=ENCRYPTED, hunks=b"")
    if patch.form != BINARY or not is_text(content):
        return patch
    old = blobs.read_text(patch.old_blob) if patch.old_blob else b""
    if not is_text(old):
        patch, old = patch._replace(old_blob=""), b""
    return diff_texts(blobs.view, patch, old, content if patch.blob else b"")


def _may_be_encrypted(hunks: bytes) -> bool:
    """A change to such a file reaches its top, since each version has its own salt."""
    return bool(re.match(rb"\n@@ -[01]\b", hunks)) and any(
        hunks.find(start) >= 0 for start in ENCRYPTED_STARTS
    )


def settled(patch: Patch, blobs: Blobs, open_source: OpenSource) -> Patch:
    """The patch that git would give if both versions were saved alike. It keeps git's counts of lines."""
    if not patch.hunks:
        return patch
    traits = language_of(patch.path).traits
    hunks = _without_saving(patch.hunks, Trait.LINE_ENDS_MATTER in traits)
    switches = Trait.DIRECTIVES in traits and re.search(SWITCHES_OFF, hunks)
    retabs = not traits.isdisjoint((Trait.FREE_INDENTATION, Trait.FREE_SPACES)) and _may_retab(hunks)
    if not (switches or retabs or (hunks != patch.hunks and _replaces_a_line_by_itself(hunks))):
        return patch if hunks is patch.hunks else patch._replace(hunks=hunks)
    old, new = open_source(patch.path, patch.old_blob), open_source(patch.path, patch.blob)
    again = diff_texts(blobs.view, patch, *(_indented_alike(old, new) if retabs else (old.text, new.text)))
    return patch.with_hunks(again.hunks) if again.form == TEXT else patch._replace(hunks=hunks)


def _without_saving(hunks: bytes, line_ends_matter: bool) -> bytes:
    if hunks.find(b"\n\\") >= 0:
        hunks = re.sub(rb"\n\\.*", b"", hunks)
    if hunks.find(BOM_UTF8) >= 0:
        hunks = re.sub(rb"(?<=\n[-+ ])" + BOM_UTF8, b"", hunks)
    if hunks.find(b"\r") >= 0 and not line_ends_matter:
        hunks = hunks.replace(b"\r\n", b"\n").removesuffix(b"\r")
    return hunks


def _replaces_a_line_by_itself(hunks: bytes) -> bool:
    return any(
        not set(edit.deleted.split(b"\n-")[1:]).isdisjoint(edit.added.split(b"\n+")[1:])
        for edit in parse_edits(hunks)
    )


def _may_retab(hunks: bytes) -> bool:
    """Whether one side's lines begin with tabs, the other's with spaces, and no others with tabs."""
    deletes_tabs, adds_tabs = hunks.find(b"\n-\t") >= 0, hunks.find(b"\n+\t") >= 0
    if deletes_tabs == adds_tabs or hunks.find(b"\n \t") >= 0:
        return False
    return hunks.find(b"\n+  " if deletes_tabs else b"\n-  ") >= 0


def _indented_alike(old: Source, new: Source) -> tuple[bytes, bytes]:
    """The two texts, with spaces for tabs if one is indented wholly by tabs and the other by spaces."""
    for tabbed, spaced in ((old, new), (new, old)):
        has_only_tabs = not re.search(rb"(?m)^ {2,}+\S", tabbed.outline)
        if has_only_tabs and not re.search(rb"(?m)^\t", spaced.outline):
            lines = set(spaced.lines)
            texts = [_with_spaces(tabbed, width) for width in _TAB_WIDTHS]
            text = b"\n".join(max(texts, key=lambda each: len(lines.intersection(each))))
            return (text, new.text) if tabbed is old else (old.text, text)
    return old.text, new.text


def _with_spaces(source: Source, width: int) -> list[bytes]:
    """A line that begins inside a literal keeps its tabs."""
    return [
        line
        if outline.startswith(b"\0")
        else line.replace(b"\t", b" " * width, len(line) - len(line.lstrip(b"\t")))
        for line, outline in zip(source.lines, source.outline.split(b"\n"), strict=True)
    ]
