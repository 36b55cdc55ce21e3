import random

import pytest
from hazarding import hazards_of

from jitpredict.hazards.kinds.dependency.moves import DOWN, MAJOR, movement

MANIFESTS = {
    "package.json": '{"version": "@",\n"dependencies": {"NAME": "^@"}}',
    "pnpm-workspace.yaml": "catalog:\n  'a/NAME': ^@  # Why.\npackages:\n  - a/*",
    "composer.json": '{"require": {"php": "^@",\n"a/NAME": "^@"}}',
    "pyproject.toml": "[project]\ndependencies = [\"NAME[x]>=@; os_name == 'nt'\"]",
    "poetry/pyproject.toml": '[tool.poetry.dependencies]\nNAME = {version = "^@"}\npython = "^@"',
    "requirements/dev.txt": "# other==@\nNAME==@  # Why.",
    "setup.cfg": "[options]\ninstall_requires = NAME>=@\npython_requires = >=@",
    "Pipfile": '[packages]\nNAME = "==@"',
    "go.mod": "require (\n\ta.org/NAME v@\n\ta.org/other v@ // indirect\n)",
    "Cargo.toml": '[dependencies]\nNAME = { version = "@" }\n[package]\nversion = "@"',
    "pom.xml": "<project><properties>\n<a.version>@</a.version></properties>"
    "\n<dependency><groupId>g</groupId>"
    "<artifactId>NAME</artifactId><version>${a.version}</version></dependency></project>",
    "build.gradle.kts": '// "g:other:@"\nimplementation("g:NAME:@")',
    "gradle/libs.versions.toml": '[versions]\na = "@"\n[libraries]\n'
    'b = {module = "g:NAME", version.ref = "a"}',
    "Gemfile": 'ruby "@"\ngem "NAME", "~> @", require: false',
    "a.gemspec": 's.version = "@"\ns.add_dependency("NAME", ">= @", "< 9")',
    "a.csproj": '<Project>\n<PackageReference Include="NAME" Version="@" /></Project>',
    "Directory.Packages.props": '<Project>\n<PackageVersion Version="@" Include="NAME" /></Project>',
}
OTHERS = {
    "package-lock.json": '{"dependencies": {"a": "@"}}',
    "requirements.txt": "a==@\n    # via b",
    "odd/package.json": '["@"]',
}


def files(version, saved):
    texts = enumerate((MANIFESTS | OTHERS).items())
    return {
        path: saved(text.replace("@", version).replace("NAME", f"lib{at}x") + "\n")
        for at, (path, text) in texts
    }


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(("version", "words"), [("2.0.0", "major"), ("1.3.9", "down"), ("1.10.0", "")])
def test_each_format(repo, saved, version, words):
    repo.commit(files=files("1.4.0", saved))
    repo.commit(files=files(version, saved))
    found = hazards_of(repo, "dependency")
    assert sorted((h.path, h.line) for h in found) == sorted((path, 2) for path in MANIFESTS if words)
    assert all(h.level == "note" and words in h.message and h.message.count("`") == 6 for h in found)


def test_a_go_module_changes_its_path_with_its_major_version(repo):
    repo.commit(files={"go.mod": "module m\n\nrequire a.org/b v1.4.0\n"})
    repo.commit(files={"go.mod": "module m\n\nrequire a.org/b/v2 v2.0.1\n"})
    (hazard,) = hazards_of(repo, "dependency")
    assert hazard.line == 3 and "`a.org/b` from `v1.4.0` to `v2.0.1`" in hazard.message


def test_a_maven_release_moves_no_dependency(repo):
    pom = "<project><parent><artifactId>p</artifactId><version>%s</version></parent>\n"
    pom += "<dependency><artifactId>a</artifactId><version>${project.version}</version></dependency>"
    pom += "</project>\n"
    repo.commit(files={"pom.xml": pom % "1.9.0"})
    repo.commit(files={"pom.xml": pom % "2.0.0-SNAPSHOT"})
    assert not hazards_of(repo, "dependency")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("0.4", "0.5", ""),
        ("0.9", "1.0", MAJOR),
        ("1.2.3", "1.2", ""),
        ("^7.0", "^7.0 || ^8.0", ""),
        ("^7.0 || ^8.0", "^8.0", ""),
        (">=2,<3", "<4,>=2", ""),
        (">=2.1", "<2", DOWN),
        ("==2023.7", "==2024.2", ""),
        ("2.0.0", "2.0.0-rc.1", DOWN),
        ("2.0.0-rc.10", "2.0.0-rc.9", DOWN),
        ("2.0.0-beta.3", "2.0.0-rc.1", ""),
        ("9.0.0", "9.0.0-rc.2.24473.5", DOWN),
        ("==4.2.16", "==4.2", DOWN),
        ("==4.2.16", "==4.2.*", ""),
        ("==4.2.0", "==4.2", ""),
        ("~> 7.1.3, >= 7.1.3.4", "~> 7.1.3, >= 7.1.3.1", DOWN),
        ("v1.2.4-0.20240601000000-ab", "v1.2.4-0.20230101000000-cd", DOWN),
        ("v1.2.3", "v0.0.0-20230101000000-cd", ""),
        ("2.0.0", "github:a/b#1", ""),
        ("v0.0.0-20240101000000-ab", "v0.0.0-20230101000000-cd", DOWN),
    ],
)
def test_movement(old, new, expected):
    assert movement(old, new) == expected


def test_plain_versions_move_as_their_numbers_do():
    chance = random.Random(1)
    for _ in range(500):
        old, new = ([chance.randrange(3), chance.randrange(12), chance.randrange(1, 12)] for _ in "ab")
        expected = DOWN if new < old else MAJOR if new[0] > old[0] else ""
        assert movement(*(".".join(map(str, each)) for each in (old, new))) == expected


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "said"),
    [
        ("build.gradle", 'api "junit:junit:@"', "4.13.2", "4.13", "down"),
        ("requirements.in", "# After an edit, run pip-compile.\ndjango==@", "5.0.1", "4.2.1", "down"),
        ("pnpm-workspace.yaml", 'catalogs:\n  old:\n    a: "~@"', "1.0.0", "2.0.0", "major"),
        ("package.json", '{"dependencies": {"a": @}}', '"2.0.0"', '"1.0.0",', "parsed as it is"),
        ("pom.xml", "<project>@</project>", "<a>", "<a/>", "parsed as it was"),
    ],
)
def test_what_is_said(repo, path, text, old, new, said):
    for version in (old, new):
        repo.commit(files={path: text.replace("@", version) + "\n"})
    (hazard,) = hazards_of(repo, "dependency")
    assert said in hazard.message
