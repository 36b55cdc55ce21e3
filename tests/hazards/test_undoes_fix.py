import random

import pytest

from jitpredict.git.log import Commit
from jitpredict.git.repository import Repository
from jitpredict.hazards.finder import find_merge_hazards
from jitpredict.hazards.resolutions import read_sides
from jitpredict.history.opening import open_history
from jitpredict.project import Project
from tests.hazarding import hazards_of
from tests.repos import Repo, code

BROKEN = """def embed(url, user):
    parsed = parse_url(url)
    frame = make_frame(parsed)
    if user.is_active:
        frame.show(user)
    log_visit(parsed.host)
    return frame
"""
CHECK = '    if parsed.scheme not in WEB_SCHEMES:\n        raise Refused("not a web address")\n'
FIXED = BROKEN.replace("    frame = make", CHECK + "    frame = make")
OTHER_TEST = "def test_embeds():\n    assert embed('https://a', ANN)\n"
TEST = "\n\ndef test_scheme():\n    with raises(Refused):\n        embed('javascript:x', ANN)\n"
REST = code("rest", 30)


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit("Add embedding", {"app.py": BROKEN + REST, "tests/test_app.py": OTHER_TEST})
    return repo


def write(repo, message, text, **files):
    return repo.commit(message, {"app.py": text + REST, **files})


def raised(repo):
    return [hazard.commit for hazard in hazards_of(repo, "undoes-fix") if hazard.level != "note"]


def undone(repo):
    return [hazard.commit for hazard in hazards_of(repo, "undoes-fix")]


@pytest.mark.parametrize(
    ("test", "said"),
    [(TEST, "Its test test_scheme stays in"), ("", "It also deletes that fix's test test_scheme from")],
)
def test_names_the_fix_and_its_test(repo, test, said):
    fix = write(repo, "Fix other schemes", FIXED, **{"tests/test_app.py": OTHER_TEST + TEST})
    write(repo, "Tidy", BROKEN, **{"tests/test_app.py": OTHER_TEST + test})
    (hazard,) = hazards_of(repo, "undoes-fix")
    assert (hazard.level, hazard.path, hazard.line, hazard.commit) == ("high", "app.py", 3, fix)
    assert ("tests/test_app.py" in [path for path, _, _ in hazard.covers]) == (not test)
    assert hazard.message == (
        f'deletes `if parsed.scheme not in WEB_SCHEMES:`, from the fix {fix[:7]} "Fix other schemes",'
        f" so embed is again as it was before that fix. {said} tests/test_app.py"
    )


@pytest.mark.parametrize(("path", "others"), [("app.py", 5), ("lib/app.py", 5), ("embedding.py", 1)])
def test_a_deleted_line_that_comes_back_is_told_only_of_the_fix_in_its_own_file(repo, path, others):
    without = BROKEN.replace("    log_visit(parsed.host)\n", "")
    for number in range(others):
        own = f"def other_{number}():\n    step_{number}()\n"
        repo.commit("Add", {f"other_{number}.py": own + "    log_visit(parsed.host)\n"})
        repo.commit("Fix a leak", {f"other_{number}.py": own})
    fix = write(repo, "Fix the leak of hosts", without)
    if path != "app.py":
        repo.commit("Move", {"app.py": None, path: without + REST})
    repo.commit("Tidy", {path: BROKEN + REST})
    assert raised(repo) == undone(repo) == [fix]


SWAPPED = BROKEN.replace("    log_visit(parsed.host)\n", "").replace(
    "    frame =", "    log_visit(parsed.host)\n    frame ="
)
FIXES = {
    "replaces `if user.is_active and not user.is_banned:`": BROKEN.replace(
        "is_active", "is_active and not user.is_banned"
    ),
    "replaces `frame = make_frame(parsed, escape=True)`": BROKEN.replace(
        "make_frame(parsed)", "make_frame(parsed, escape=True)"
    ),
    "puts back `log_visit(parsed.host)`": BROKEN.replace("    log_visit(parsed.host)\n", ""),
    "replaces `parsed = parse_strictly(url)`": BROKEN.replace("parse_url", "parse_strictly"),
    "deletes `log_visit(parsed.host)`": SWAPPED,
    "rearranges the lines": BROKEN.replace("    log_visit", "        log_visit"),
}


