"""Comparing a manifest's two sides."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from jitpredict.change.edits import parse_edits
from jitpredict.git.blobs import Blobs
from jitpredict.git.patches import Patch
from jitpredict.hazards.hazard import Fact
from jitpredict.hazards.kinds.dependency.formats import FORMATS
from jitpredict.hazards.kinds.dependency.versions import DOWN, movement

MAX_BYTES = 256 << 10
"""A larger manifest is not read."""
_MAX_FACTS = 50
_NAMED = 3
_MAX_QUOTED = 200


def facts(blobs: Blobs, manifests: Sequence[tuple[Patch, str]]) -> Iterator[Fact]:
    """Packages that make the same move are one fact, and a move is told for one manifest only."""
    told = set()
    for patch, form in manifests:
        contents = [blobs.read(blob) or b"" for blob in (patch.old_blob, patch.blob)]
        if max(map(len, contents)) > MAX_BYTES:
            continue
        texts = [content.decode("utf-8-sig", "replace").replace("\r\n", "\n") for content in contents]
        try:
            old, new = (_constraints(form, text) for text in texts)
        except (ValueError, RecursionError):
            continue
        moves: dict[tuple[str, str], list[str]] = {}
        for name, constraints in new.items():
            gone = [each for each in old.get(name, ()) if each not in constraints]
            come = [each for each in constraints if each not in old.get(name, ())]
            for was, now in zip(gone, come, strict=True) if len(gone) == len(come) else ():
                if movement(was, now) and (name, was, now) not in told:
                    told.add((name, was, now))
                    moves.setdefault((was, now), []).append(name)
        for (was, now), names in [*moves.items()][:_MAX_FACTS]:
            yield Fact(patch.path, _line(patch, texts[1], names[0], now), _describe(names, was, now))


@lru_cache(16)  # What one commit leaves, the next starts from.
def _constraints(form: str, text: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, constraint in dict.fromkeys(FORMATS[form](text)):
        if len(name + constraint) <= _MAX_QUOTED and (name + constraint).isprintable():
            found.setdefault(name, []).append(constraint)
    return found


def _line(patch: Patch, text: str, name: str, constraint: str) -> int:
    """The changed line that shows the version; of several, the one with the name on it or just above."""
    lines = re.sub(r"[_.]", "-", text.lower()).split("\n")
    name = re.sub(r"[_.]", "-", name.lower()).rpartition(":")[2]
    version = "-".join(re.findall(r"\d+", constraint.partition(",")[0])[:2])
    named = re.compile(rf"(?<![\w-]){re.escape(name)}(?!\w|-(?!v\d))")
    changed = [at for edit in parse_edits(patch.hunks) for at in edit.new_lines() if at < len(lines)]

    def fit(at: int) -> tuple[bool, ...]:
        return version in lines[at], *(bool(named.search(lines[max(at - up, 0)])) for up in range(3))

    return max(changed or range(len(lines)), key=fit) + 1


def _describe(names: list[str], was: str, now: str) -> str:
    listed = ", ".join(f"`{name}`" for name in names[:_NAMED])
    listed += f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    if movement(was, now) == DOWN:
        return f"takes {listed} down from `{was}` to `{now}`, which may lack later fixes"
    return f"takes {listed} from `{was}` to `{now}`, a new major version, which may break callers"
