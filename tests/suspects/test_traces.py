import json
import random
import shlex
from pathlib import Path

import pytest

from jitpredict.errors import JitError
from jitpredict.suspects.traces import MAX_CHARACTERS, Frame, locate, read_trace

TRACES = {
    "python": (
        """Traceback (most recent call last):
  File "/my app/a.py", line 1, in outer
    inner()
  File "/my app/b.py", line 2, in inner
KeyError: 1
During handling of the above exception, another exception occurred:
Traceback (most recent call last):
  File "c.py", line 3, in <module>""",
        [("/my app/b.py", 2, "inner"), ("/my app/a.py", 1, "outer"), ("c.py", 3, "<module>")],
    ),
    "fault handler": (
        '  File "a.py", line 12 in inner\n  File "b.py", line 2 in outer',
        [("a.py", 12, "inner"), ("b.py", 2, "outer")],
    ),
    "pytest": (
        "____ test_a ____\ntests/test_a.py:5: \n_ _ _ _\nsrc/a.py:7: in load\n    x()\nsrc/b.py:9: KeyError",
        [("src/b.py", 9, ""), ("src/a.py", 7, "load"), ("tests/test_a.py", 5, "")],
    ),
    "java": (
        """java.lang.IllegalStateException: no
\tat app//org.x.Main$1.run(Main.java:10) ~[x.jar:1]
Caused by: java.io.IOException
\tat java.base/java.io.File.<init>(File.java:20)
\tat org.x.Disk.read(Disk.java)
\t... 3 more""",
        [
            ("java/io/File.java", 20, "File.<init>"),
            ("org/x/Disk.java", None, "Disk.read"),
            ("org/x/Main.java", 10, "Main$1.run"),
        ],
    ),
    "v8": (
        """TypeError: no
    at Layer.handle [as go] (C:\\Program Files (x86)\\a.js:1:5)
    at async file:///app/b.mjs:2:7 {
  [cause]: Error
      at new Db (/app/db.ts:3:1)""",
        [
            ("/app/db.ts", 3, "Db"),
            ("C:\\Program Files (x86)\\a.js", 1, "Layer.handle"),
            ("file:///app/b.mjs", 2, ""),
        ],
    ),
    "getter": ("    at get total [as total] (/a/cart.mjs:3:53)", [("/a/cart.mjs", 3, "total")]),
    "pytest, lower case": (
        "t.py:5: \nE   struct.error: no\nlib.py:9: error",
        [("lib.py", 9, ""), ("t.py", 5, "")],
    ),
    "kotlin": ("\tat a.BTest.adds two items(BTest.kt:9)", [("a/BTest.kt", 9, "BTest.adds two items")]),
    "suppressed": (
        "x.AException: a\n\tat x.A.a(A.java:1)\n\tSuppressed: x.BException: b\n\t\tat x.B.b(B.java:2)\n"
        "Caused by: x.CException: c\n\tat x.C.c(C.java:3)",
        [("x/C.java", 3, "C.c"), ("x/A.java", 1, "A.a"), ("x/B.java", 2, "B.b")],
    ),
    "ruby's cause": (
        "a.rb:3:in 'wrap': no (RuntimeError)\n\tfrom a.rb:9:in 'main'\nb.rb:2:in 'load': no (KeyError)",
        [("b.rb", 2, "load"), ("a.rb", 3, "wrap"), ("a.rb", 9, "main")],
    ),
    "phpunit": (
        "Error: no\n\n/my app/A.php:3\nC:\\t\\ATest.php:9",
        [("/my app/A.php", 3, ""), ("C:\\t\\ATest.php", 9, "")],
    ),
    "firefox": (
        "draw@http://localhost:3000/src/a.js?t=1:4:2\n@http://localhost/b.js:5:1",
        [("http://localhost:3000/src/a.js?t=1", 4, "draw"), ("http://localhost/b.js", 5, "")],
    ),
    "go": (
        """goroutine 1 [running]:
example.com/m/dec.(*Decoder).Read(0xc0, {0x1, 0x2})
\t/src/m/dec/decoder.go:65 +0x1d
main.main()
\tC:/m/main.go:8""",
        [
            ("/src/m/dec/decoder.go", 65, "example.com/m/dec.(*Decoder).Read"),
            ("C:/m/main.go", 8, "main.main"),
        ],
    ),
    "rust": (
        """thread 'main' panicked at src/a.rs:4:5:
stack backtrace:
   0: app::a::parse::h0123456789abcdef
             at ./src/a.rs:4:5""",
        [("src/a.rs", 4, ""), ("./src/a.rs", 4, "app::a::parse")],
    ),
    "ruby": (
        "lib/a.rb:3:in 'A#load': no (KeyError)\n\tfrom /app/b.rb:9:in `block in run'",
        [("lib/a.rb", 3, "A#load"), ("/app/b.rb", 9, "block in run")],
    ),
    "reversed ruby": (
        "\t2: from c.rb:1:in `c'\n\t1: from b.rb:2:in `b'\na.rb:3:in `a': no (KeyError)",
        [("a.rb", 3, "a"), ("b.rb", 2, "b"), ("c.rb", 1, "c")],
    ),
    ".net": (
        "   at App.Db.Open(String name) in C:\\My App\\Db.cs:line 42\n   bei App.Main() in /a/P.cs:Zeile 7.",
        [("C:\\My App\\Db.cs", 42, "App.Db.Open"), ("/a/P.cs", 7, "App.Main")],
    ),
    "gdb": (
        """#0  0x00007f in raise () from /lib/libc.so.6
#1  parse (s=0x1 "at a.c:1") at lib/parse.c:12
#2  0x000055 in main (argc=1,
    argv=0x7ff) at ../main.c:30""",
        [("", None, "raise"), ("lib/parse.c", 12, "parse"), ("../main.c", 30, "main")],
    ),
    "no symbols": (
        "#4  0x00007f in resolve\n==1==    by 0x48E1: url_new (in /lib/liburl.so.4)",
        [("", None, "resolve"), ("", None, "url_new")],
    ),
    "sanitizers": (
        """a.c:3:9: runtime error: overflow
    #0 0x4f in ns::Buf::get(int, char) const /src/buf.cc:8:3
    #1 worker pool.c:5 (app+0x12)
==1==    by 0x4005: main (main.c:6)""",
        [("a.c", 3, ""), ("/src/buf.cc", 8, "ns::Buf::get"), ("pool.c", 5, "worker"), ("main.c", 6, "main")],
    ),
}
PREFIXES = ["", "> ", "web-1  | ", "2025-01-02T03:04:05.678Z ", "Jan  2 03:04:05 host app[12]: ", "[ERROR] "]