@pytest.mark.parametrize("said", FIXES)
def test_each_shape_of_fix(repo, said):
    fix = write(repo, "Fix embedding", FIXES[said])
    write(repo, "Tidy", BROKEN)
    (hazard,) = hazards_of(repo, "undoes-fix")
    assert (hazard.commit, hazard.level) == (fix, "high")
    assert hazard.message.startswith(said)


@pytest.mark.parametrize("crux", [" and not user.is_banned", ", escape=True", CHECK])
def test_only_the_decisive_part(repo, crux):
    fixed = FIXED.replace("is_active", "is_active and not user.is_banned")
    fixed = fixed.replace("make_frame(parsed)", "make_frame(parsed, escape=True)")
    fix = write(repo, "Fix embedding", fixed)
    write(repo, "Tidy", fixed.replace(crux, ""))
    assert undone(repo) == [fix]


def reformatted(text):
    return text.replace(
        'Refused("not a web address")', "Refused(\n            'not a web address'\n        )"
    )


@pytest.mark.parametrize("seed", range(8))
def test_after_moves_and_reformats_inside_a_large_change(repo, seed):
    fix = write(repo, "Fix embedding", FIXED)
    path, fixed, broken = "app.py", FIXED + REST, BROKEN + REST
    for step in random.Random(seed).sample(["file", "format", "move"], 2):
        files = {path: None}
        if step == "file":
            path = "web/frames.py"
        elif step == "move":
            files, path = {path: REST}, "embedding.py"
            fixed, broken = fixed.replace(REST, ""), broken.replace(REST, "")
        else:
            fixed, broken = reformatted(fixed), reformatted(broken)
        repo.commit("Rearrange", files | {path: fixed})
    large = "def other(x):\n    if x not in KNOWN:\n        raise KeyError(x)\n" + code("new", 500)
    repo.commit("Add much", {path: code("top", 40) + broken, "new.py": large})
    assert undone(repo) == [fix]


def test_a_stale_file(repo):
    fix = write(repo, "Fix embedding", FIXED)
    write(repo, "Count", FIXED.replace("    frame = make", "    count_embedding(user)\n    frame = make"))
    repo.commit("Add a constant", {"app.py": BROKEN + REST + "LIMIT = 3\n"})
    assert undone(repo) == [fix]


@pytest.mark.parametrize(
    "after",
    [
        BROKEN.replace("    frame = make", "    check(parsed)\n    frame = make")
        + "def check(parsed):\n"
        + CHECK,
        FIXED.replace("parsed.scheme not in WEB_SCHEMES", "not is_web(parsed)"),
        BROKEN.replace("    frame = make", "    require_web_address(url)\n    frame = make"),
        BROKEN.replace("    if user", CHECK + "    if user"),
        reformatted(FIXED),
        "",
        "def embed(url, user):\n    return None\n",
    ],
)
def test_not_raised_when_moved_reworded_or_gone_with_the_feature(repo, after):
    write(repo, "Fix embedding", FIXED)
    write(repo, "Rework", after)
    assert raised(repo) == []


def test_not_when_it_was_no_fix(repo):
    write(repo, "Add a list of schemes", FIXED)
    write(repo, "Tidy", BROKEN)
    assert undone(repo) == []


def test_not_when_the_fix_is_on_another_branch(repo):
    write(repo, "Tidy", FIXES["puts back `log_visit(parsed.host)`"])
    repo.git("checkout", "-qb", "side", "HEAD~")
    write(repo, "Fix logging", FIXES["puts back `log_visit(parsed.host)`"])
    assert undone(repo) == []
    repo.git("checkout", "-q", "main")
    write(repo, "Log again", BROKEN)
    assert undone(repo) == []


