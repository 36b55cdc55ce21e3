"""All that is known about languages, as one table. To add a language, add a row to `LANGUAGES`.

Start from `FREE_FORM` or `LINE_ENDED`, and from the notation of the language whose strings are most alike.
"""

from collections.abc import Iterable
from functools import lru_cache

from jitpredict.source import notation as n
from jitpredict.source.notation import Comment, Notation
from jitpredict.source.traits import Trait as T


class Language:
    def __init__(
        self,
        name: str,
        extensions: str,
        notation: Notation | None,
        traits: Iterable[T] = (),
        family: str = "",
        marks: bytes = b"",
        is_code: bool = True,
        header: bytes = b"",
    ) -> None:
        self.name = name
        self.extensions = extensions.split()
        """In lower case. A file without one, such as Makefile, is listed by its name."""
        self.notation = notation
        """Its comments and strings. Without them, each line is one token."""
        self.traits = frozenset(traits)
        self.family = family or name
        """The language whose keywords and tools it shares."""
        self.marks = marks
        """What begins an annotation of a declaration: `@`, `#` (as in `#[test]`) or `[`."""
        self.is_code = is_code
        """False for data, style and build files."""
        self.header = header
        """A pattern for the text before a function's brace, whose first group is the name.

        It is needed only if neither a keyword such as `func` nor a type comes before that name.
        """


_SPACED = {T.FREE_SPACES, T.FREE_INDENTATION, T.TRAILING_COMMA, T.BRACKETS_AROUND_A_WHOLE}
FREE_FORM = _SPACED | {T.FREE_LINE_BREAKS}
"""Layout means nothing, and a semicolon ends each statement."""
LINE_ENDED = _SPACED | {
    *(T.BREAKS_IN_BRACKETS, T.BREAKS_AFTER_AN_OPERATOR, T.SEMICOLON_OR_LINE_BREAK, T.OPTIONAL_SEMICOLONS)
}
"""A line break ends a statement that is complete."""

_TYPED = FREE_FORM | {T.DECLARED_BY_TYPE, T.BARE_METHODS}
_IMPORTS_RUN = {T.ORDER_OF_IMPORTS, T.IMPORTING_RUNS_CODE}
_C = _TYPED | _IMPORTS_RUN | {T.DIRECTIVES, T.ADJACENT_STRINGS, T.MANAGES_MEMORY}
_JAVA = _TYPED | {T.ADJACENT_STRINGS, T.STRINGS_JOINED_BY_A_PLUS, T.ORDER_OF_IMPORTS}
_JAVASCRIPT = {
    *(*LINE_ENDED, *_IMPORTS_RUN, T.BARE_METHODS, T.BREAKS_BEFORE_AN_OPERATOR, T.EITHER_QUOTE),
    *(T.BRACKETS_THAT_PRECEDENCE_IMPLIES, T.SPELLING_OF_NUMBERS, T.QUOTED_KEYS),
}
_TYPESCRIPT = _JAVASCRIPT | {T.LEADING_BAR_OF_A_UNION, T.BREAKS_BETWEEN_MEMBERS}
_INDENTED = {T.BLOCKS_BY_INDENTATION, T.INDENTATION_MATTERS}
_PYTHON = {
    *(*_INDENTED, *_IMPORTS_RUN, T.FREE_SPACES, T.BREAKS_IN_BRACKETS, T.SEMICOLON_OR_LINE_BREAK),
    *(T.TRAILING_COMMA, T.TUPLE_OF_ONE, T.BRACKETS_AROUND_A_WHOLE, T.BRACKETS_THAT_PRECEDENCE_IMPLIES),
    *(T.EITHER_QUOTE, T.ADJACENT_STRINGS, T.DOCSTRINGS, T.SPELLING_OF_NUMBERS),
}
_ELIXIR = LINE_ENDED | {
    *(T.BLOCKS_BY_INDENTATION, T.BARE_CALLS, T.SPACE_MAKES_AN_ARGUMENT, T.BRACKETS_OF_A_LAST_CALL)
}
_RUBY = _ELIXIR | {T.EITHER_QUOTE_AROUND_PLAIN_TEXT}
_SHELL = {
    *(T.BARE_CALLS, T.BARE_METHODS, T.LINE_ENDS_MATTER, T.FREE_INDENTATION, T.SEMICOLON_OR_LINE_BREAK),
    T.FREE_SPACES_AROUND_REDIRECTIONS,
}
_LUA = FREE_FORM - {T.BRACKETS_AROUND_A_WHOLE} | {
    *(T.BLOCKS_BY_INDENTATION, T.OPTIONAL_SEMICOLONS, T.BRACKETS_OF_A_LAST_CALL, T.EITHER_QUOTE)
}
_BARE = {T.BARE_CALLS}
_UNINDENTED = {T.FREE_INDENTATION}
_UNWRAPPED = _UNINDENTED | {T.FREE_LINE_BREAKS}
_STYLE = _UNWRAPPED | {T.FREE_SPACES_AROUND_DECLARATIONS}

