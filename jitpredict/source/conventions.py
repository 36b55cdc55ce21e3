"""The conventions that tell a file's kind, as one table. The first rule that fits decides."""

from typing import NamedTuple

PRODUCTION, TEST, DOCS, CONFIG, GENERATED, VENDORED = range(6)
KIND_NAMES = ("production", "test", "docs", "config", "generated", "vendored")

# The part of a path that a rule looks at.
TOP = 0  # The first folder.
TREE = 1  # The first folder, if the file lies in another below it.
OUTER = 2  # The folders above the first of SOURCE_FOLDERS.
FOLDER = 3  # Any folder.
NAME = 4  # The file's name.
OUTER_NAME = 5  # The file's name, if it is outside SOURCE_FOLDERS.
PATH = 6  # The whole path, after a first folder called `^`.

_APPLICATION = "controllers models views components pages routes features domain commands"
SOURCE_FOLDERS = frozenset(f"src lib source sources app pkg internal include {_APPLICATION}".split())


class Sign(NamedTuple):
    """Something in a file's content."""

    pattern: bytes
    hints: tuple[bytes, ...] = (b"",)
    """Any patch to such a file holds one of these, so other files need not be read."""


class Rule(NamedTuple):
    kind: int
    place: int
    names: str
    """Each may begin or end with `*`. One in lower case fits any case."""
    files: str = ""
    """A regular expression that must be found in the file's name, in lower case."""
    sign: Sign | None = None
    """What the content must show, because the name alone is only a guess."""


_TESTS = Sign(
    rb"(?m)^[ \t]*+(?:(?:import|from|using|use|require\w*|#\s*include|extern crate|load)\b.{0,200}?"
    rb"(?:(?<![\w-])(?:tests?|testing|test_?utils?|(?:test|spec|rails)_helper|benchmark)(?![\w-])"
    rb"|(?i:\b(?:pytest|unittest|[jnx]unit|phpunit|cppunit|minitest|rspec|vitest|jest|mocha|gtest|gmock|cmocka"
    rb"|catch2|doctest|kotest|scalatest|testng|xctest|spock|exunit|criterion|benchmarkdotnet|jmh)\b))"
    rb"|(?:async )?def test_|func (?:Test|Benchmark)|@Test\b|#\[(?:\w+::)?test\b|\[(?:Test|Fact|Theory)"
    rb"|(?:describe|it|test|suite)[ (]\s*[\"'`]|(?:\w+_)?TEST(?:_[A-Z_]+)?\(|.*\bLLVMFuzzerTestOneInput)"
)
_PACKAGING = Sign(rb"\b(?:setuptools|distutils|skbuild)\b")
_QT_TRANSLATION = Sign(rb"\A\W{0,4}<(?:\?xml|!DOCTYPE TS|TS )", (b"</", b"/>"))
_SCRIPT = Sign(rb"\A#!")
_C, _JS, _NO_EXTENSION = r"\.(?:[ch](?:c|h|pp|xx)?|inl)$", r"\.(?:[cm]?[jt]sx?|coffee)$", r"^[^.]*$"
_JVM, _RUBY = r"\.(?:java|kt|scala|groovy|clj)$", r"\.(?:rb|erb|haml|slim)$"
_STAMPED = r"-(?:\d+\.\d+\.\d+|[0-9a-f]{20,64})\.js$"  # A library's release, or a bundle's digest.

