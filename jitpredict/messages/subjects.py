"""What a message says about the kind of change: by an explicit marker if it has one, else by its wording."""

from functools import lru_cache
from itertools import pairwise

from jitpredict.messages.fix_classifier import body_terms, score, subject_terms
from jitpredict.messages.words import MAX_MESSAGE, MAX_SUBJECT, regex, rule, words_of

FIX, NEW_WORK, CHORE, UNCLEAR = range(4)

_FIX_SCORE = 10
"""A little over even odds."""

_PREFIX = r" *(?:\[?[A-Z][A-Z0-9]++-\d++[\].:, -]*|\[([^\]]*+)\]:?|([^ :(]++(?:\([^)]*+\))?!?) ?:(?!:))"
_FIXES_REPORT = (
    r"fix(?<!\wfix)(?:e[sd])?:? (?:issue |bug |github issue )?(?:[\w./-]{0,99}+#\d|https?:|[a-z]{2,20}+-\d)"
)
_REPORT_TRAILERS = ("\nreported-by:", "\nreported-and-tested-by:", "\nbug: http", "\nthis reverts commit ")
_FIX_BEYOND_ASCII = (
    "[🐛🚑]|修复|修復|修正|バグ|不具合|버그|[Ии]справ|[Вв]иправ|[Cc]orreção|[Cc]orrección|[Cc]orrigé"
)
_EXCEPTION = rb"exception(?<=\wexception) (?:in|when|while|if|with|during|from|after|thrown)\b"
_RELEASE = r"(?i)(?:^|\bversion |\brelease )v?\d+\.\d+(?:\.\d|\W*$)"
_SQUASHED = r"(?m)^\* (.+)"
_FIXES_COMMIT = r"(?m)^Fixes: +(?:commit )?[0-9a-f]{7}"

# What tools and templates put around the words that the author chose.
_SERVICE = r"Merged PR \d+: |Pull request #\d+: |(?i:backport|cherry[- ]pick)(?:ed)?(?: of)?(?: #?\d+)?: "
_BRANCH = r"(?i:release|rel|stable|maint|backport|branch|lts)[\w./ -]{0,20}?\d[\w.-]*+|v?\d++(?:\.[\dx]++)++"
_WRAPPER = rf"\s*+(?:{_SERVICE}|\[(?:{_BRANCH})\]:?|\((?:{_BRANCH})\):?|(?=\S+: )(?:{_BRANCH}): )\s*+"
_GITMOJI = r":([a-z_0-9+-]{2,30}):\s*+|([\u2190-\u2bff\U0001f000-\U0001faff])[\ufe0f\u200d\s]*+"
_TEMPLATE = r"(?m)^[ \t]*+[-*+] \[ ?\].*|<!--(?s:.*?)(?:-->|\Z)"

_GITMOJI_TYPES = {
    "fix": "🐛 bug 🚑 ambulance 🩹 adhesive_bandage 🐞 lady_beetle beetle 🔒 lock",
    "feat": "✨ sparkles 🎉 tada 💥 boom",
    "refactor": "♻ recycle 🎨 art ⚡ zap 🔥 fire 🚚 truck ⚰ coffin 🏷 label",
    "chore": """📝 memo ✏ pencil pencil2 💡 bulb ✅ white_check_mark 🧪 test_tube 🚨 rotating_light
        💚 green_heart 👷 construction_worker ⬆ arrow_up ⬇ arrow_down 📌 pushpin 🔖 bookmark 🔧 wrench
        🔨 hammer 🌐 globe_with_meridians""",
}
_TYPES = {emoji: kind for kind, emojis in _GITMOJI_TYPES.items() for emoji in emojis.split()}


