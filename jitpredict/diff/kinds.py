"""What a file is for, told from its path. Production means source code that the project itself ships."""

import re

from jitpredict.diff.attributes import LinguistMarks
from jitpredict.diff.globs import GlobList
from jitpredict.diff.languages import JAVASCRIPT, LANGUAGES, word_set

PRODUCTION, TEST, DOCS, CONFIG, GENERATED, VENDORED = range(6)

_VENDOR_DIRECTORIES = word_set(
    """vendor vendors vendored _vendor _vendored third_party third-party thirdparty 3rdparty 3rd_party
    3rd-party node_modules bower_components jspm_packages godeps site-packages .yarn .venv"""
)
_VENDOR_ROOTS = word_set("deps external externals extern pods carthage venv")
_STAMPED = r"-(?:\d+\.\d+\.\d+|[0-9a-f]{20,64})\.js$"  # A library's release, or a bundle's digest.
_GENERATED_DIRECTORIES = word_set("generated __generated__ generated-sources autogen gen-java gen-py gen-cpp")
_GENERATED_NAMES = word_set(
    """package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum go.work.sum
    package.resolved configure aclocal.m4 ltmain.sh config.guess config.sub gradlew gradlew.bat mvnw mvnw.cmd
    bindata.go .pnp.js .pnp.cjs"""
)
_GENERATED_ENDINGS = tuple(
    word_set(
        """.lock .lockb .lockfile .min.js -min.js .min.mjs .min.css .bundle.js .js.map .css.map .pb.go
        .pb.gw.go .pb.cc .pb.h .pb.c .pb-c.c .pb-c.h .pb.swift .pb.dart _pb2.py _pb2.pyi _pb2_grpc.py _pb.js
        _pb.ts _pb.d.ts _pb.rb .g.dart .freezed.dart .designer.cs .designer.vb .g.cs _generated.go
        _generated.h .gen.go _gen.go .gen.ts .tab.c .tab.h .yy.c"""
    )
)
_TEST_DIRECTORIES = word_set(
    """test tests __tests__ __test__ __mocks__ __snapshots__ __fixtures__ testdata test-data testsuite
    testsuites unittest unittests e2e cypress fixtures testutil testutils regress regtests selftests fuzz
    fuzzing fuzzers bench benches benchmark benchmarks __benchmarks__ jmh androidtest testfixtures systest"""
)
# These name a test directory beside the sources, but an ordinary package among them.
_OUTER_TEST_DIRECTORIES = word_set("testing spec specs mocks")
_TEST_SOURCE_SETS = word_set("it integrationtest functionaltest commontest jvmtest jstest nativetest")
_TEST_MODULE_WORDS = word_set("test tests unittests integrationtests benchmarks")
_TEST_ROOTS = word_set("t perf")
_TEST_WORDS = word_set("test tests unittest unittests testcase spec bench benchmark benchmarks fuzzer")
_TEST_CLASS_ENDINGS = ("Test", "Tests", "TestCase", "TestSuite", "Benchmark")
_DOCS_DIRECTORIES = word_set(
    "doc docs documentation javadoc example examples _examples sample samples demo demos tutorial tutorials"
)
_DOCS_ROOTS = word_set("man docs example examples samples")  # also as in `project-docs`
_DOCS_EXTENSIONS = word_set(
    "md markdown mdx rst txt adoc asciidoc rdoc pod org tex texi textile apt man pdf rtf 1 2 3 4 5 6 7 8"
)
_DOCS_NAMES = word_set(
    """readme license licence copying notice authors contributors changelog changes history news todo thanks
    install release-notes release_notes contributing credits maintainers faq"""
)
_CONFIG_DIRECTORIES = word_set(".github .gitlab .circleci .ci .buildkite .husky .devcontainer .mvn .vscode")
_CONFIG_ROOTS = word_set("ci build cmake m4 gradle buildsrc debian packaging hack")
_CONFIG_NAMES = word_set(
    """setup.py noxfile.py fabfile.py conanfile.py build.rs build.zig build.sh build.bat build.cmd build.ps1
    make.bat autogen.sh gulpfile.js gruntfile.js mix.exs package.swift project.clj setup.hs magefile.go
    cmakelists.txt karma.conf.js makefile dockerfile rakefile gemfile"""
)
_CONFIG_ENDINGS = (".gradle.kts", ".config.js", ".config.mjs", ".config.cjs", ".config.ts", ".config.mts")
_SOURCE_ROOTS = word_set("src lib source sources app pkg internal include")
_PACKAGE_ROOTS = word_set("java kotlin scala groovy clojure")
_DOMAINS = word_set("org com net io edu")
# Right below these, a folder such as `vendors` or `docs` names a part of the application.
_APPLICATION_DIRECTORIES = word_set(
    "controllers models views components pages routes services features domain"
)
_ASSETS = word_set("assets static public js javascripts scripts lib libs web www dist resources")
_SCRIPT_DIRECTORIES = word_set("bin sbin libexec exe script scripts")


