"""The features in the order in which they are stored."""

KAMEI = ("ns", "nd", "nf", "entropy", "la", "ld", "lt", "fix", "ndev", "age", "nuc", "exp", "rexp", "sexp")
NAMES = (
    *KAMEI,
    *"""code_la code_ld branches loops exits errors nulls logic_lines code_bytes code_files code_edits rewrites inserted new_file_code new_words
edit_words calls assignments arithmetic strings members nesting indentation longest_line net_calls net_bytes net_branches moved comment_la test_la docs_la
file_fixes file_heat file_lines file_total_fixes file_changes file_density exposure heat_exposure density_exposure size_exposure young_exposure lonely
w_age w_fix w_heat w_born w_size w_share project_heat project_fix_share fix_concentration depth replaced_commits replaced_freshness replaced_foreign
message_words names_issue""".split(),
)