# fmt: off
RULES = (
    # Names that mean one thing only.
    Rule(VENDORED, FOLDER, """vendored _vendor _vendored third_party third-party thirdparty 3rdparty 3rd_party
        3rd-party node_modules bower_components jspm_packages godeps site-packages .yarn .venv ios/pods
        macos/pods assets/vendor* static/vendor* public/vendor* js/vendor* javascripts/vendor*"""),
    Rule(VENDORED, TOP, "vendor Pods Carthage venv"),
    Rule(VENDORED, TREE, "deps external externals extern"),
    Rule(VENDORED, TOP, "deps external externals extern vendors", _C),
    Rule(VENDORED, FOLDER, "*", _STAMPED),
    Rule(GENERATED, FOLDER, "generated __generated__ generated-sources gen-java gen-py gen-cpp"),
    Rule(GENERATED, FOLDER, "dist", r"\.(?:[cm]?js|css|d\.ts)$"),
    Rule(GENERATED, NAME, """package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum
        go.work.sum package.resolved configure aclocal.m4 ltmain.sh config.guess config.sub gradlew mvnw
        gradlew.bat mvnw.cmd bindata.go .pnp.js .pnp.cjs *.lock *.lockb *.lockfile *.lock.hcl *.min.js
        *-min.js *.min.mjs *.min.css *.bundle.js *.js.map *.css.map *.pb.* *.pb-c.* *_pb2.py *_pb2.pyi
        *_pb2_grpc.py *_pb.js *_pb.ts *_pb.d.ts *_pb.rb *.g.dart *.freezed.dart *.designer.cs *.designer.vb
        *.g.cs *_generated.go *_generated.h *.gen.go *.gen.ts *.tab.c *.tab.h *.yy.c zz_generated*
        *.generated.*"""),
    Rule(GENERATED, PATH, "db/schema.rb db/structure.sql"),
    Rule(CONFIG, TOP, ".github .gitlab .circleci .ci .buildkite .husky .devcontainer .mvn .vscode"),
    Rule(CONFIG, NAME, "*.ts", sign=_QT_TRANSLATION),
    Rule(TEST, OUTER, "test tests e2e cypress benches benchmarks"),
    Rule(TEST, OUTER, "spec", _RUBY),
    Rule(TEST, FOLDER, """__tests__ __test__ __mocks__ __snapshots__ __fixtures__ __benchmarks__ testdata
        test-data testsuite testsuites unittests testutil testutils regtests selftests systest *.test *.tests
        *.unittests *.integrationtests *.benchmarks src/test src/it src/jmh src/testfixtures"""),
    Rule(TEST, NAME, "*_test.go conftest.py *_spec.rb *_spec.lua *_spec.cr *.feature *.snap *.bats *.t"),
    Rule(TEST, NAME, "*.test.* *.spec.* *.test-d.* *.cy.* *.e2e.* *.e2e-spec.* *.bench.*", _JS),
    Rule(DOCS, TOP, "doc docs documentation docs_src javadoc man example examples _examples"),
    Rule(DOCS, NAME, "*.md *.markdown *.mdx *.rst *.adoc *.asciidoc doc.go package-info.java"),
    # A web framework's own files: their folder is named for what the application deals with.
    Rule(PRODUCTION, NAME, "route.* page.* layout.* +page* +server.*", _JS),
    Rule(PRODUCTION, NAME, "models.py views.py urls.py admin.py forms.py serializers.py"),
    # Names that count in their usual place, outside the sources.
    Rule(TEST, TOP, "t perf spec specs testing mocks regress fuzzing fuzzers test-* test_* *-test *-testing"),
    Rule(TEST, OUTER, "fixtures fuzz bench benchmark test_data tests-* tests_* *-tests *_tests *Tests"),
    Rule(DOCS, TOP, """sample samples demo demos tutorial tutorials *-docs *_docs *-example *-examples
        *_examples *Example *-samples *.samples"""),
    Rule(DOCS, OUTER, "doc docs javadoc example examples _examples"),
    Rule(CONFIG, TOP, "ci build cmake m4 gradle buildsrc debian hack"),
    Rule(CONFIG, NAME, ".* makefile dockerfile rakefile gemfile *.gradle.kts"),
    Rule(PRODUCTION, FOLDER, "src/main", _JVM),
    Rule(TEST, FOLDER, "*Test", _JVM),  # Gradle's source sets.
    # Names that count if the content bears them out.
    Rule(TEST, PATH, """test tests test.* tests.* test_* test-* *_test* *-test* *Test* *unittest* spec *Spec.*
        *_spec.* *benchmark* bench_* *_bench.* *fuzz* mocks e2e""", sign=_TESTS),
    Rule(CONFIG, NAME, "setup.py", sign=_PACKAGING),
    # Names that count anywhere but among an application's own parts.
    Rule(PRODUCTION, FOLDER, f"{_APPLICATION} app/api src/Vendor", rf"{_JS}|\.(?:vue|svelte|py|rb|php|cs)$"),
    Rule(VENDORED, FOLDER, "vendor"),
    Rule(TEST, FOLDER, "test tests"),
    # Prose and build files.
    Rule(CONFIG, PATH, "cmakelists.txt *requirements*", r"\.txt$"),
    Rule(DOCS, NAME, "*", r"\.(?:txt|rdoc|pod|org|tex|texi|textile|apt|man|pdf|rtf|[1-8])$"),
    Rule(DOCS, OUTER_NAME, """readme license licence copying notice authors contributors changelog changes
        history news todo thanks release-notes release_notes contributing credits maintainers faq INSTALL"""),
    Rule(CONFIG, PATH, "^/setup.py"),
    Rule(CONFIG, OUTER_NAME, """noxfile.py fabfile.py conanfile.py build.rs build.zig build.sh build.bat
        build.cmd build.ps1 make.bat autogen.sh gulpfile.js gruntfile.js mix.exs package.swift package@swift*
        project.clj setup.hs magefile.go karma.conf.js *.config.js *.config.mjs *.config.cjs *.config.ts
        *.config.mts"""),
    Rule(CONFIG, OUTER, "config", r"\.exs$"),
    # Code whose extension does not say so.
    Rule(PRODUCTION, PATH, "templates *.component.html", r"\.html$"),
    Rule(PRODUCTION, FOLDER, "bin sbin libexec exe script scripts", _NO_EXTENSION),
    Rule(PRODUCTION, NAME, "*", _NO_EXTENSION, _SCRIPT),
)
"""What no rule fits is production if it is in a programming language, and otherwise config."""

