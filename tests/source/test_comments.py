import random

import pytest

from jitpredict.source.comments import comments_of, strip_comments
from jitpredict.source.languages import LANGUAGES, language_of
from jitpredict.source.traits import Trait

DOCSTRING = 'def f():\n    """Starts here.\n'


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("a.c", "a; /* x\n y */ b; // z\n", "a; \n b; \n"),
        ("a.c", "a;\n/* open\nmore", "a;\n\n"),
        ("a.c", "still a comment\n   here. */\nb;", "\n\nb;"),
        ("a.c", "c = '\"'; // x\r\n", "c = '\"'; \r\n"),
        ("A.java", " * Returns it.\n *\n * @param a b", "\n\n"),
        ("A.java", " * x\n */\nint a;", "\n\nint a;"),
        ("a.rs", "fn f<'a>(x: &'a u8) {} // it's", "fn f<'a>(x: &'a u8) {} "),
        ("a.js", "a = '//'; // x", "a = '//'; "),
        ("a.py", "a = '#'  # it's\nb", "a = '#'  \nb"),
        ("a.py", 'def f():\n    """Doc.\n\n    # More\n    """\n    a', "def f():\n    \n\n\n\n    a"),
        ("a.py", 'def f():\n    """\n    Doc', "def f():\n    \n"),
        ("a.rb", 'a "#{b}" # c\n=begin\nd\n=end\ne', 'a "#{b}" \n\n\n\ne'),
        ("a.sh", "echo $# ${a#b} # c", "echo $# ${a#b} "),
        ("a.php", "#[Pure]\n$a; # b\n// c", "#[Pure]\n$a; \n"),
        ("a.sql", "SELECT '--' -- a", "SELECT '--' "),
        ("a.lua", "a --[[ b\nc ]] d -- e", "a \n d "),
        ("a.hs", "{-# INLINE f #-}\nf {- a -} = 1 -- b", "{-# INLINE f #-}\nf  = 1 "),
        ("a.jl", 'a\n"""\n    f(x)\n"""\nf(x) = 1 #= b =#', "a\n\n\n\nf(x) = 1 "),
        ("a.pm", "a;\n\n=head1 B\n\n  c();\n\n=cut\nd;", "a;\n\n\n\n\n\n\nd;"),
        ("a.vue", "<a/><!-- b -->", "<a/>"),
        ("x.y/Makefile", "a: b # c", "a: b "),
    ],
)
def test_comments_go(path, text, code):
    assert strip_comments(language_of(path), text.encode()).decode() == code


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.c", "*p = 1;"),
        ("a.c", "    * b;"),
        ("a.c", "     * height\n     + 1;"),
        ("a.c", "#define N 3\n#include <a/b.h>"),
        ("a.c", 'u = "http://x"; v = "/* a */";'),
        ("a.c", 'a;\naccept("*/*");'),
        ("a.c", "static unsigned long int\nf(void)"),
        ("a.rs", "#[derive(Debug)]"),
        ("a.go", "//go:build linux"),
        ("a.js", "a;\nb = /x.*/\nc = /https?:\\/\\//; d = `//`"),
        ("a.js", "  * items () {\n    yield 1\n  }"),
        ("a.py", 'c = "#fff"; d = a // b'),
        ("a.py", 'q = """\n# kept\n"""'),
        ("a.py", 'run(\n    """SELECT 1"""\n)'),
        ("a.py", "for key, value in a:\n    with b, c as d:\n        del e"),
        ("a.jl", 'q = """\nthe text of a page\n"""\nf(q)'),
        ("a.pl", 'close(F) or die "it will not close";\nexit;'),
        ("a.pl", "print <<END;\nThis is the text of a page"),
        ("a.css", "a { color: #fff; background: url(//x/y) }"),
        ("a.unknown", "# a // b /* c */"),
    ],
)
def test_code_stays(path, text):
    assert strip_comments(language_of(path), text.encode()).decode() == text


@pytest.mark.parametrize(
    ("path", "pieces"),
    [
        (
            "a.py",
            ['"""Doc.\n\n# More\n"""', "q = '''\n# kept\n'''", 'f(\n"""\nA\n""")', 'a = \'"""\'', '# """'],
        ),
        ("a.ex", ['@doc """\n# A\nb c\n"""', 'q = """\n# kept\n"""', "a = 1 # b"]),
        ("a.jl", ['"""\n  f(x)\n\nA\n"""', 'q = """\nkept\n"""', "#= a\nb =#", "f(x) = 1"]),
        ("a.pm", ["=head1 A\n\n  b();\n=cut", "$a\n =b; # c"]),
        ("a.kt", ["/* a\nb\nc */", 'a = "/*"', "// /*", "a to b"]),
    ],
)
def test_a_fragment_with_its_lead_reads_as_in_the_whole_file(path, pieces):
    chance, syntax = random.Random(0), comments_of(language_of(path))
    for _ in range(300):
        content = ("x\n" + "\n".join(chance.choices(pieces, k=8)) + "\n").encode()
        lines, whole = content.split(b"\n"), syntax.strip_whole(content).split(b"\n")
        done, lead = 0, b""
        for start in sorted(chance.sample(range(1, len(lines)), 4)):
            done, lead = start, syntax.lead(lead + b"\n".join(lines[done:start]) + b"\n")
            code = syntax.strip(b"\n".join(lines[start:]), lead)
            assert code.split(b"\n") == whole[start:], (content, start)


def test_any_fragment_keeps_its_newlines_and_gains_nothing():
    tokens = (
        b"/* */ // # \" ' ` \\ \"\"\" ''' * -- {- -} (* *) <!-- --> =begin =end a ; \xe9 \0 --[[ ]]".split()
    )
    tokens += [b"=item", b"=cut", b"#=", b"=#", b"f("]
    tokens += [b"\n", b"\n", b"\r\n", b" ", b"it is the end of it"]
    chance = random.Random(0)
    for language in {each.notation: each for each in LANGUAGES}.values():
        for _ in range(500):
            text = b"".join(chance.choices(tokens, k=chance.randrange(14)))
            code = strip_comments(language, text)
            for before, after in zip(text.split(b"\n"), code.split(b"\n"), strict=True):
                remaining = iter(before)
                assert all(byte in remaining for byte in after), (language.name, text)


def test_indentation():
    paths = ["a.py", "a.YML", "a.hs", "x/Makefile", "a.c", "a.py/b"]
    assert [Trait.INDENTATION_MATTERS in language_of(path).traits for path in paths] == [True] * 4 + [
        False
    ] * 2


@pytest.mark.parametrize(
    ("path", "above", "text", "code"),
    [
        ("a.c", "/*\n", "   this is the middle of a\n   comment", "\n"),
        ("a.py", DOCSTRING, '    Ends here.\n    """\n    a = 1', "\n\n    a = 1"),
        ("a.py", DOCSTRING, '    """\n    self.a += 1', "\n    self.a += 1"),
        ("a.py", DOCSTRING, "    Sends the request and waits\n    for it.", "\n"),
        ("a.py", DOCSTRING, "    :param a: b", ""),
        ("a.py", 'run("""\n', 'FROM t\n""", a)', 'FROM t\n""", a)'),
    ],
)
def test_a_fragment_whose_opener_is_out_of_sight(path, above, text, code):
    syntax = comments_of(language_of(path))
    assert syntax.is_unclear(text.encode())
    assert syntax.strip(text.encode(), syntax.lead(above.encode())).decode() == code


def test_a_lead_stays_short_in_a_long_string():
    assert len(comments_of(language_of("a.py")).lead(b'x = """\n' + b"Some words.\n" * 10_000)) < 300
