"""Why a guard that is gone may not be lost: it moved, was reworded, or has nothing left to guard."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.hazards.kinds.guard_removed import dialects as d
from jitpredict.hazards.kinds.guard_removed.guards import (
    BRANCH,
    CHECK,
    FILTER,
    LOCK,
    WHERE,
    Guard,
    Term,
    is_name,
    is_string,
)
from jitpredict.hazards.kinds.guard_removed.revision import Revision
from jitpredict.hazards.retouch import CHECKING
from jitpredict.source.kinds import PRODUCTION

_NAME = re.compile(rb"[A-Za-z_$][\w$]*")
_TESTING = re.compile(
    rb"(?i)\b(?:if|unless|elif|while|return|and|or|case|match|switch)\b|&&|\|\||\?|assert|[=!]="
)
_BRANCHING = (
    d.CONDITIONS | d.CONNECTIVES | {b"?", b"?.", b"??", b"while", b"switch", b"match", b"case", b"when"}
)
_BRANCHING |= {b"try", b"except", b"catch"}
_HEADER = re.compile(rb"(?m)^[^(\n]{0,200}?\b(\w++)\(.*[{:)]\r?$")
_FOLLOWING = 6
"""The lines of code after a guard that stand for what it guarded."""
_TELLING_BYTES = 16
"""A message or a name this long is not met by chance."""
_WITHOUT_SUBJECT = (FILTER, LOCK, WHERE)
"""These test no variable, and may be only a part of a line."""


def _names(words: Iterable[bytes]) -> set[bytes]:
    return set(filter(is_name, words))


def _calls(words: Iterable[bytes]) -> set[bytes]:
    return _names(name for name, following in pairwise(words) if following == b"(")


def _assigned_call(words: list[bytes]) -> tuple[set[bytes], bytes]:
    """For `a, b = call(...)`, the names that are filled and the call."""
    first = next((at for at, word in enumerate(words[:-1]) if is_name(word) and words[at + 1] == b"("), 0)
    sign = next((at for at, word in enumerate(words[:first]) if word in (b"=", b":=")), 0)
    return _names(words[:sign]), words[first] if sign else b""


class Elsewhere:
    """The production code that the whole change adds and deletes."""

    def __init__(self, files: Sequence[FileChange]) -> None:
        self._files = [file for file in files if file.kind == PRODUCTION]

    @cached_property
    def _added(self) -> dict[bytes, list[tuple[FileChange, bytes]]]:
        lines: dict[bytes, list[tuple[FileChange, bytes]]] = {}
        for file in self._files:
            for line in (line for edit in file.edits for line in edit.new_code):
                for name in set(_NAME.findall(line)):
                    lines.setdefault(name, []).append((file, line))
        return lines

    def added_with(self, names: set[bytes]) -> list[tuple[FileChange, bytes]]:
        """The added lines that have all these names."""
        rarest = min((self._added.get(name, []) for name in names), key=len, default=[])
        return [each for each in rarest[:200] if names.issubset(_NAME.findall(each[1]))]

    @cached_property
    def _deleted(self) -> dict[bytes, list[Edit]]:
        edits: dict[bytes, list[Edit]] = {}
        for edit in (edit for file in self._files for edit in file.edits):
            lines = (line for line in edit.old_code.split(b"\n") if not _TESTING.search(line))
            for name in {name for line in lines for name in _NAME.findall(line)}:
                edits.setdefault(name, []).append(edit)
        return edits

    def retires(self, name: bytes, own: Collection[Edit | None]) -> bool:
        """Whether another edit deletes it where it is not tested, as in its definition, and none adds it."""
        return name not in self._added and any(edit not in own for edit in self._deleted.get(name, ()))


class Site:
    """A guard of the old file, in its function. `spent` has the tokens of every guard that is deleted."""

    def __init__(self, revision: Revision, guard: Guard, spent: set[int], elsewhere: Elsewhere) -> None:
        self.revision, self.guard, self._spent, self._elsewhere = revision, guard, spent, elsewhere
        self._old, self._new = revision.old, revision.new
        self.lines = self._old.lines_of(guard.head)
        self.function, self._scope = revision.around(self.lines.start)

    @cached_property
    def _checking_call(self) -> range:
        """The deleted line above, if the guard tests its result and it is as `ok = verify(...)`."""
        start = self.guard.whole.start
        line = self._old.lines[start - 1] if start else -1
        above = self._old.on(range(line, line + 1))
        words = self._old.words(above)
        is_check = any(map(d.CHECKING.search, _calls(words)))
        assigned = next((words[:at] for at, word in enumerate(words) if word in (b"=", b":=")), [])
        feeds = _names(assigned) & _names(self._old.words(self.guard.head))
        return above if is_check and feeds and self.revision.is_gone(line) else range(0)

    @cached_property
    def is_about_access(self) -> bool:
        words = self._old.words(self.guard.head) + self._old.words(self._checking_call)
        named = set(filter(d.ACCESS.search, _names(words)))
        # A name that other deleted code used is more likely data that went than a right.
        return self.guard.kind == FILTER or bool(named & _calls(words)) or not all(map(self._went, named))

    def _went(self, name: bytes) -> bool:
        return any(self.revision.is_gone(self._old.lines[at]) for at in self._uses(name))

    def _uses(self, name: bytes) -> list[int]:
        """In the old function, outside the guards that are deleted."""
        own = (self.guard.whole, self._checking_call, self._spent)
        named = (at for at in self._old.on(self._scope) if self._old.texts[at] == name)
        return [at for at in named if not any(at in each for each in own)]

    def quote(self) -> str:
        return self._old.quote(self._checking_call) if self._checking_call else self.guard.quote

    def successors(self) -> list[Guard]:
        """The guards that now begin in its place."""
        return list(self._new.guards(self._new.on(self.revision.span(self.lines))))

    def only_lost_its_exit(self) -> bool:
        whole = self._old.lines_of(self.guard.whole)
        return sum(map(self.revision.is_gone, whole)) == 1 and not self._fresh

    @cached_property
    def following(self) -> list[int]:
        """The first lines of what it guarded."""
        guard = self.guard
        inside, after = (
            range(guard.head.stop, guard.whole.stop),
            range(guard.whole.stop, self._old.on(self._scope).stop),
        )
        return self._code_lines(inside if guard.kind == BRANCH else after)[:_FOLLOWING]

    @cached_property
    def _retouched(self) -> dict[int, int]:
        """Those of them that differ in one word now, each with its new line."""
        return {line: now for line in self.following if (now := self.revision.retouch_of(line)) is not None}

    def guarded_stays(self) -> bool:
        guard, old = self.guard, self._old
        sharing = _names(old.words(old.on(self.lines))) - {b"do", *old.words(guard.head)}
        if guard.kind in _WITHOUT_SUBJECT and sharing:
            return sharing <= set(self._new.words(self._new.on(self.revision.span(self.lines))))
        if guard.kind == FILTER and not self.function and self._class_changed():
            return False
        above = guard.whole.start - 1
        edit = self.revision.edit_of(old.lines[above])
        begins_block = old.texts[above] in (b"{", b":") and edit and not edit.new_count
        ends_block = old.texts[guard.whole.stop] in (b"}", b"end")
        block_went = (begins_block or ends_block) and self.revision.is_gone(old.lines[above])
        if block_went and above not in self._spent and not self.is_about_access:
            return False
        following = self.following
        if not following and guard.kind != BRANCH:
            following = self._code_lines(range(old.on(self._scope).start, guard.whole.start))[-1:]
        kept = [not self.revision.is_gone(line) or line in self._retouched for line in following]
        is_all_edited = all(map(self.revision.edit_of, following)) and not self._retouched
        in_place = guard.kind in (BRANCH, LOCK) or not is_all_edited
        return bool(kept) and in_place and (kept[0] or self.is_about_access) and sum(kept) * 2 >= len(kept)

    def _class_changed(self) -> bool:
        """A filter of a whole class may go with a method, or come from a new base class."""
        old = self._old
        headers = [at for at in range(self.guard.head.start) if old.texts[at] == b"class"]
        is_redeclared = any(
            self.revision.is_gone(old.lines[at]) for at in headers[-1:] if old.lines[at] not in self.lines
        )
        return is_redeclared or self.revision.loses_function(old.words(self.guard.head))

    def _code_lines(self, span: range) -> list[int]:
        old = self._old
        words = (at for at in span if at not in self._spent and old.texts[at] != b"end")
        releases = {old.lines[at] for at in span if b"unlock" in old.texts[at].lower()}
        return sorted({old.lines[at] for at in words if _NAME.match(old.texts[at])} - releases)

    @cached_property
    def _now(self) -> range:
        return self._new.on(self.revision.span(self._scope))

    @cached_property
    def _fresh(self) -> dict[int, list[bytes]]:
        """The words of each line that the function gains, other than those that only changed their layout."""
        old, new, lines = self._old, self._new, {}
        before = {
            tuple(old.words(old.on(range(line, line + 1))))
            for line in self._scope
            if line not in self.lines and self.revision.edit_of(line)
        }
        for line in self.revision.added.intersection(self.revision.span(self._scope)):
            words = new.words(new.on(range(line, line + 1)))
            if words and tuple(words) not in before and line not in self._retouched.values():
                lines[line] = words
        return lines

    def excuses_guard(self) -> bool:
        if self._is_replaced() or self._message_moved() or self._goes_with_its_call() or self._has_namesake():
            return True
        terms = [tuple(self._old.words(self._checking_call))] if self._checking_call else [*self.guard.terms]
        return any(self._has_left(term, self.is_about_access) or self._has_moved(term) for term in terms)

    def excuses_term(self, term: Term, heir: Guard) -> bool:
        """`heir` is what is left of the guard."""
        own = self._new.lines_of(heir.head)
        peculiar = _names(term).difference(*heir.terms)
        if any(not peculiar.isdisjoint(words) for line, words in self._fresh.items() if line not in own):
            return True
        others = self._new.guards(at for at in self._now if self._new.lines[at] in self._fresh)
        if any(term in other.terms for other in others):
            return True
        is_about_access = any(map(d.ACCESS.search, _names(term)))
        return self._has_moved(term, own) or self._has_left(term, is_about_access)

    def _is_replaced(self) -> bool:
        """Whether the function gains something that may do its work."""
        guard, whole = self.guard, self._old.lines_of(self.guard.whole)
        place = self.revision.span(range(max(0, whole.start - 1), whole.stop + 1))
        known = self._old.words(self._old.on(self.lines)) if guard.kind in _WITHOUT_SUBJECT else []
        tested = _names(self._old.words(guard.head))
        for line, words in self._fresh.items():
            names = _names(words).difference(known)
            calls, shared = _calls(words) & names, len(names & tested)
            acts = bool(calls or _BRANCHING.intersection(words).difference(known))
            if guard.kind == LOCK and any(map(d.CONCURRENT.search, names)):
                return True
            if self.is_about_access:
                is_alike = any(d.ACCESS.search(call) or d.CHECKING.search(call) for call in calls)
                stands_in = any(map(d.FILTER.search, names)) or (
                    acts and (shared > 1 or len(self._fresh) < 3)
                )
                if is_alike or (line in place and (stands_in or any(map(d.ASSERTION.search, names)))):
                    return True
            elif (line in place) + acts + bool(shared) > 1:
                return True
        return False

    def _goes_with_its_call(self) -> bool:
        """Whether it tests the result of a call that leaves too, and which was no check itself."""
        old, head = self._old, self.guard.head
        if self.guard.kind != CHECK or self.is_about_access:
            return False
        words, tested = old.words(head), _names(old.words(head))
        if not (call := _assigned_call(words)[1]):
            above = old.lines[self.guard.whole.start - 1]
            words = old.words(old.on(range(above, above + 1)))
            results, call = _assigned_call(words)
            if not (results & tested and self.revision.edit_of(above)):
                return False
        is_check = any(re.search(CHECKING, name.lower()) for name in _calls(words))
        return bool(call) and not is_check and call not in _calls(self._new.words(self._now))

    def _has_namesake(self) -> bool:
        """Whether the file gains a call of a checking helper that is named after what was tested."""
        tested = {word.lower() for word in self._old.words(self.guard.head) if len(word) > 3}
        calls = (name.lower() for name in self.revision.new_calls)
        return any(re.search(CHECKING, call) and any(word in call for word in tested) for call in calls)

    def _message_moved(self) -> bool:
        strings = (w for w in self._old.words(self.guard.whole) if is_string(w) and len(w) > _TELLING_BYTES)
        return any(
            text[1:-1] in line
            for text in strings
            for _, line in self._elsewhere.added_with(set(_NAME.findall(text[1:-1])))
        )

    def _has_moved(self, term: Term, own: range = range(0)) -> bool:
        """Whether an added line, other than `own`, tests the same. Variables may be renamed on the way."""
        names = _names(term)
        if any(names and names <= set(words) for line, words in self._fresh.items() if line not in own):
            return True
        left = b"\n".join(self.revision.new_lines[own.start : own.stop])
        head = self._old.words(self.guard.head) + self._old.words(self._checking_call)
        members = {name for before, name in pairwise(head) if before in d.MEMBER}
        fixed = {name for name in names if name in members or name.isupper()} | (_calls(head) & names)
        for call in (name for name in _calls(head) & names if len(name) >= _TELLING_BYTES):
            added = self._elsewhere.added_with({call})
            if any(file is self.revision.file and line.strip() not in left for file, line in added):
                return True
        texts = {name for word in term if is_string(word) for name in _NAME.findall(word)}
        is_plain = self.guard.kind in _WITHOUT_SUBJECT or self.is_about_access
        for file, line in self._elsewhere.added_with(((fixed or names) | texts) - d.RESULTS):
            is_same = is_plain or _TESTING.search(line) or d.CHECKING.search(min(fixed, default=b""))
            is_telling = (
                self.is_about_access or len(fixed) > 1 or (fixed and names <= set(_NAME.findall(line)))
            )
            if is_same and line.strip() not in left and (is_telling or self._is_related(file)):
                return True
        return False

    def _is_related(self, file: FileChange) -> bool:
        """Whether the change to that file is near enough to be in a caller or a helper."""
        if file is self.revision.file or (self.function and self.function.encode() in file.patch.hunks):
            return True
        return not _calls(self._new.words(self._now)).isdisjoint(_HEADER.findall(file.patch.hunks))

    def _has_left(self, term: Term, is_about_access: bool) -> bool:
        """Whether what it tested went with it. For access, the guarded code must have used it."""
        old, guard = self._old, self.guard
        if guard.kind in _WITHOUT_SUBJECT:
            return False
        now = set(self._new.words(self._now))
        edits = set(map(self.revision.edit_of, old.lines_of(guard.whole)))
        for name in _names(term):
            uses = self._uses(name)
            if is_about_access:
                if name not in now and uses and uses[-1] > guard.head.start:
                    return True
                continue
            if name not in now and (uses or self._elsewhere.retires(name, edits)):
                return True
            sets = [at for at in uses if at < guard.head.start and self._is_assigned(at)]
            if sets and self.revision.is_gone(old.lines[sets[-1]]):
                return True
        return False

    def _is_assigned(self, at: int) -> bool:
        texts = self._old.texts
        return texts[at + 1] in (b"=", b":=") or (texts[at + 1] == b"," and texts[at + 3] in (b"=", b":="))