# fmt: off
LANGUAGES = (
    Language("c", """c h cc cpp cxx c++ cppm ixx hh hpp hxx h++ inl ipp tcc tpp cu cuh m mm ino glsl hlsl
        metal""", n.C, _C),
    Language("java", "java", n.C, _JAVA, marks=b"@"),
    Language("csharp", "cs", n.C, _JAVA | {T.DIRECTIVES}, marks=b"["),
    Language("kotlin", "kt kts", n.C, LINE_ENDED | {T.ORDER_OF_IMPORTS}, marks=b"@"),
    Language("scala", "scala", n.C, LINE_ENDED - {T.FREE_INDENTATION}, marks=b"@"),
    Language("swift", "swift", n.C, LINE_ENDED | {T.SPACE_MAKES_AN_ARGUMENT, T.ORDER_OF_IMPORTS,
        T.DIRECTIVES}, marks=b"@"),
    Language("rust", "rs", n.C, FREE_FORM | {T.OPTIONAL_SEMICOLONS, T.TUPLE_OF_ONE, T.ORDER_OF_IMPORTS,
        T.MANAGES_MEMORY, T.INLINE_TESTS}, marks=b"#"),
    Language("go", "go", n.GO, LINE_ENDED | {T.SPELLING_OF_NUMBERS, T.ORDER_OF_IMPORTS, T.MANAGES_MEMORY}),
    Language("zig", "zig", n.C, FREE_FORM | {T.MANAGES_MEMORY}),
    Language("d", "d", n.C, _TYPED | {T.MANAGES_MEMORY}),
    Language("odin", "odin", n.C, LINE_ENDED | {T.MANAGES_MEMORY}, header=rb"(\w+) *:: *proc\b"),
    Language("vala", "vala", n.C, _TYPED),
    Language("protobuf", "proto", n.C, FREE_FORM),
    Language("like c", "sc v sv svh vert frag wgsl cl y yy l thrift aj xs move", n.C),
    Language("javascript", "js jsx mjs cjs", n.JAVASCRIPT, _JAVASCRIPT | {T.MARKUP_IN_CODE}, marks=b"@"),
    Language("typescript", "ts mts cts", n.JAVASCRIPT, _TYPESCRIPT | {T.SHARES_ITS_EXTENSION},
        "javascript", b"@"),
    Language("tsx", "tsx", n.JAVASCRIPT, _TYPESCRIPT | {T.MARKUP_IN_CODE}, "javascript", b"@"),
    Language("component", "vue svelte astro", n.COMPONENT, _JAVASCRIPT | {T.MARKUP_IN_CODE, T.CODE_IN_MARKUP},
        "javascript"),
    Language("dart", "dart", n.JAVASCRIPT, _TYPED | {T.EITHER_QUOTE}, marks=b"@"),
    Language("groovy", "groovy", n.JAVASCRIPT, LINE_ENDED | {T.DECLARED_BY_TYPE, T.BARE_METHODS,
        T.SPACE_MAKES_AN_ARGUMENT, T.EITHER_QUOTE_AROUND_PLAIN_TEXT}, marks=b"@"),
    Language("solidity", "sol", n.JAVASCRIPT, FREE_FORM | {T.EITHER_QUOTE}),
    Language("rescript", "res", n.JAVASCRIPT, {T.SHARES_ITS_EXTENSION}),
    Language("like javascript", "es6 gvy gy gsh hx as qml cls trigger gleam bicep", n.JAVASCRIPT),
    Language("php", "php phtml", n.PHP, FREE_FORM | {T.EITHER_QUOTE_AROUND_PLAIN_TEXT}, marks=b"#"),
    Language("hack", "hack", n.HCL),
    Language("terraform", "tf hcl", n.HCL, {T.FREE_INDENTATION}),
    Language("python", "py pyi pyw pyx pxd", n.PYTHON, _PYTHON, marks=b"@"),
    Language("vyper", "vy", n.PYTHON, _INDENTED, marks=b"@"),
    Language("ruby", "rb rake", n.RUBY, _RUBY),
    Language("crystal", "cr", n.HASHED, _RUBY, "ruby"),
    Language("elixir", "ex exs", n.ELIXIR, _ELIXIR),
    Language("r", "r", n.HASHED, LINE_ENDED | {T.BARE_CALLS, T.EITHER_QUOTE}),
    Language("nim", "nim gd", n.HASHED, _INDENTED | _BARE),
    Language("coffeescript", "coffee", n.HASHED, {T.INDENTATION_MATTERS, T.BARE_CALLS}),
    Language("like tcl", "tcl awk raku rego", n.HASHED, _BARE),
    Language("julia", "jl", n.JULIA, {T.FREE_INDENTATION, T.BLOCKS_BY_INDENTATION}),
    Language("shell", "sh bash zsh ksh fish", n.SHELL, _SHELL),
    Language("perl", "pl pm", n.PERL, {T.BARE_CALLS, T.FREE_INDENTATION, T.FREE_LINE_BREAKS,
        T.EITHER_QUOTE_AROUND_PLAIN_TEXT}),
    Language("powershell", "ps1 psm1", n.POWERSHELL, {T.BARE_CALLS, T.FREE_INDENTATION}),
    Language("sql", "sql", n.SQL, FREE_FORM | _BARE),
    Language("pl/sql", "pls plsql pks pkb plb pck", n.SQL, _BARE, "sql"),
    Language("lua", "lua luau", n.LUA, _LUA),
    Language("haskell", "hs elm purs", n.HASKELL, {T.INDENTATION_MATTERS, T.BARE_CALLS}),
    Language("ada", "adb ads vhd vhdl", Notation((n.DASHES,), (n.DOUBLE, n.CHARACTER)), _BARE),
    Language("lisp", "clj cljs cljc el lisp scm rkt asm",
        Notation((Comment(b";"),), (n.DOUBLE, n.CHARACTER), (n.LONG_DOUBLE,)), _BARE),
    Language("erlang", "erl hrl escript",
        Notation((Comment(b"%", condition=rb"(?<!\$%)"),), (n.DOUBLE, n.SINGLE), (n.LONG_DOUBLE,))),
    Language("fortran", "f90 f95 f03 f08",
        Notation((Comment(b"!", condition=rb"(?!\$)"),), (n.DOUBLE, n.SINGLE)), _BARE),
    Language("basic", "vb vbs bas", Notation((Comment(b"'"),), (n.RAW_DOUBLE,)), _BARE),
    Language("ocaml", "ml mli", n.FSHARP._replace(comments=(n.PAREN_STAR,)), _BARE),
    Language("fsharp", "fs fsi fsx", n.FSHARP, {T.INDENTATION_MATTERS, T.BARE_CALLS}),
    Language("pascal", "pas dpr", n.FSHARP, _BARE),
    Language("template", "erb ejs jsp aspx cshtml razor heex eex twig jinja hbs xsl xslt", n.MARKUP,
        {T.TEMPLATE}),
    Language("indented template", "haml slim pug", None, {T.INDENTATION_MATTERS, T.BARE_CALLS}),
    Language("other", "s f for f70 f77 ftn fpp cob cbl cobol ttcn st bat cmd vim inc j2 jinja2 liquid gotmpl",
        None, _BARE),

    Language("yaml", "yml yaml", n.SHELL, _INDENTED | _BARE, is_code=False),
    Language("make", "mk am makefile", n.SHELL, _INDENTED | _BARE, is_code=False),
    Language("settings", "toml cmake ac nix dockerfile", n.SHELL, _BARE | _UNINDENTED, is_code=False),
    Language("ini", "ini cfg conf properties env", Notation((n.HASH_WORD, n.SEMICOLON_LINE)), _BARE,
        is_code=False),
    Language("starlark", "bzl bazel", n.PYTHON, _INDENTED, is_code=False),
    Language("bundler", "gemspec gemfile rakefile", n.RUBY, _BARE, is_code=False),
    Language("gradle", "gradle", n.JAVASCRIPT, _UNINDENTED, is_code=False),
    Language("scss", "scss less", n.JAVASCRIPT, _STYLE, is_code=False),
    Language("json", "json jsonc json5", n.JAVASCRIPT, FREE_FORM, is_code=False),
    Language("css", "css", Notation((n.SLASH_STAR,), (n.DOUBLE, n.SINGLE)), _STYLE, is_code=False),
    Language("sass", "sass styl", None, {T.INDENTATION_MATTERS, T.BARE_CALLS}, is_code=False),
    Language("markup", "html htm xhtml svg", n.MARKUP, {T.TEMPLATE}, is_code=False),
    Language("xml", "xml csproj fsproj vbproj vcxproj props targets nuspec plist", n.MARKUP, _UNWRAPPED,
        is_code=False),
)
# fmt: on
SCRIPT = Language("script", "", n.SHELL, _BARE, is_code=False)
"""A file without an extension."""
UNKNOWN = Language("unknown", "", None, _BARE, is_code=False)

_BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions}
_NAMED_LIKE = {
    **{"dockerfile.": "dockerfile", "makefile.": "makefile", "cmakelists.txt": "cmake", "go.mod": "gradle"},
    **{"meson.": "cmake", "configure.in": "ac", "requirements": "cfg", ".env.": "env", ".": "cfg"},
}
"""If its extension is unknown, a file whose name begins so is written like one with that extension."""


def extension(path: str) -> str:
    """The extension, or the whole name of a file such as Makefile."""
    return path.rpartition(".")[2].rpartition("/")[2].lower()


@lru_cache(maxsize=4096)
def language_of(path: str) -> Language:
    has_extension = "." in path.rpartition("/")[2]
    name = path.rpartition("/")[2].lower()
    known = next((like for start, like in _NAMED_LIKE.items() if name.startswith(start)), "")
    return (
        _BY_EXTENSION.get(extension(path))
        or _BY_EXTENSION.get(known)
        or (UNKNOWN if has_extension else SCRIPT)
    )


def is_source(path: str) -> bool:
    """Whether its name is that of a file in a programming language."""
    return "." in path.rpartition("/")[2] and language_of(path.removesuffix(".in")).is_code