def test_a_declared_revert_is_a_note(repo):
    fix = write(repo, "Fix embedding", FIXED)
    repo.git("revert", "--no-edit", fix)
    assert [(each.level, each.commit) for each in hazards_of(repo, "undoes-fix")] == [("note", fix)]


@pytest.mark.parametrize("mark", ["merge", "pattern", "list", "tracker"])
def test_a_fix_that_its_subject_does_not_show(repo, mark):
    repo.git("checkout", "-qb", "side")
    subject = "WEB-12 Web schemes only" if mark == "tracker" else "Web schemes only"
    fix = write(repo, subject, FIXED, **{"tests/test_app.py": OTHER_TEST + TEST})
    repo.git("checkout", "-q", "main")
    repo.merge("side", message=f"Merge branch '{'bugfix/schemes' if mark == 'merge' else 'side'}'")
    settings = {"pattern": 'fix-patterns = ["schemes only"]', "list": 'fix-commits = "fixes.txt"'}
    repo.commit("Settings", {".jitpredict.toml": settings.get(mark, ""), "fixes.txt": fix})
    write(repo, "Tidy", BROKEN)
    assert undone(repo) == [fix]


def in_merge(repo, commit, parents):
    project = Project(Repository(str(repo.path)))
    with open_history(project) as history:
        history.update(hashes := project.repository.resolve(parents))
        sides = read_sides(history, Commit(commit, tuple(hashes), "", "", 0, 0, ""))
        return [each.commit for each in find_merge_hazards(sides) if each.kind == "undoes-fix"]


@pytest.mark.parametrize(("ours", "theirs"), [("main", "side"), ("side", "main")])
@pytest.mark.parametrize("kept", ["main", "side"])
def test_a_resolution_that_takes_one_file_whole(repo, ours, theirs, kept):
    fix = write(repo, "Fix embedding", FIXED)
    repo.git("checkout", "-qb", "side", "HEAD~")
    write(repo, "Widen frames", BROKEN.replace("make_frame(parsed)", "make_frame(parsed, 600)"))
    repo.git("checkout", "-q", ours)
    assert repo.try_git("merge", theirs).returncode
    repo.git("checkout", kept, "--", "app.py")
    expected = [fix] if kept == "side" else []
    assert in_merge(repo, "", [ours, theirs]) == expected
    assert in_merge(repo, repo.commit("Merge"), ["HEAD^1", "HEAD^2"]) == expected


def test_a_clean_merge_only_carries_a_branchs_undoing(repo):
    write(repo, "Fix embedding", FIXED)
    repo.git("checkout", "-qb", "side")
    write(repo, "Tidy", BROKEN)
    repo.git("checkout", "-q", "main")
    repo.commit("Add more", {"more.py": code("more", 3)})
    assert in_merge(repo, repo.merge("side"), ["HEAD^1", "HEAD^2"]) == []


def test_a_badly_resolved_rebase(repo):
    fix = write(repo, "Fix embedding", FIXED)
    repo.git("checkout", "-qb", "side", "HEAD~")
    write(repo, "Widen frames", BROKEN.replace("make_frame(parsed)", "make_frame(parsed, 600)"))
    repo.git("rebase", "-X", "theirs", "main")
    assert undone(repo) == [fix]


def test_not_when_a_short_line_is_written_in_another_place(repo):
    def methods(marked):
        lines = (
            "@deprecated\n" * (n == marked) + f"@public_method\ndef {n}():\n    run_{n}()\n"
            for n in "abcdefg"
        )
        return "".join(lines)

    write(repo, "Add methods", methods("b"))
    write(repo, "Fix a wrong mark", methods(""))
    write(repo, "Retire f", methods("f"))
    assert undone(repo) == []


@pytest.mark.parametrize(
    "after", ["(major, minor) >= (10, 7) and ready", "ready and major >= 10 and minor >= 7"]
)
def test_not_when_a_condition_is_written_another_way(repo, after):
    write(repo, "Add versions", "if major > 9 and ready:\n    start()\n")
    write(repo, "Fix the check", "if major >= 10 and minor >= 7 and ready:\n    start()\n")
    write(repo, "Tidy", f"if {after}:\n    start()\n")
    assert undone(repo) == []


