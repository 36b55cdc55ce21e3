"""The words that mark a fix, a chore or a commit at fault. Other wording is left to `fix_classifier`.

Entries are lower-case and separated by spaces; `_` joins the words of a phrase. Punctuation in a message
counts as a space, and apostrophes are dropped: "doesn't" is `doesnt`.
"""

RULES = {
    # In the subject's prefix: `fix(parser):`, `BUG/MINOR:`, `[bugfix]`, or a branch's name.
    "fix type": "fix fixes fixed bug bugs bugfix bugfixes hotfix regression security",
    # After `BUG/`: the author has graded the defect, so even a typo counts.
    "severity": "minor medium major critical",
    # The start of the first prefix. It overrides every later word.
    "other type": """feat feature features refactor refactoring chore style perf enh enhancement improvement
        maint mnt sty rel release dep deps cleanup optim minor medium major wip task""",
    # Anywhere in the prefix: the part of the project that changed ships no code.
    "other area": """doc docs documentation readme changelog man manpage md rst test tests testing tst regtest
        regtests runtests selftests unittest e2e ci gha travis appveyor circleci cirrus build bld cmake
        configure makefile autotools winbuild lint typo typos example examples bench benchmark benchmarks deps
        release_notes known_bugs""",
    # The same, but in `fix(todo):` it is a part of the product.
    "other area, untyped": "workflow workflows todo thanks faq",
    # Anywhere in the subject: it says that it fixes something.
    "fix": """fix fixes fixed fixing bugfix bugfixes hotfix bug bugs buggy defect repair repairs repaired
        unbreak workaround work_around resolve_issue resolves_issue resolved_issue behoben behebt corrige
        corrigido corrigindo corregido corregir correction_du corretto naprawa""",
    # In the subject: harm that only a defect does.
    "harm": """crash crashes crashed crashing segfault segfaults segv sigsegv segmentation_fault npe npes
        nullpointerexception null_pointer_exception null_deref null_dereference pointer_dereference leak leaks
        leaked leaking memleak deadlock deadlocks livelock hang hangs race_condition data_race use_after_free
        uaf double_free overflow overflows underflow overrun overread out_of_bounds infinite_loop
        infinite_recursion endless_loop busy_loop corruption corrupts regression regressed vulnerability cve
        xss off_by_one division_by_zero divide_by_zero uninitialized uninitialised data_loss
        undefined_behavior undefined_behaviour""",
    # With these, "fixed" and "bug" mean something else.
    "false friend": """fixed_size fixed_width fixed_length fixed_point a_fixed use_fixed the_fixed bug_report
        bug_reports bug_tracker""",
    # The subject's first word: new work or tidying, whatever the body says.
    "new work": """add adds added adding implement implements implemented introduce introduces support create
        new refactor refactored refactoring rename renamed move moved cleanup clean tidy simplify bump upgrade
        release prepare deprecate document documented test tests optimize optimise extract provide expose
        improve improved""",
    # In such a subject, a fix all the same.
    "fix within new work": """fixes and_fix to_fix add_missing added_missing adds_missing to_avoid to_prevent
        workaround null_check nil_check fix_for fix_bug fix_crash""",
    # Anywhere in the subject: no defect, unless it also names harm.
    "chore": """typo typos spelling misspelling misspelled misspellings grammar wording javadoc javadocs
        docstring docstrings godoc rustdoc jsdoc phpdoc readme changelog documentation lint linter linting
        golint eslint pylint flake8 pep8 mypy pyright clippy rubocop checkstyle checksrc findbugs spotbugs pmd
        gofmt rustfmt prettier codespell code_style coding_style compiler_warning
        compiler_warnings build_warning build_warnings compile_warning compile_warnings merge_conflict
        merge_conflicts broken_link broken_links dead_link dead_links travis appveyor ci cosmetic
        autopep8 docblock docblocks phpstan psalm readthedocs unused_import unused_imports
        unused_variable""",
    # Anywhere in the subject: no defect, even if it names harm.
    "test only": """flaky flakey flakiness in_test in_tests in_the_test in_the_tests in_unit_test
        in_unit_tests in_example in_examples in_docs in_the_docs add_test add_tests added_test added_tests
        add_a_test add_regression_test in_the_unit_tests add_unit_test""",
    # Before the subject's first "clause" word: the thing that was fixed is not the product's behaviour.
    "chore object": """test tests testcase testcases unittest unittests doc docs warning warnings build builds
        compile compilation example examples benchmark benchmarks coverage pom makefile annotation annotations
        guide tutorial copyright""",
    # The same, unless another word says what of the product is meant: "fix date formatting"...
    "maybe chore object": """comment comments style formatting indentation indent whitespace override import
        imports sample license markdown website cs""",
    # ...which these do not.
    "vague": """fix fixes fixed fixing a an the some few more minor small up all code source file files header
        headers order ordering sorting path paths statement statements issue issues error errors problem
        problems nit nits violation violations bad wrong incorrect broken missing inconsistent outdated
        trailing duplicate link links year text correct corrected""",
    "test noun": "test tests testcase testcases unittest unittests doc docs",
    "clause": "when while if with without and for on after by that which causing caused so to from during",
    # What follows these is a second change: "Fix the parser and its tests", "Fix the parser, add tests".
    "next change": "and add added also",
    # After a "chore object", these make it the product's behaviour again: "fix comment parsing".
    "behaviour": "handling parsing parser detection logic",
    # A subject that opens with the first or holds the second is a fix only if it says so itself.
    "reworking": "update updated use remove removed make replace change changed allow",
    "tidying": """unnecessary unneeded needless useless redundant unused deprecate deprecated private static
        final""",
    # Merging one of these says nothing about the commits on it.
    "long-lived branch": "main master trunk develop development dev next stable maint maintenance release",
    # The words before a hash that name it as the commit at fault.
    "at fault": """fixes fix fixed fixing reverts revert reverted reverting regression regressed introduced
        broken broke breakage caused bug bisected culprit bad_commit""",
    # The same, but only in a message that is a fix on other grounds.
    "at fault in a fix": "follow_up followup since after added mistake oversight fallout due missed",
    # The word after a hash that names it as the commit at fault.
    "did harm": """broke breaks regressed inadvertently unintentionally accidentally mistakenly incorrectly
        wrongly forgot""",
    "did harm in a fix": "introduced introduces caused causes missed",
    # Beside a hash that opens a fix's message: that commit is not the cause.
    "innocent": """fixed fixes fix uncovered revealed exposed see ref refs refer picked backport backported
        cherry was is for upstream""",
    # Between "fixed" or "reverted" and a hash: that commit is the cure.
    "means": "in by with from",
    # Words that may stand between those words and the hash.
    "filler": """commit commits in by from with since to of for the a an this that was is at my git rev
        revision sha change changeset patch pr dev rc version recent recently previous earlier back up
        partially brought landed came born via probably part as following parent me""",
    # The words before a pull request's number that name it as the cause.
    "request at fault": """revert reverts reverted reverting regressed regressed_in regressed_by
        regression_in regression_from regression_since regression_of regression_by regression_after
        regressions_from broken_by broken_in broken_since broke_in broke_with bisected_to culprit culprit_is
        regressed_with caused_by bug_from fallout_from""",
    # The same, but only in a message that is a fix on other grounds.
    "request at fault in a fix": "introduced_in introduced_by introduced_with introduced_via",
    # Words that may stand between those words and the number.
    "request filler": "pr mr pull merge request the my change changes commit",
    # Before a number that is an issue or the cure, whatever follows it.
    "cites an issue": "fix fixes fixed fixing close closes closed resolve resolves resolved issue bug see",
}