@pytest.mark.parametrize("name", TRACES)
def test_a_trace_reads_the_same_however_it_was_pasted(name):
    text, frames = TRACES[name]
    assert read_trace(text) == frames
    rng = random.Random(name)
    for _ in range(30):
        prefix, end = rng.choice(PREFIXES), rng.choice(["\n", "\r\n", "  \n", "\n\n"])
        paint = rng.choice(["{}", "\x1b[1;31m{}\x1b[0m"]).format
        assert read_trace(end.join(prefix + paint(line) for line in text.splitlines())) == frames


PRINTED = {
    path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("traces").iterdir())
}
"""By Vitest 3, Node 20, PHP 8 and Python 3."""
FILES = ["src/cart.js", "src/cart.test.js", "app.mjs", "g.py", "a.php"]
TEXTS = {name: text for name, (text, _) in TRACES.items()} | PRINTED


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("vitest", "cart.js:2 cart.js:5 cart.test.js:4 cart.js:6 cart.js:10 cart.test.js:7"),
        ("vitest-colour", "cart.js:2 cart.js:5 cart.test.js:4 cart.js:6 cart.js:10 cart.test.js:7"),
        ("vitest-json", "cart.js:6 cart.test.js:4 cart.js:10 cart.test.js:7"),
        ("node", "cart.js:2 cart.js:5 app.mjs:3 cart.js:6 cart.js:10 app.mjs:4 app.mjs:5"),
        ("node-colour", "cart.js:2 cart.js:5 app.mjs:3 cart.js:6 cart.js:10 app.mjs:4 app.mjs:5"),
        ("python", "g.py:2 g.py:5 g.py:7 g.py:14 g.py:9 g.py:17 g.py:21"),
        ("php", "a.php:3 a.php:5 a.php:11 a.php:6 a.php:10"),
    ],
)
def test_what_real_tools_print_has_the_root_cause_first(name, lines):
    frames = locate(read_trace(PRINTED[name]), FILES)
    assert list(dict.fromkeys(f"{Path(frame.path).name}:{frame.line}" for frame in frames)) == lines.split()


@pytest.mark.parametrize("name", sorted(TEXTS.keys() - {"vitest-json"}))
def test_a_json_log_gives_the_same_frames(name):
    text = TEXTS[name]
    record = json.dumps({"level": 50, "stack": text, "pid": 1})
    logs = [
        record,
        record.partition('", "pid"')[0],
        f"12:00:01 web | {record}".replace("/", "\\/"),
        json.dumps({"log": record + "\n"}),
        json.dumps({"trace": text.splitlines()}, indent=1),
        "\n".join(json.dumps({"log": line + "\n", "stream": "stderr"}) for line in text.splitlines()),
        "level=error stack=" + json.dumps(text + "\n"),
    ]
    for log in logs:
        assert read_trace(log) == read_trace(text)