@pytest.mark.parametrize("line", ["frame = make_frame(url)", "make_frame(url)"])
def test_when_the_next_line_is_edited_too(repo, line):
    broken, fixed = (text.replace("frame = make_frame(parsed)", line) for text in (BROKEN, FIXED))
    write(repo, "Prepare", broken)
    fix = write(repo, "Fix embedding", fixed)
    write(repo, "Tidy", broken.replace("make_frame", "make_frame_now"))
    assert undone(repo) == [fix]


def test_quotes_the_condition_that_is_the_fixs_own(repo):
    broken = "func allowed(source string) bool {\n\thost := domain(source)\n\treturn known[host]\n}\n"
    checks = (
        "\tparsed, err := url.Parse(source)\n\tif err != nil {\n\t\treturn false\n\t}\n"
        '\tswitch parsed.Scheme {\n\tcase "javascript":\n\t\treturn false\n\t}\n'
    )
    repo.commit("Add frames", {"a.go": broken})
    repo.commit("fix(frames): reject other schemes", {"a.go": broken.replace("\thost", checks + "\thost")})
    repo.commit("Tidy", {"a.go": broken})
    (hazard,) = hazards_of(repo, "undoes-fix")
    assert hazard.message.startswith('deletes `case "javascript":`')


def test_a_test_that_only_loses_lines_is_not_removed(repo):
    write(repo, "Fix schemes", FIXED, **{"tests/test_app.py": OTHER_TEST + TEST})
    write(repo, "Tidy", BROKEN, **{"tests/test_app.py": OTHER_TEST + "\n\ndef test_scheme():\n    other()\n"})
    assert "Its test test_scheme stays" in hazards_of(repo, "undoes-fix")[0].message


def test_a_line_that_is_only_reworded_is_not_quoted_as_dropped(repo):
    broken = BROKEN.replace("user.is_active", "is_known(user.name, hosts, url) and user.is_active")
    write(repo, "Know users", broken)
    write(repo, "Fix users", broken.replace("hosts, url) and user.is_active", "peers, url)"))
    write(repo, "Tidy", broken)
    assert hazards_of(repo, "undoes-fix")[0].message.startswith("replaces `if is_known(user.name, peers")


@pytest.mark.parametrize(
    ("fixed", "now"),
    [
        ("show(user, page)", "show(user)"),
        ("show(new HashMap<Key, Page>())", "show(new HashMap<>())"),
        ("show(\n    Options(\n    strict=True,\n    ),\n)", "show(\n    strict=True,\n)"),
    ],
)
def test_a_plain_word_type_arguments_or_a_wrapper_fail_no_gate(repo, fixed, now):
    text = BROKEN.replace("parse_url(url)", "parse_strictly(url, WEB_SCHEMES)")
    write(repo, "Fix embedding", text.replace("show(user)", fixed))
    write(repo, "Tidy", text.replace("show(user)", now))
    assert not raised(repo)


@pytest.mark.parametrize(("others", "count"), [(0, 1), (2, 0)])
def test_a_name_that_changes_everywhere_undoes_nothing(repo, others, count):
    def files(name):
        return {f"use{at}.py": f"print(row.{name}, {at})\n" for at in range(others)}

    write(repo, "Use rows", BROKEN + "\n", **files("is_live"))
    write(repo, "Fix the field", BROKEN.replace("is_active", "is_live"))
    write(repo, "Rename", BROKEN, **files("is_active"))
    assert len(raised(repo)) == count


@pytest.mark.parametrize(
    ("message", "level"),
    [
        ("Add an undo button", "high"),
        ("Roll back the transaction on error", "high"),
        ("Remove unused imports from embedding", "high"),
        ("Fix a typo", "high"),
        ("Undo the last change", "note"),
        ("revert: embedding", "note"),
        ("Drop the check of schemes", "note"),
        ("Fix embedding in another way", "note"),
    ],
)
def test_only_a_message_that_says_so_waives_it(repo, message, level):
    write(repo, "Fix embedding", FIXED)
    write(repo, message, BROKEN)
    assert [each.level for each in hazards_of(repo, "undoes-fix")] == [level]


