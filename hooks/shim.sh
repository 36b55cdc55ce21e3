#!/bin/sh
# Written by `jitpredict install`, which may write it anew. Put your own lines in the hook, not here.
# A line in the hook hands over to this script, which runs the rest of that hook and then jitpredict.
# Scoring uses only shell built-ins and git: graphical clients run hooks with a bare PATH.
@VARIABLES@
caller=
case $1 in --from-*) caller=${1#--from-}; shift ;; esac
hook=$1
shift

nothing_ran_before() {
    while read -r line; do
        case $line in
            '' | '#'*) ;;
            'case $0 in '*' --from-shell '*) return 0 ;;
            *) return 1 ;;
        esac
    done <"$hook"
}

# A caller that names its language runs what this script prints.
if [ "$caller" = shell ] && nothing_ran_before; then
    echo 'exec "${0%/*}/.jitpredict-'"$stage"'" "$0" "$@"'
    exit
fi

refs=
if [ "$stage" = pre-push ]; then
    while IFS= read -r line; do refs="$refs$line
"; done
fi

# A step may end without reading, and printf would complain of the closed pipe.
with_input() {
    if [ "$stage" = pre-push ]; then printf %s "$refs" 2>/dev/null | "$@"; else "$@"; fi
}

# The hook is under way and goes on by itself, so it needs the input that was read here.
answer_caller() {
    if [ "$caller" = shell ]; then
        [ "$1" = 0 ] || echo "exit $1"
        [ -z "$refs" ] || printf '%s\n' "exec <<'END'" "${refs}END"
    else
        [ "$1" = 0 ] || echo "raise SystemExit($1)"
        [ -z "$refs" ] || printf '%s\n' "import os, tempfile; file = tempfile.TemporaryFile()" \
            "file.write(bytes.fromhex('''$(printf %s "$refs" | od -An -v -tx1)'''))" \
            "file.seek(0); os.dup2(file.fileno(), 0)"
    fi >&3
}

if [ -n "$caller" ]; then
    exec 3>&1 >&2
    trap 'answer_caller $?' EXIT
fi

run_hook() {
    [ -z "$caller" ] || return 0
    case $hook in /* | ?:*) inside=$hook ;; *) inside=$PWD/$hook ;; esac
    JITPREDICT_INSIDE=$inside "$hook" "$@"
}

# Git LFS writes its hooks only into free slots, and stops at the first that is taken.
run_lfs() {
    [ -n "$for_lfs" ] || return 0
    [ -d "$(git rev-parse --git-common-dir)/lfs" ] || git config lfs.storage >/dev/null || return 0
    git config filter.lfs.clean >/dev/null || return 0
    if [ -n "$python" ] && [ ! -e "${0%/*}/post-merge" ]; then
        git -c core.hooksPath="$0.lfs" lfs update && mv -n "$0.lfs/post-checkout" "$0.lfs/post-merge" "${0%/*}"
        rm -rf "$0.lfs"
    fi </dev/null >/dev/null 2>&1
    git lfs "$stage" "$@"
}

run_jitpredict() {
    # Other repositories may use this folder, so each one says for itself whether it wants the hook.
    if [ -z "$python" ]; then
        wanted="$(git rev-parse --git-common-dir)/jitpredict-hooks/$stage"
        [ -f "$wanted" ] || return 0
        . "$wanted"
    fi
    if [ -x "$python" ] && [ -d "$packages/jitpredict" ]; then
        set -- "$python" -I -S -c "$start" "$packages" hook "$stage" "$@"
    else
        case $(command -v jitpredict) in
            /*) set -- jitpredict hook "$stage" "$@"; unset PYTHONPATH ;;
            *) echo "jitpredict: not scored: it is no longer installed; install it again, or delete ${for_lfs:+$hook and }$0"; return 0 ;;
        esac
    fi
    # A crash of Python exits 1, so a deliberate block has a status of its own.
    JITPREDICT_BLOCK_STATUS=77 "$@"
}

status=0
if [ -z "$JITPREDICT_PROBE" ]; then
    with_input run_hook "$@" && with_input run_lfs "$@"
    status=$?
    [ $status = 0 ] || [ "$stage" = post-commit ] || exit $status
fi
(with_input run_jitpredict "$@") >&2 3>&-
ended=$?
case $ended in
    0) ;;
    77) exit 1 ;;
    *) echo "jitpredict: not scored: it ended with status $ended; run \`jitpredict doctor\`" >&2 ;;
esac
exit $status
