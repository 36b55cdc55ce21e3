import subprocess

import pytest

from jitpredict.source import kinds as module
from jitpredict.source.kinds import CONFIG, DOCS, GENERATED, PRODUCTION, VENDORED, FileKinds

PATHS = {
    "production": """src/main/java/org/example/App.java src/main/java/com/foo/build/Step.java contest.py
        latest.js lib/docker.c core/src/main/java/a/testing/Fake.java src/org/example/vendor/Item.java
        bin/serve db/up.sql ui/App.vue app/views/show.html.erb src/flask/testing.py lib/version.h.in
        Latest.java src/spec/parse.ts src/app.config.ts é.py lib/history.rb open_api_spec.py src/build/plan.rs
        run.sh lib/OpenApiSpec.java app/controllers/vendors/a.rb src/Vendor/Order.php src/app/docs/page.tsx
        src/components/Sample/a.tsx shop-website/src/a.rb app/models/lab_test.rb app/Models/TestResult.php
        src/main/java/a/AbTest.java website/views.py shop/vendors/views.py src/SpeedTest.tsx main.tf
        shop/templates/a.html vendors/models.py app/api/docs/route.ts src/HitTest.cpp src/commands/setup.py
        website/src/checkout.ts src/app/cart.component.html roles/web/nginx.conf.j2 policy/authz.rego
        main.bicep live/terragrunt.hcl app/api/test/route.ts src/pages/tests/list.tsx external/payments.py
        shop/samples/views.py src/examples/loader.ts key_gen.go speed_test.py src/build.rs""",
    "test": """tests/data/1 a_test.go conftest.py src/test/java/org/example/A.java a.spec.ts
        a.test.js spec/a_spec.rb Foo.Tests/A.cs benches/a.rs src/__tests__/a.js reg-tests/a.vtc
        t/a.t app/a.test.tsx""",
    "docs": "README README.md docs/conf.py examples/a.go curl.1 CHANGES.txt pkg/doc.go",
    "config": """Makefile CMakeLists.txt setup.py .github/x.py pom.xml logo.png requirements.txt .eslintrc.js
        build.gradle.kts webpack.config.js a.json go.mod a.css configure.ac Package@swift-6.0.swift
        config/prod.exs""",
    "generated": """yarn.lock package-lock.json go.sum a.min.js a.pb.go a_pb2.py dist/a.js configure
        db/schema.rb .terraform.lock.hcl""",
    "vendored": """vendor/a/a.go a/node_modules/b/c.js third_party/a_test.cc deps/lua/a.c src/vendor/a.php
        app/Vendor/a.php app/assets/vendor/a.js static/vendors/a.js ios/Pods/A/a.m js/jquery-3.6.0.js""",
}


def test_a_folder_name_with_spaces_is_read_by_its_words():
    assert FileKinds({}, (), ()).kind("watchOS Example/App.swift") == DOCS


@pytest.mark.parametrize(("kind", "path"), [(kind, path) for kind in PATHS for path in PATHS[kind].split()])
def test_kind_from_the_path(kind, path):
    assert FileKinds({}, (), ()).kind(path) == getattr(module, kind.upper())


def test_linguist_marks():
    root = (
        "\ufeffapi/*.go linguist-generated=true\r\napi/own.go linguist-generated=false\r\n"
        "vendor/ours/** -linguist-vendored\nguide/** linguist-documentation\n# *.c linguist-vendored\n"
        "examples/** linguist-documentation=false\n"
    )
    kinds = FileKinds({"api": "kept.go !linguist-generated\n*.c linguist-vendored", "": root}, (), ())
    expected = {
        "api/a.go": GENERATED,
        "api/own.go": PRODUCTION,
        "api/kept.go": PRODUCTION,
        "api/x/a.c": VENDORED,
        "a.c": PRODUCTION,
        "vendor/ours/a.go": PRODUCTION,
        "vendor/theirs/a.go": VENDORED,
        "guide/a.py": DOCS,
        "examples/a.py": PRODUCTION,
    }
    assert {path: kinds.kind(path) for path in expected} == expected