def test_a_rewritten_fix_is_a_note_until_its_test_goes_too(repo):
    rewritten = BROKEN.replace("    frame = make", "    require_web_address(url)\n    frame = make")
    write(repo, "Fix embedding", FIXED, **{"tests/test_app.py": OTHER_TEST + TEST})
    write(repo, "Rework", rewritten)
    (note,) = hazards_of(repo, "undoes-fix")
    assert note.level == "note" and note.message.endswith("Its test test_scheme stays in tests/test_app.py")
    repo.git("reset", "-q", "--hard", "HEAD^")
    write(repo, "Rework", rewritten, **{"tests/test_app.py": OTHER_TEST + "\n\n@skip" + TEST[1:]})
    assert len(raised(repo)) == 1


def test_imports_and_markup_of_a_fix_are_not_worth_a_note(repo):
    page = 'import { a%s } from "b";\nexport const P = () => (\n  <p className="%s">\n    {x}\n  </p>\n);\n'
    for message, parts in (
        ("Add", ("", "one")),
        ("Fix the page", (", c", "two")),
        ("Tidy", (", d", "three")),
    ):
        repo.commit(message, {"page.jsx": page % parts})
    assert undone(repo) == []


def test_a_commit_that_is_only_guessed_to_be_a_fix_fails_no_gate(repo):
    fix = write(repo, "Reject other schemes", FIXED)
    write(repo, "Tidy", BROKEN)
    assert (undone(repo), raised(repo)) == ([fix], [])


def test_a_change_that_works_on_with_the_fixs_names_fails_no_gate(repo):
    fix = write(repo, "Fix embedding", FIXED)
    spread = "def route(a):\n    kind = a.scheme\n" + "    step()\n" * 9 + "    return WEB_SCHEMES\n"
    write(
        repo,
        "Route by kind",
        BROKEN,
        **{"routes.py": spread + code("more", 9) + "error = Refused(web, address)\n"},
    )
    assert (undone(repo), raised(repo)) == ([fix], [])


EDITED_TEST = OTHER_TEST.replace("https://a", "https://b")


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        ({"tests/test_app.py": EDITED_TEST + TEST}, "Its test test_scheme stays"),
        ({"tests/test_app.py": OTHER_TEST.replace("embeds", "shows") + TEST}, "Its test test_scheme stays"),
        (
            {"tests/test_app.py": EDITED_TEST + "    assert ANN\n" * 9, "tests/test_web.py": TEST},
            "Its test test_scheme stays in tests/test_web.py",
        ),
        ({"tests/test_app.py": EDITED_TEST}, "The test test_embeds, which that fix edited, stays"),
    ],
)
def test_a_test_that_the_fix_added_comes_before_one_that_it_edited(repo, tests, said):
    write(repo, "Fix other schemes", FIXED, **tests)
    write(repo, "Tidy", BROKEN)
    assert said in hazards_of(repo, "undoes-fix")[0].message


def test_a_fix_that_is_reworded_is_not_undone(repo):
    write(repo, "Fix other schemes", FIXED)
    write(repo, "Tidy", FIXED.replace(CHECK, "    require(parsed.scheme, WEB_SCHEMES, Refused)\n"))
    assert undone(repo) == []


def test_a_deleted_getter_is_not_taken_for_another_of_its_name(repo):
    def getters(*bodies):
        parts = (
            f"  p{len(body)}: {{\n    get () {{\n      return {body}\n    }}\n  }},\n" for body in bodies
        )
        return {"request.js": f"define(Request, {{\n{''.join(parts)}}})\n"}

    repo.commit("Add getters", getters("this.raw.url", "this.config.path", "this.ip"))
    repo.commit("Fix a missing config", getters("this.raw.url", "this.config?.path", "this.ip"))
    repo.commit("Tidy", getters("this.raw.url", "this.ip"))
    assert raised(repo) == []