def test_mutated_and_cut_off_traces_are_read_or_refused():
    rng, read = random.Random(1), 0
    pieces = ['"', "\\", "\\u", "\\ud800", "\x1b[", "\n", ":", "(", "9" * 30, "\0", " at ", '":"', "\u276f "]
    for _ in range(400):
        text = rng.choice(list(TEXTS.values()))
        text = rng.choice([text, json.dumps({"stack": text})])
        for _ in range(rng.randrange(6)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) * rng.choice([1, 1, 50]) + text[at + rng.randrange(9) :]
        try:
            frames = read_trace(text[: rng.randrange(2 * len(text))])
        except JitError as error:
            assert "no stack frame" in str(error)
            continue
        read += 1
        assert all(frame.path in FILES and (frame.line or 1) > 0 for frame in locate(frames, FILES))
    assert read > 200


def test_a_trace_in_a_json_log():
    line = r'{"error": "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    g()"}'
    assert read_trace(line) == [("a.py", 1, "f")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no stack frame"),
        ("It broke at 12:30:01", "no stack frame"),
        ("x" * (MAX_CHARACTERS + 1), "over"),
    ],
    ids=["empty", "prose", "huge"],
)
def test_a_refusal_is_one_line(text, message):
    with pytest.raises(JitError, match=rf"\A.*{message}.*\Z"):
        read_trace(text)


def test_damaged_traces_give_only_the_repositorys_files():
    rng = random.Random(0)
    whole = "\n".join(text for text, _ in TRACES.values())
    paths = {"a.py", "src/a.rs", "dec/decoder.go", "lib/parse.c", "main.c"}
    for _ in range(100):
        starts = rng.choices(range(len(whole)), k=30)
        text = "".join(whole[start : start + rng.randrange(80)] for start in starts)
        found = locate(read_trace(text + "\n#0 f () at lib/parse.c:1"), paths)
        assert found
        assert all(frame.path in paths and (frame.line or 1) > 0 for frame in found)


@pytest.mark.parametrize(
    ("paths", "cases"),
    [
        (
            "src/app/__init__.py src/app/utils.py src/app/_vendor/__init__.py "
            "src/app/_vendor/six/a.py utils.py",
            {
                "C:\\venv\\Lib\\site-packages\\app\\utils.py": "src/app/utils.py",
                "/venv/lib/python3.12/site-packages/app/utils.py": "src/app/utils.py",
                "/venv/lib/python3.12/site-packages/other/utils.py": None,
                "/venv/lib/python3.12/site-packages/six/a.py": None,
                "/usr/lib/python3.12/email/utils.py": None,
            },
        ),
        (
            "core/src/org/x/List.java",
            {"org/x/List.java": "core/src/org/x/List.java", "com/x/List.java": None},
        ),
        (
            "index.js lib/router.js",
            {
                "/app/node_modules/mine/lib/router.js": "lib/router.js",
                "/app/node_modules/other/index.js": None,
                "/app/index.js": None,
            },
        ),
        (
            "src/index.js 'src/a b.js'",
            {
                "file:///app/src/a%20b.js": "src/a b.js",
                "/app/node_modules/debug/src/index.js": None,
                "node:internal/src/index.js": None,
            },
        ),
        ("packages/ui/src/a.js", {"/app/node_modules/@x/ui/src/a.js": "packages/ui/src/a.js"}),
        (
            "dec/read.go client.go vendor/x.org/v/v.go",
            {
                "/go/pkg/mod/x.org/mine@v1.2.0/dec/read.go": "dec/read.go",
                "/go/pkg/mod/x.org/other@v1.0.0/client.go": None,
            },
        ),
        (
            "main.go cmd/root.go dec/read.go",
            {
                "/go/src/x.org/other/cmd/root.go": None,
                "/go/src/x.org/mine/dec/read.go": "dec/read.go",
                "/go/src/x.org/mine/main.go": "main.go",
            },
        ),
        ("vendor/x.org/v/v.go", {"/b/vendor/x.org/v/v.go": "vendor/x.org/v/v.go"}),
        (
            "lib/a.c lib/util.c tools/util.c lib/raise.c x/b.c y/b.c",
            {"../lib/a.c": "lib/a.c", "util.c": "lib/util.c", "../sysdeps/unix/raise.c": None, "b.c": None},
        ),
    ],
)
def test_frames_are_found_among_the_files(paths, cases):
    frames = [Frame(path, 1, path) for path in cases]
    assert locate(frames, shlex.split(paths)) == [(file, 1, path) for path, file in cases.items() if file]


def test_gos_own_library_is_left_out():
    frames = [Frame("/opt/x/src/net/http/server.go", 1, "net/http.(*conn).serve")]
    assert locate(frames, ["server.go", "http/server.go"]) == []