class FileKinds:
    """In order of strength: `exclude`, `include`, `linguist-*` marks, then the path's own look."""

    def __init__(
        self, attributes: dict[str, str], include: tuple[str, ...], exclude: tuple[str, ...]
    ) -> None:
        self._marks = LinguistMarks(attributes)
        self._include = GlobList(include)
        self._exclude = GlobList(exclude)
        self._known: dict[str, int] = {}

    def kind(self, path: str) -> int:
        kind = self._known.get(path)
        if kind is None:
            kind = self._known[path] = self._classify(path.split("/"))
        return kind

    def overrules_banner(self, path: str) -> bool:
        """Whether the user has said that this production file is not generated."""
        parts = path.split("/")
        return self._include.covers(parts) or self._marks.of(parts).get("generated") is False

    def may_be_script(self, path: str) -> bool:
        """Whether a file without an extension is production code, should it begin with `#!`."""
        parts = path.split("/")
        if "." in parts[-1] or parts[-1].lower() in _CONFIG_NAMES or self._exclude.covers(parts):
            return False
        return self.kind(f"{path}.sh") == PRODUCTION

    def _classify(self, parts: list[str]) -> int:
        excluded = self._exclude.covers(parts)
        if not excluded and self._include.covers(parts):
            return PRODUCTION
        kind = _guess(parts, self._marks.of(parts))
        return CONFIG if excluded and kind == PRODUCTION else kind


def _guess(parts: list[str], marks: dict[str, bool | None]) -> int:
    for mark, kind in (("vendored", VENDORED), ("generated", GENERATED), ("documentation", DOCS)):
        if marks.get(mark):
            return kind
    directories = _layout(_without_topics(parts))
    root = directories[0] if directories else ""
    name = parts[-1].lower()
    if marks.get("vendored") is None and _is_vendored(directories, name):
        return VENDORED
    if marks.get("generated") is None and _is_generated(directories, name):
        return GENERATED
    if root in _CONFIG_DIRECTORIES:
        return CONFIG
    if root in _TEST_ROOTS or _in_tests(directories):
        return TEST
    if _is_test_name(parts[-1]) and not _keeps_tests_elsewhere(directories, name):
        return TEST
    if marks.get("documentation") is None and _is_docs(directories, name):
        return DOCS
    return PRODUCTION if root not in _CONFIG_ROOTS and _is_source(directories, name) else CONFIG


def _without_topics(parts: list[str]) -> list[str]:
    """The directories in lower case, less those that are named for what the application deals with."""
    directories = [part.lower() for part in parts[:-1]]
    kept = directories[:1]
    for parent, name, spelt in zip(directories, directories[1:], parts[1:], strict=False):
        is_namespace = parent == "src" and spelt.istitle() and parts[-1].endswith(".php")
        in_application = parent in _APPLICATION_DIRECTORIES or is_namespace
        about_vendors = in_application if name == "vendor" else name == "vendors" and parent not in _ASSETS
        about_docs = name in _DOCS_DIRECTORIES and (in_application or parent == "app")
        if not (about_vendors or about_docs):
            kept.append(name)
    return kept


def _layout(directories: list[str]) -> list[str]:
    """Drop a JVM package's directories: `org/example/build` says nothing about what a file is for."""
    for at, directory in enumerate(directories):
        below_source_set = directory in _PACKAGE_ROOTS and at >= 2 and directories[at - 2] == "src"
        if below_source_set and directories[at - 1] == "main":
            return directories[:at]
        if directory in _DOMAINS and at and directories[at - 1] in ("src", "main", *_PACKAGE_ROOTS):
            return directories[:at]
    return directories