@pytest.mark.parametrize(
    "pattern",
    ["*.c", "/x.c", "a/*", "a/**", "a/", "a", "**/b/*.c", "a/**/x.c", "[^x].c", "?.c", '"a b/*"', r"\[.c"],
)
def test_marks_match_the_files_that_git_matches(tmp_path, pattern):
    paths = ["x.c", "y.c", "[.c", "a/x.c", "a/b/x.c", "a/b/c/y.c", "b/a/x.c", "a b/x.c", "b/x.py"]
    text = f"[attr]made linguist-generated\n{pattern} made\n"
    (tmp_path / ".gitattributes").write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    report = subprocess.check_output(
        ["git", "check-attr", "linguist-generated", *paths], cwd=tmp_path, text=True
    )
    kinds = FileKinds({"": text}, (), ())
    assert [kinds.kind(path) == GENERATED for path in paths] == [
        line.endswith(": set") for line in report.splitlines()
    ]


def test_include_and_exclude():
    kinds = FileKinds(
        {"": "tools/** linguist-vendored"},
        ("tools/", "*.yml"),
        ("./old", "!old/keep.py", "tools/x.py", "*.md"),
    )
    expected = {
        "tools/a/run": PRODUCTION,
        "a/b.yml": PRODUCTION,
        "tools/x.py": VENDORED,
        "old/a.py": CONFIG,
        "old/keep.py": PRODUCTION,
        "src/old/a.py": PRODUCTION,
        "a.md": DOCS,
    }
    assert {path: kinds.kind(path) for path in expected} == expected


def test_a_pattern_full_of_stars_ends():
    kinds = FileKinds({}, (), ("**/a/" * 40 + "b", "*a" * 40 + "*b"))
    assert kinds.kind("a/" * 90 + "a" * 200 + ".c") == PRODUCTION


def test_a_file_without_an_extension_is_code_if_it_is_a_script(repo):
    script = "#!/bin/sh\n# Says hello.\necho hello\n"
    repo.commit("Start", {".jitpredict.toml": 'exclude = ["release"]'})
    files = {"greet": script, "VERSION": "1.0\n", "test/run": script, "release": script, "Makefile": script}
    commits = [repo.commit("Add", {path: text}) for path, text in files.items()]
    rows = repo.rows()
    assert [rows[commit]["code_la"] for commit in commits] == [2, 0, 0, 0, 0]


def test_a_doubtful_name_needs_the_support_of_its_content(repo):
    translation = '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS>\n<source>Open</source>\n</TS>\n'
    files = {
        "src/HitTest.cpp": ('#include "HitTest.h"\nbool hit(int x) { return x > 0; }\n', None),
        "src/hit_test.cc": ('#include "hit_test.h"\nbool miss(int x) { return x < 0; }\n', None),
        "src/ParserTest.cpp": ("#include <gtest/gtest.h>\nTEST(Parser, Empty) {}\n", "test"),
        "shop/ab_test.py": ("def variant(user):\n    return user.id % 2\n", None),
        "shop/test_cart.py": ("def test_total():\n    assert total([]) == 0\n", "test"),
        "shop/tests.py": ("from django.test import TestCase\n", "test"),
        "shop/commands/setup.py": ("def run():\n    create_tables()\n", None),
        "shop/commands/bench.py": ("from shop.utils.test import server\nserver()\n", None),
        "client/setup.py": ("from setuptools import setup\nsetup()\n", "config"),
        "i18n/app_de.ts": (translation, "config"),
        "web/page.ts": ("export const html = '<p></p>';\n", None),
    }
    repo.commit("Add", {path: text for path, (text, _) in files.items()})
    (found,) = repo.json("score")["commits"]
    kinds = {file["path"]: file["kind"] for file in found["unscored"]}
    del files["client/setup.py"]  # It is scored, as a build file.
    assert repo.rows().popitem()[1]["build_files"] == 1
    assert kinds == {path: kind for path, (_, kind) in files.items() if kind}


def test_a_change_cannot_turn_its_own_file_into_a_test(repo):
    repo.commit("Start", {"ab_test.py": "share = 1\n"})
    commit = repo.commit("Change", {"ab_test.py": "import pytest\nshare = 2\n"})
    assert repo.rows()[commit]["code_la"] == 2
