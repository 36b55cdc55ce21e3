"""What tools and templates put around the words that a commit's author chose."""

from jitpredict.messages.words import regex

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


def peel_subject(subject: str) -> tuple[str, str]:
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
