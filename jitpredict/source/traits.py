"""What can be true of a language. `languages` says of which it is true."""

from enum import StrEnum, auto


class Trait(StrEnum):
    # How it is written.
    BLOCKS_BY_INDENTATION = auto()
    """Its blocks are found by their indentation, whether or not a word such as `end` closes them."""
    INDENTATION_MATTERS = auto()
    DECLARED_BY_TYPE = auto()
    """A function begins with its type, not with a keyword."""
    BARE_METHODS = auto()
    """A name and brackets before a block are enough to define a function."""
    BARE_CALLS = auto()
    """Words alone, without brackets, make a call."""
    DIRECTIVES = auto()
    """A line that begins with `#` is for a preprocessor, and `#if 0` switches code off."""
    OPTIONAL_SEMICOLONS = auto()
    INLINE_TESTS = auto()
    """Tests stand among the code, under `#[test]` or `#[cfg(test)]`."""
    MARKUP_IN_CODE = auto()
    """Tags may stand where a value does, as in JSX."""
    CODE_IN_MARKUP = auto()
    """The file is a page, and its code stands in `<script>` and in braces."""
    TEMPLATE = auto()
    """It is text, with code only between marks such as `<% %>`."""
    MANAGES_MEMORY = auto()
    SHARES_ITS_EXTENSION = auto()
    """Binary files of another kind, such as videos, have the same extension."""
    LINE_ENDS_MATTER = auto()
    """A carriage return becomes part of the last word of its line."""

    # What a formatter may change without changing the meaning. A language without these gets no allowance.
    FREE_SPACES = auto()
    SPACE_MAKES_AN_ARGUMENT = auto()
    """`a -b` is a call and `a - b` is not, however free other spaces are."""
    FREE_SPACES_AROUND_DECLARATIONS = auto()
    """In a style sheet. Those in a selector or a value matter."""
    FREE_SPACES_AROUND_REDIRECTIONS = auto()
    FREE_INDENTATION = auto()
    FREE_LINE_BREAKS = auto()
    BREAKS_IN_BRACKETS = auto()
    BREAKS_AFTER_AN_OPERATOR = auto()
    BREAKS_BEFORE_AN_OPERATOR = auto()
    BREAKS_BETWEEN_MEMBERS = auto()
    """In the declaration of a type, a line break does the work of a semicolon."""
    SEMICOLON_OR_LINE_BREAK = auto()
    TRAILING_COMMA = auto()
    TUPLE_OF_ONE = auto()
    """Its trailing comma is not optional."""
    BRACKETS_AROUND_A_WHOLE = auto()
    BRACKETS_THAT_PRECEDENCE_IMPLIES = auto()
    BRACKETS_OF_A_LAST_CALL = auto()
    EITHER_QUOTE = auto()
    EITHER_QUOTE_AROUND_PLAIN_TEXT = auto()
    ADJACENT_STRINGS = auto()
    STRINGS_JOINED_BY_A_PLUS = auto()
    DOCSTRINGS = auto()
    SPELLING_OF_NUMBERS = auto()
    QUOTED_KEYS = auto()
    LEADING_BAR_OF_A_UNION = auto()
    ORDER_OF_IMPORTS = auto()
    IMPORTING_RUNS_CODE = auto()
    """So the order of imports is layout only within a formatter's run."""
