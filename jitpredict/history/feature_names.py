"""The features, in the order in which they are stored. A released name keeps its meaning: models use it."""

KAMEI = ("ns", "nd", "nf", "entropy", "la", "ld", "lt", "fix", "ndev", "age", "nuc", "exp", "rexp", "sexp")
CONTENT = (
    *("code_la", "code_ld", "code_files", "logic_lines", "new_words", "spread"),
    *("branches", "calls", "assignments", "nesting"),
)
PLACE = (
    *("file_fixes", "file_heat", "file_lines", "fix_density", "fix_exposure", "young_exposure"),
    "fix_concentration",
)
PROJECT = ("project_fix_rate", "project_heat", "depth")
LOGIC = (
    *("logic_la", "logic_ld", "logic_files", "logic_words", "logic_spread"),
    *("conditions_added", "conditions_removed", "memory_lines", "logic_fix_exposure", "logic_young_exposure"),
)
REWORK = (
    *("old_logic_ld", "commits_replaced", "settled_exposure", "fixes_reworked", "logic_file_authors"),
    *("logic_file_fixes", "logic_fix_density", "logic_fix_share", "logic_calls", "logic_nesting"),
)
BUILD = ("build_la", "build_ld", "build_files", "build_bumps")
NAMES = (*KAMEI, *CONTENT, *PLACE, *PROJECT, *LOGIC, *REWORK, *BUILD)
CODE_SIZES, BUILD_SIZES = ("code_la", "code_ld"), ("build_la", "build_ld")
"""A change has something to score if any of these is above 0."""
CODE_LA, CODE_LD = NAMES.index("code_la"), NAMES.index("code_ld")

FIX_UNKNOWN = 0.25
"""FIX while there is no message, as at pre-commit. Models are trained with it hidden in some rows."""