@lru_cache(maxsize=1)
def says_fix(message: str) -> bool:
    subject, _, body = message[:MAX_MESSAGE].lstrip().partition("\n")
    verdict, points = _judge(subject)
    if verdict in (FIX, CHORE) or not body:
        return verdict == FIX
    body = _without_stray_fixes(peel_body(body))
    # A trailer that names the commit at fault outweighs an "Add ..." subject, but not a typo or a `docs:`.
    if "Fixes:" in body and regex(_FIXES_COMMIT).search(body):
        return True
    return verdict == UNCLEAR and (_cites_report(body) or points + score(body_terms(body)) > _FIX_SCORE)


def _without_stray_fixes(body: str) -> str:
    """A squash lists its commits' subjects. Fixes among other work mend that work, not the product."""
    subjects = regex(_SQUASHED).findall(body)
    fixes = [subject for subject in subjects if read_subject(subject) == FIX]
    return body if 2 * len(fixes) > len(subjects) else regex(_SQUASHED).sub("", body)


def read_subject(subject: str) -> int:
    return _judge(subject)[0]


def is_marked_fix(subject: str) -> bool:
    """Whether a word such as "fix" or "crash" says so, and no guess from its wording is needed."""
    return _judge(subject) == (FIX, 0)


def is_typed_fix(subject: str) -> bool:
    """Whether a prefix such as `fix:` or `BUG/MINOR:`, or a gitmoji, says so."""
    return any(map(rule("fix type").starts, split_subject(subject)[0]))


def may_be_chore(message: str) -> bool:
    """Whether only the diff can tell "fix comment about locks" from "fix comment parsing"."""
    return rule("maybe chore object").found(words_of(message.lstrip()[:MAX_SUBJECT].partition("\n")[0]))


def is_revert(message: str) -> bool:
    return message.startswith(('Revert "', 'Reapply "'))


def is_tidying(subject: str) -> bool:
    words = split_subject(subject)[1]
    return rule("reworking").starts(words) or rule("tidying").found(words)


def names_harm(words: list[bytes]) -> bool:
    """A crash, a leak or "ClassCastException in Foo": each too rare for the classifier to learn."""
    return rule("harm").found(words) or bool(regex(_EXCEPTION).search(b" ".join(words)))


def split_subject(subject: str) -> tuple[list[list[bytes]], list[bytes]]:
    """`[tag] KEY-1 type(scope): area: text` gives the words of each tag, type and area, and of the text."""
    return _split(*_peel_subject(subject[:MAX_SUBJECT]))


def _split(gitmoji_type: str, subject: str) -> tuple[list[list[bytes]], list[bytes]]:
    prefixes = []
    at = 0
    if ":" in subject or "-" in subject or "[" in subject:
        while found := regex(_PREFIX).match(subject, at):
            at = found.end()
            words = words_of(found[1] or found[2] or "")
            if words and b"skip" not in words:  # [ci skip]
                prefixes.append(words)
    if gitmoji_type and not any(map(rule("fix type").starts, prefixes)):
        prefixes.insert(0, [gitmoji_type.encode()])
    return prefixes, words_of(subject[at:])


@lru_cache(maxsize=1)  # Each message is asked about more than once.
def _judge(subject: str) -> tuple[int, int]:
    """The verdict, and the classifier's score if no marker settles the matter."""
    gitmoji_type, subject = _peel_subject(subject[:MAX_SUBJECT])
    prefixes, words = _split(gitmoji_type, subject)
    if (marked := _marked(subject, prefixes, words)) != UNCLEAR:
        return marked, 0
    points = score(subject_terms(prefixes, words))
    return FIX if points > _FIX_SCORE else UNCLEAR, points


