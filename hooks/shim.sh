#!/bin/sh
# Written by `jitpredict install`. To change this hook, run `jitpredict uninstall` first.
# Only shell built-ins and git are used: graphical clients run hooks with a bare PATH.
set +e
@VARIABLES@
kept="${0%/*}/$stage.before-jitpredict"

# A kept hook that runs "$0" again means itself.
[ "$JITPREDICT_INSIDE" != "$0" ] || exec "$kept" "$@"

refs=
if [ "$stage" = pre-push ]; then
    while IFS= read -r line; do refs="$refs$line
"; done
fi

with_input() {
    if [ "$stage" = pre-push ]; then printf %s "$refs" | "$@"; else "$@"; fi
}

run_kept() {
    if [ -n "$kept_shell" ]; then  # Sourcing leaves $0 as it was, for scripts that go by their own name.
        JITPREDICT_INSIDE="$0" JITPREDICT_KEPT="$kept" $kept_shell -c '. "$JITPREDICT_KEPT"' "$0" "$@"
    else
        "$kept" "$@"
    fi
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
            *) echo "jitpredict: not scored: it is no longer installed; install it again, or delete $0"; return 0 ;;
        esac
    fi
    # A crash of Python exits 1, so a deliberate block has a status of its own.
    JITPREDICT_BLOCK_STATUS=77 "$@"
}

status=0
if [ -x "$kept" ] && [ -z "$JITPREDICT_PROBE" ]; then
    with_input run_kept "$@"
    status=$?
    [ $status = 0 ] || [ "$stage" = post-commit ] || exit $status
fi
(with_input run_jitpredict "$@") >&2
ended=$?
case $ended in
    0) ;;
    77) exit 1 ;;
    *) echo "jitpredict: not scored: it ended with status $ended; run \`jitpredict doctor\`" >&2 ;;
esac
[ $status = 0 ] || exit $status
# End of jitpredict's hook.
