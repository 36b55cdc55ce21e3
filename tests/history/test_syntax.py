import random

import pytest

from jitpredict.history.languages import LANGUAGES, OTHER_FORMATS
from jitpredict.history.syntax import indentation_matters, strip_comments


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("a.c", "a; /* x\n y */ b; // z\n", "a; \n b; \n"),
        ("a.c", "a;\n/* open\nmore", "a;\n\n"),
        ("a.c", "still a comment\n   here. */\nb;", "\n\nb;"),
        ("a.c", "c = '\"'; // x\r\n", "c = '\"'; \r\n"),
        ("a.c", "   this is the middle of a\n   comment", "\n"),
        ("A.java", " * Returns it.\n *\n * @param a b", "\n\n"),
        ("A.java", " * x\n */\nint a;", "\n\nint a;"),
        ("a.rs", "fn f<'a>(x: &'a u8) {} // it's", "fn f<'a>(x: &'a u8) {} "),
        ("a.js", "a = '//'; // x", "a = '//'; "),
        ("a.py", "a = '#'  # it's\nb", "a = '#'  \nb"),
        ("a.py", 'def f():\n    """Doc.\n\n    # More\n    """\n    a', "def f():\n    \n\n\n\n    a"),
        ("a.py", 'def f():\n    """\n    Doc', "def f():\n    \n"),
        ("a.py", '    Ends here.\n    """\n    a = 1', "\n\n    a = 1"),
        ("a.py", '    """\n    self.a += 1', "\n    self.a += 1"),
        ("a.py", "    Sends the request and waits\n    for it.", "\n"),
        ("a.py", "    :param a: b", ""),
        ("a.rb", 'a "#{b}" # c\n=begin\nd\n=end\ne', 'a "#{b}" \n\n\n\ne'),
        ("a.sh", "echo $# ${a#b} # c", "echo $# ${a#b} "),
        ("a.php", "#[Pure]\n$a; # b\n// c", "#[Pure]\n$a; \n"),
        ("a.sql", "SELECT '--' -- a", "SELECT '--' "),
        ("a.lua", "a --[[ b\nc ]] d -- e", "a \n d "),
        ("a.hs", "{-# INLINE f #-}\nf {- a -} = 1 -- b", "{-# INLINE f #-}\nf  = 1 "),
        ("a.jl", 'a\n"""\n    f(x)\n"""\nf(x) = 1 #= b =#', "a\n\n\n\nf(x) = 1 "),
        ("a.jl", '- `x`: a size\n"""\nfunction f(x)', "\n\nfunction f(x)"),
        ("a.jl", "Returns the size of `x`.", ""),
        ("a.pm", "a;\n\n=head1 B\n\n  c();\n\n=cut\nd;", "a;\n\n\n\n\n\n\nd;"),
        ("a.pm", "  c();\r\n=cut\r\nd;", "\n\r\nd;"),
        ("a.pm", "Returns the size of C<$x>.", ""),
        ("a.vue", "<a/><!-- b -->", "<a/>"),
        ("x.y/Makefile", "a: b # c", "a: b "),
    ],
)
def test_comments_go(path, text, code):
    assert strip_comments(path, text.encode()).decode() == code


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
        ("a.py", 'FROM t\n""", a)'),
        ("a.py", "for key, value in a:\n    with b, c as d:\n        del e"),
        ("a.jl", 'q = """\nthe text of a page\n"""\nf(q)'),
        ("a.pl", 'close(F) or die "it will not close";\nexit;'),
        ("a.pl", "print <<END;\nThis is the text of a page"),
        ("a.css", "a { color: #fff; background: url(//x/y) }"),
        ("a.unknown", "# a // b /* c */"),
    ],
)
def test_code_stays(path, text):
    assert strip_comments(path, text.encode()).decode() == text


def test_any_fragment_keeps_its_newlines_and_gains_nothing():
    tokens = (
        b"/* */ // # \" ' ` \\ \"\"\" ''' * -- {- -} (* *) <!-- --> =begin =end a ; \xe9 \0 --[[ ]]".split()
    )
    tokens += [b"=item", b"=cut", b"#=", b"=#", b"f("]
    tokens += [b"\n", b"\n", b"\r\n", b" ", b"it is the end of it"]
    chance = random.Random(0)
    for extension in {family: name for name, family in (LANGUAGES | OTHER_FORMATS).items()}.values():
        for _ in range(500):
            text = b"".join(chance.choices(tokens, k=chance.randrange(14)))
            code = strip_comments(f"a.{extension}", text)
            for before, after in zip(text.split(b"\n"), code.split(b"\n"), strict=True):
                remaining = iter(before)
                assert all(byte in remaining for byte in after), (extension, text)


def test_indentation():
    paths = ["a.py", "a.YML", "a.hs", "x/Makefile", "a.c", "a.py/b"]
    assert [indentation_matters(path) for path in paths] == [True] * 4 + [False] * 2