def _marked(subject: str, prefixes: list[list[bytes]], words: list[bytes]) -> int:
    if subject.startswith(("fixup!", "squash!", "amend!", "Merge branch ", "Merge remote-tracking ")):
        return CHORE
    if is_revert(subject):
        if subject.startswith("Reapply") or subject[8:].startswith('Revert "'):
            return NEW_WORK
        return CHORE if is_chore(*split_subject(subject[8:])) else FIX
    if prefixes and prefixes[0][0] == b"bug" and rule("severity").ends(prefixes[0]):
        return FIX
    typed = any(map(rule("fix type").starts, prefixes))
    if is_chore(prefixes, words, typed):
        return CHORE
    if typed:
        return FIX
    # HAProxy's `MINOR: area:` marks what is not a bug, but Apache's `MINOR:` only means "no ticket".
    if prefixes and prefixes != [[b"minor"]] and rule("other type").starts(prefixes[0]):
        return CHORE
    if rule("new work").starts(words):
        # "Fixes #12" only closes an issue, which may have asked for the new work.
        kept = [word for word, after in pairwise([*words, b""]) if word != b"fixes" or not after.isdigit()]
        return FIX if rule("fix within new work").found(kept) else NEW_WORK
    if _uses_word_fix(subject, prefixes, words) or names_harm(words):
        return FIX
    # A release's body lists the fixes that it ships.
    return NEW_WORK if "." in subject and regex(_RELEASE).search(subject) else UNCLEAR


def _uses_word_fix(subject: str, prefixes: list[list[bytes]], words: list[bytes]) -> bool:
    if (b"fixed" in words or b"bug" in words) and rule("false friend").found(words):
        words = [word for word in words if word not in (b"fixed", b"bug")]
    return any(map(rule("fix").found, (words, *prefixes))) or (
        not subject.isascii() and bool(regex(_FIX_BEYOND_ASCII).search(subject))
    )


def _cites_report(body: str) -> bool:
    text = "\n" + body.lower()
    return any(map(text.__contains__, _REPORT_TRAILERS)) or (
        "fix" in text and bool(regex(_FIXES_REPORT).search(text))
    )


def _peel_subject(subject: str) -> tuple[str, str]:
    """The conventional type that a gitmoji stands for, if any, and the subject without its wrappers."""
    kind = ""
    while True:
        if (subject.startswith(":") or not subject[:1].isascii()) and (
            emoji := regex(_GITMOJI).match(subject)
        ):
            kind, subject = kind or _TYPES.get(emoji[1] or emoji[2], ""), subject[emoji.end() :]
        elif (": " in subject or subject.startswith(("[", "("))) and (
            wrapper := regex(_WRAPPER).match(subject)
        ):
            subject = subject[wrapper.end() :]
        else:
            return kind, subject


def peel_body(body: str) -> str:
    """The body without a template's comments and unticked boxes."""
    return regex(_TEMPLATE).sub("", body) if "[ ]" in body or "[]" in body or "<!--" in body else body


def is_chore(prefixes: list[list[bytes]], words: list[bytes], typed: bool = False) -> bool:
    """Whether it is about typos, docs, lint, builds or tests. `typed`: it says `fix:`."""
    for prefix in prefixes:
        area = [word.rstrip(b"0123456789") for word in prefix]
        if rule("other area").found(area) or (not typed and rule("other area, untyped").found(area)):
            return True
    if rule("test only").found(words) and rule("test only").found(rule("next change").before(words)):
        return True
    if rule("maybe chore object").found(words) and _is_vague(words):
        return True
    if not (rule("chore").found(words) or rule("chore object").found(words)):
        return False
    if rule("harm").found(words) and not rule("test noun").ends(rule("clause").before(words)):
        return False
    change = rule("next change").before(words)
    if rule("chore").found(change) or (b"in" in change and rule("test noun").ends(change)):
        return True
    head = rule("clause").before(change)
    if typed and not rule("test noun").found(head):
        return rule("chore object").ends(head)
    return rule("chore object").found(head) and not rule("behaviour").found(head)


def _is_vague(words: list[bytes]) -> bool:
    """As "fix formatting in the parser" is, and "fix the formatting of dates" is not."""
    head = rule("clause").before(words[: words.index(b"in")] if b"in" in words else words)
    named = {word for word in head if not word.isdigit()} - rule("vague").words
    return bool(named) and named <= rule("maybe chore object").words and not rule("harm").found(words)