_DATA = r"\.(?:json[c5l]?|ya?ml|xml|toml|ini|properties|html?)$"
BUILD_RULES = (
    Rule(CONFIG, PATH, "cmakelists.txt *requirements*", r"\.txt$"),
    # Prose, assets, data, translations, keys and logs.
    Rule(DOCS, NAME, "*.md *.markdown *.mdx *.rst *.adoc *.txt *.webp keys unlicense"),
    Rule(DOCS, NAME, """*.svg *.png *.jpg *.jpeg *.gif *.ico *.eps *.ps *.ai *.xpm *.xbm *.ppm *.pgm *.obj
        *.gltf *.drawio *.excalidraw *.dot *.puml *.mmd *.bdf *.sfd *.csv *.tsv *.psv *.dat *.data *.jsonl
        *.ndjson *.geojson *.har *.ipynb *.log *.out *.map *.list *.lst *.dic *.dict *.hex *.bib *.cff *.po
        *.pot *.xlf *.xliff *.resx *.resw *.strings *.stringsdict *.xcstrings *.arb *.ftl *.lang strings.xml
        *.pem *.crt *.cer *.csr *.key *.pub *.asc *.gpg *.sig *.md.* *.rst.* *.txt.* *.sgml *.info *.ronn
        *.scd *.wiki *.rmd *.qmd"""),
    Rule(DOCS, NAME, "*", r"\.[1-8]\.(?:in|xml)$"),
    Rule(DOCS, NAME, "messages*", r"\.properties$"),
    Rule(DOCS, NAME, "*schema* openapi* swagger*", r"\.(?:json|ya?ml)$"),  # Often generated, and huge.
    Rule(DOCS, FOLDER, """locale locales _locales i18n l10n lang langs languages translations po licenses
        issue_template pull_request_template discussion_template .changeset .changes changelog changelogs
        changelog.d changes news newsfragments releasenotes release-notes .vscode .idea .settings"""),
    Rule(DOCS, FOLDER, "data _data dataset datasets assets site website www", _DATA),
    # What is about the project, and has no part in building or running it.
    Rule(DOCS, NAME, """.gitignore .gitattributes .mailmap .git-blame-ignore-revs .gitkeep .keep .hgignore
        .hgtags .cvsignore .editorconfig .all-contributorsrc .project .classpath *.iml *.dotsettings
        codeowners owners funding.yml readme* license* licence* copying* copyright* notice* authors*
        contributors* changelog* changes.* news.* history.* release-notes* release_notes* mkdocs.yml"""),
    # JSON, XML and pages are data, unless their place or name says otherwise.
    Rule(CONFIG, PATH, """package.json composer.json bower.json deno.json angular.json
        vercel.json firebase.json turbo.json nx.json project.json app.json global.json vcpkg.json pom.xml
        build.xml ivy.xml web.xml index.html *config* *conf.* conf *settings* *manifest* *presets* deploy*
        k8s meta-inf web-inf .devcontainer .mvn *rc.json"""),
    Rule(DOCS, NAME, "*.json *.xml *.html *.htm *.xhtml"),
)
"""Which config files are scored. The first rule that fits decides: DOCS is not, and the rest is."""
# fmt: on
