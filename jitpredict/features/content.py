"""Features of the change's own text. Each but the deletion counts can only grow when code is added."""

from collections import Counter
from collections.abc import Sequence
from itertools import repeat

from jitpredict.history.change import FileChange
from jitpredict.history.kinds import DOCS, PRODUCTION, TEST

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_WORDS_ONLY = bytes(byte if byte in _WORD_BYTES or byte > 127 else 32 for byte in range(256))

_KEYWORDS = {
    "branches": b"if elif elsif else unless case when switch match and or",
    "loops": b"for while foreach loop until do",
    "exits": b"return break continue goto yield",
    "errors": b"try catch except finally rescue throw raise panic err",
    "nulls": b"null NULL None nil nullptr undefined",
}
KEYWORDS = {name: words.split() for name, words in _KEYWORDS.items()}
_DECLARATIONS = (b"import", b"from", b"package", b"using", b"#include", b"@", b"use")


def words_of(code: bytes) -> list[bytes]:
    return code.translate(_WORDS_ONLY).split()


def is_logic(key: bytes) -> bool:
    """More than a bracket, an import or an annotation."""
    return len(key) > 4 and not key.startswith(_DECLARATIONS)


class FileContent:
    """The fresh production code of one file."""

    __slots__ = (
        "deleted",
        "edits",
        "insertions",
        "keys",
        "lines",
        "novel",
        "novel_count",
        "rewrites",
        "gone",
    )

    def __init__(self, file: FileChange) -> None:
        self.lines: list[bytes] = []
        self.keys: list[bytes] = []
        self.novel: set[bytes] = set()
        self.edits = self.novel_count = self.deleted = self.insertions = self.rewrites = 0
        self.gone: list[bytes] = []
        if file.kind != PRODUCTION:
            return
        for edit, offsets in file.fresh_code():
            lines = [edit.new_code[i] for i in offsets]
            self.lines += lines
            self.keys += [edit.new_keys[i] for i in offsets]
            novel = set(words_of(b" ".join(lines)))
            if edit.deleted:
                novel.difference_update(words_of(edit.deleted))
            else:
                self.insertions += len(lines)
            self.novel |= novel
            self.novel_count += len(novel)
            self.edits += 1
            self.rewrites += len(novel) > 2
        for edit in file.edits:
            self.gone += [key for i, key in enumerate(edit.old_keys) if key and i not in edit.survivors]
        self.deleted = len(self.gone)


def content_features(
    files: Sequence[FileChange], contents: Sequence[FileContent]
) -> tuple[dict[str, float], set[bytes]]:
    """The features, and the words that the change brings to the places it edits."""
    lines = [line for content in contents for line in content.lines]
    keys = [key for content in contents for key in content.keys]
    code = b"\n".join(keys)
    words = Counter(words_of(b" ".join(lines)))
    novel = set().union(*(content.novel for content in contents))
    indents = [len(line) - len(line.lstrip()) for line in map(bytes.expandtabs, lines, repeat(4))]
    added = Counter[int]()
    for file in files:
        added[file.kind] += sum(edit.new_count for edit in file.edits)
    production = [(file, content) for file, content in zip(files, contents) if file.kind == PRODUCTION]
    gone = b"\n".join(key for content in contents for key in content.gone)
    features: dict[str, float] = {
        name: sum(map(words.__getitem__, group)) for name, group in KEYWORDS.items()
    }
    features["branches"] += code.count(b"&&") + code.count(b"||")
    features |= {
        "code_la": len(lines),
        "code_ld": sum(content.deleted for content in contents),
        "logic_lines": sum(map(is_logic, set(keys))),
        "code_bytes": len(code),
        "code_files": sum(1 for content in contents if content.lines),
        "code_edits": sum(content.edits for content in contents),
        "rewrites": sum(content.rewrites for content in contents),
        "inserted": sum(content.insertions for content in contents),
        "new_file_code": sum(len(content.lines) for file, content in production if not file.patch.old_blob),
        "new_words": len(novel),
        "edit_words": sum(content.novel_count for content in contents),
        "calls": code.count(b"("),
        "assignments": code.count(b"="),
        "arithmetic": len(code) - len(code.translate(None, b"+-*/%[")),
        "strings": code.count(b'"'),
        "members": code.count(b".") + code.count(b"->"),
        "nesting": max(indents, default=0),
        "indentation": sum(indents),
        "longest_line": max(map(len, keys), default=0),
        "net_calls": code.count(b"(") - gone.count(b"("),
        "net_bytes": len(code) - len(gone),
        "net_branches": code.count(b"if") - gone.count(b"if"),
        "moved": sum(len(edit.sources) for file, _ in production for edit in file.edits),
        "comment_la": sum(edit.new_keys.count(b"") for file, _ in production for edit in file.edits),
        "test_la": added[TEST],
        "docs_la": added[DOCS],
    }
    return features, novel