def _is_vendored(directories: list[str], name: str) -> bool:
    return (
        not _VENDOR_ROOTS.isdisjoint(directories[:1])
        or not _VENDOR_DIRECTORIES.isdisjoint(directories)
        or ("pods" in directories and not {"ios", "macos"}.isdisjoint(directories))
        or (name.endswith(".js") and bool(directories) and bool(re.search(_STAMPED, name)))
    )


def _is_generated(directories: list[str], name: str) -> bool:
    return (
        name in _GENERATED_NAMES
        or name.endswith(_GENERATED_ENDINGS)
        or name.startswith("zz_generated")
        or ".generated." in name
        or (name in ("schema.rb", "structure.sql") and directories[-1:] == ["db"])
        or not _GENERATED_DIRECTORIES.isdisjoint(directories)
        or ("dist" in directories and name.endswith((".js", ".mjs", ".cjs", ".css", ".d.ts")))
    )


def _in_tests(directories: list[str]) -> bool:
    among_sources = False
    for at, directory in enumerate(directories):
        words = _split(directory)
        if directory in _TEST_DIRECTORIES or (words[-1] in _OUTER_TEST_DIRECTORIES and not among_sources):
            return True
        if words[-1] in _TEST_MODULE_WORDS or words[0] in ("test", "tests"):
            return True
        if at and directories[at - 1] == "src" and directory in _TEST_SOURCE_SETS:
            return True
        among_sources = among_sources or directory in _SOURCE_ROOTS
    return False


def _keeps_tests_elsewhere(directories: list[str], name: str) -> bool:
    """In Rails, Laravel and Maven, `lab_test.rb` or `AbTest.java` among the sources is about tests."""
    if name.endswith((".rb", ".php")):
        return directories[:1] == ["app"] and not name.endswith("_spec.rb")
    return directories[-2:] == ["src", "main"] and name.endswith((".java", ".kt", ".scala", ".groovy"))


def _split(name: str) -> list[str]:
    return name.replace("-", "_").replace(".", "_").replace(" ", "_").split("_")


def _is_test_name(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    if extension.lower() not in LANGUAGES:
        return extension in ("feature", "snap", "bats", "phpt", "t")
    words = _split(stem.lower())
    if extension == "go":
        return stem.endswith("_test")
    if words[-1] == "spec":
        return stem.endswith(".spec") or (stem.endswith("_spec") and extension in ("rb", "lua", "cr", "js"))
    return (
        words[0] in ("test", "tests", "conftest")
        or (len(words) > 1 and words[-1] in _TEST_WORDS)
        or stem.endswith((".test-d", ".cy", ".e2e"))
        or (stem.endswith(_TEST_CLASS_ENDINGS) and extension not in JAVASCRIPT)
    )


def _is_docs(directories: list[str], name: str) -> bool:
    root = directories[0] if directories else ""
    is_site = root == "website" and not name.endswith((".py", ".rb", ".php"))  # These make an application.
    if is_site or not _DOCS_DIRECTORIES.isdisjoint(directories) or _split(root)[-1] in _DOCS_ROOTS:
        return True
    stem, dot, extension = name.rpartition(".")
    if not dot:
        return name in _DOCS_NAMES and _SCRIPT_DIRECTORIES.isdisjoint(directories[-1:])
    if extension == "txt" and ("requirements" in (*_split(stem), *directories) or name in _CONFIG_NAMES):
        return False
    return extension in _DOCS_EXTENSIONS or name in ("doc.go", "package-info.java")


def _is_source(directories: list[str], name: str) -> bool:
    if name.startswith((".", "package@swift")) or name in _CONFIG_NAMES:
        return False
    if name.endswith(".exs") and directories[-1:] == ["config"]:
        return False
    if name.endswith(_CONFIG_ENDINGS) and _SOURCE_ROOTS.isdisjoint(directories):
        return False
    _, dot, extension = name.removesuffix(".in").rpartition(".")
    if not dot:
        return not _SCRIPT_DIRECTORIES.isdisjoint(directories[-1:])
    return extension in LANGUAGES or (extension == "html" and "templates" in directories)
