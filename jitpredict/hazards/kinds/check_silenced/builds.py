"""In the files of CI, build tools and linters: a step that cannot fail, a laxer setting or a lower floor."""

import re
from collections.abc import Iterator

from jitpredict.change.change import Change, FileChange
from jitpredict.hazards.hazard import Fact, quoted
from jitpredict.hazards.kinds.check_silenced import BUILDS, PIPELINES
from jitpredict.hazards.kinds.check_silenced.lines import Line, added, deleted, gained
from jitpredict.hazards.kinds.check_silenced.marks import OR_TRUE, discards
from jitpredict.source.tree import walk

_CHECK = rb"""(?x) (?<![\w./@-]) (?: pytest | tox | mypy | pyright | flake8 | pylint | ruff\ check
    | jest | vitest | mocha | eslint | tsc | rspec | rubocop | phpunit | phpstan | golangci-lint\ run | ctest
    | (?:go|cargo|dotnet|swift|mix)\ (?:test|vet|clippy)
    | (?:npm|pnpm|yarn|bun|make|just|rake|bake|composer|(?:\./)?(?:mvnw?|gradlew?))
      \ (?:\S++\ ){0,6}?(?:test|lint|check|verify|typecheck|spec)[\w:-]*+ ) (?=\ |"?,?\s*$)"""
_NOT_A_COMMAND = rb"""(?x) ^[\s-]*+(?:\#|(?:name|if|key|id|description):|@?echo\b)
    | \b(?:install|add)\b | [<>=~]= | ^\s*+"[^"]*+":\s*+(?:[\[{]|"[\^~\d]) | ^[\w.-]++: """
_NARROWING = rb"""(?x) (?<!\S) (?:
      --(?:ignore|ignore-glob|ignore-pattern|deselect|exclude|skip|testPathIgnorePatterns)[=\ ]\S+
    | -skip[=\ ]\S+ | -[km]\ ["']not\ [^"']*+. | -x\ test | -DskipTests | -Dmaven\.test\.(?:skip|failure)\S*
    | --exit-zero | --issues-exit-code[=\ ]0 | --passWithNoTests )"""
_CANNOT_FAIL = (
    rb"^[\s-]*+(?:(?:continue-on-error|allow_failure|continueOnError): true|if: (?:\$\{\{ *)?false\b.*)"
)
_STRICT = rb"""strict\w*+|noImplicit\w++|noUnused\w++|noUnchecked\w++|checkJs|disallow_\w++|warn_\w++
    |check_untyped_defs|TreatWarningsAsErrors|allWarningsAsErrors|failOnViolation|fail_ci_if_error"""
_LAX = rb"ignore_errors|ignoreBuildErrors|ignoreDuringBuilds|ignoreFailures|skipTests|testFailureIgnore"
_LOOSENINGS = (
    (rb'(?x)\b(%b)["\s:=>]++[tT]rue' % _STRICT, rb'(?x)\b(%b)["\s:=>]++[fF]alse' % _STRICT),
    (rb'\b(%b)["\s:=>]++[fF]alse' % _LAX, rb'\b(%b)["\s:=>]++[tT]rue' % _LAX),
    (rb"""^\s*+([^\s:]++): \[?["']error""", rb"""^\s*+([^\s:]++): \[?["'](?:off|warn)"""),
    (rb"\b(typeCheckingMode)\W++strict", rb"\b(typeCheckingMode)\W++(?:off|basic|standard)"),
)
"""A setting as it was, and as it is. The group is its name."""
_FLOOR = rb"""(?x) \b(fail[-_]under|minimum_coverage|branches|lines|functions|statements|target|minimum)
    ["'\s:=>(]++(\d++(?:\.\d++)?)"""


