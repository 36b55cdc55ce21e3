"""File extensions, each with the name of its comment syntax ("" where `syntax` has none for it)."""


def _by_extension(**families: str) -> dict[str, str]:
    return {
        extension: "" if family == "other" else family
        for family, extensions in families.items()
        for extension in extensions.split()
    }


# Programming languages: these files can be production code.
LANGUAGES = _by_extension(
    c="""c h cc cpp cxx c++ cppm ixx hh hpp hxx h++ inl ipp tcc tpp cu cuh m mm ino java cs kt kts scala sc
        swift rs zig d v sv svh vala glsl hlsl vert frag metal wgsl cl y yy l proto thrift aj xs move""",
    go="go",
    javascript="""js jsx mjs cjs ts tsx mts cts es6 dart groovy gvy gy gsh sol hx as qml cls trigger res gleam
        bicep""",
    component="vue svelte astro",
    php="php phtml hack tf hcl",
    python="py pyi pyw pyx pxd vy",
    elixir="ex exs",
    hash="r nim cr coffee gd tcl awk raku rego",
    julia="jl",
    ruby="rb rake",
    shell="sh bash zsh ksh fish",
    perl="pl pm",
    powershell="ps1 psm1",
    sql="sql pls plsql pks pkb plb pck",
    lua="lua luau",
    haskell="hs elm purs",
    ada="adb ads vhd vhdl",
    lisp="clj cljs cljc el lisp scm rkt asm",
    erlang="erl hrl escript",
    fortran="f90 f95 f03 f08",
    basic="vb vbs bas",
    ocaml="ml mli",
    fsharp="fs fsi fsx pas dpr",
    markup="erb ejs jsp aspx cshtml razor heex eex twig jinja hbs xsl xslt",
    other="""s f for f70 f77 ftn fpp cob cbl cobol ttcn st bat cmd vim haml slim pug inc j2 jinja2 liquid
        gotmpl""",
)

# Data, style and build files whose comments are known too.
OTHER_FORMATS = _by_extension(
    shell="yml yaml toml cmake mk am ac nix makefile dockerfile",
    python="bzl bazel",
    ruby="gemspec gemfile rakefile",
    javascript="gradle jsonc json5 scss less",
    css="css",
    markup="html htm xhtml xml svg",
)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PYTHON = word_set("py pyi pyw pyx pxd")
ALSO_BINARY = word_set("ts mts res")
SHELL = word_set("sh bash zsh ksh fish")
JAVASCRIPT = word_set("js jsx mjs cjs ts tsx mts cts vue svelte astro")
WITH_TAGS = word_set("js jsx mjs tsx vue svelte astro")
# Re-indenting a line of these changes what it means.
INDENTED = PYTHON | word_set(
    "bzl bazel yml yaml hs elm purs fs fsi fsx nim coffee gd haml slim pug sass styl mk am makefile"
)
PREPROCESSED = word_set(
    "c h cc cpp cxx c++ cppm ixx hh hpp hxx h++ inl ipp tcc tpp cu cuh m mm ino glsl hlsl metal"
)
# A function of these begins with its type, not with a keyword.
DECLARED_BY_TYPE = PREPROCESSED | word_set("java cs dart d vala groovy")
OPTIONAL_SEMICOLONS = JAVASCRIPT | word_set("kt kts swift scala groovy go lua luau rb rs")
DEFINING = frozenset(
    b"def func fn function class struct type interface public private protected static".split()
)


def extension(path: str) -> str:
    """The extension, or the whole name of a file such as Makefile."""
    return path.rpartition(".")[2].rpartition("/")[2].lower()