def find(file: FileChange, change: Change) -> Iterator[Fact]:
    yield from _loosenings(file)
    yield from _lower_floors(file)
    if re.search(BUILDS, file.path):
        yield from (fact for fact in discards(OR_TRUE, file) if _tool(file.new.lines[fact.line - 1]))
        yield from _narrowings(file)
    if re.search(PIPELINES, file.path):
        yield from _steps_that_cannot_fail(file)
    if re.search(PIPELINES + r"|package\.json$", file.path):
        yield from _dropped_checks(file, change)


def _tool(line: bytes) -> bytes:
    """The test runner or linter that a line runs, if any."""
    found = re.search(_CHECK, line)
    return found[0] if found and not re.search(_NOT_A_COMMAND, line) else b""


def _command(line: bytes) -> bytes:
    """From its tool on."""
    return line[line.index(_tool(line)) :].rstrip(b'", ')


def _narrowings(file: FileChange) -> Iterator[Fact]:
    tools = {_tool(text) for _, text in deleted(file)} - {b""}
    for number, option in gained(_NARROWING, file):
        if (tool := _tool(option.string)) in tools:
            yield Fact(file.path, number + 1, f"now runs {quoted(tool)} with {quoted(option[0])}")


def _steps_that_cannot_fail(file: FileChange) -> Iterator[Fact]:
    settings, fresh = dict(gained(_CANNOT_FAIL, file)), dict(added(file))
    if not settings:
        return
    for statement in walk(file.new.statements):
        number = statement.lines.start
        step = statement if statement.first == b"-" else statement.parent
        if number not in settings or step is None:
            continue
        others = [line for line in step.lines if line != number]
        if others and 2 * sum(line in fresh for line in others) < len(others):
            setting, name = (
                quoted(settings[number][0].lstrip(b" -")),
                quoted(file.new.lines[others[0]].strip(b" -:")),
            )
            yield Fact(file.path, number + 1, f"now sets {setting} for the existing {name}")


def _dropped_checks(file: FileChange, change: Change) -> Iterator[Fact]:
    """Only if the change adds nothing to any build that may run the check in its place."""
    dropped = [(number, text) for number, text in deleted(file) if _tool(text)]
    if not dropped:
        return
    builds = (each for each in change.files if re.search(BUILDS, each.path))
    if any(_may_run_a_check(text) for each in builds for _, text in added(each)):
        return
    remaining = {_command(text) for text in file.new.lines if _tool(text)}
    for number, text in dropped:
        if _command(text) not in remaining:
            remaining.add(_command(text))
            yield Fact(file.path, file.place_after(number) + 1, f"drops {quoted(text.strip(b' -,'))}")


def _may_run_a_check(line: bytes) -> bool:
    is_idle = re.search(rb"""(?:^\s*+|: "?)(?:#|echo\b[^&;|]*$|true\b|exit 0|$)""", line.rstrip(b":"))
    return not is_idle


def _values(pattern: bytes, lines: list[Line]) -> dict[bytes, tuple[int, re.Match[bytes]]]:
    return {match[1]: (number, match) for number, text in lines for match in re.finditer(pattern, text)}


def _loosenings(file: FileChange) -> Iterator[Fact]:
    for strict, lax in _LOOSENINGS:
        was = _values(strict, deleted(file)).keys() - _values(strict, added(file)).keys()
        for number, setting in gained(lax, file):
            if setting[1] in was:
                yield Fact(
                    file.path, number + 1, f"turns a check down to {quoted(setting.string.rstrip(b','))}"
                )


def _lower_floors(file: FileChange) -> Iterator[Fact]:
    before = _values(_FLOOR, deleted(file))
    for name, (number, floor) in _values(_FLOOR, added(file)).items():
        was = before[name][1][2] if name in before else floor[2]
        if float(floor[2]) < float(was) and b"cov" in file.new.text.lower() + file.path.encode():
            message = f"lowers the coverage floor {quoted(name)} from {was.decode()} to {floor[2].decode()}"
            yield Fact(file.path, number + 1, message)
