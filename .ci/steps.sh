# Timed steps, for a bash script to source. A command may be a function.
#
#   step NAME COMMAND...     Runs it now. A failure ends the script.
#   beside NAME COMMAND...   Starts it in the background. Its output is shown if it fails.
#   await NAME...            Waits for those. A failure ends the script.
#
# However the script ends, it waits for what is still running, and prints the times.
set -euo pipefail

logs=$(mktemp -d)
declare -A running=()

timed() (
    name=$1 began=$SECONDS
    trap 'record "$name" "$began" $?' EXIT
    "${@:2}"
)

record() {
    local result=ok
    (($3 == 0)) || result=FAILED
    printf '%-20s %7d %7d  %s\n' "$1" "$2" $((SECONDS - $2)) "$result" >>"$logs/times"
}

step() {
    echo "== $1"
    timed "$@"
}

beside() {
    timed "$@" >"$logs/$1.log" 2>&1 &
    running[$1]=$!
}

await() {
    local name failed=0
    for name; do
        if ! wait "${running[$name]}"; then
            failed=1
            echo "== $name failed"
            cat "$logs/$name.log"
        fi
        unset 'running[$name]'
    done
    return "$failed"
}

finish() {
    local status=$?
    await "${!running[@]}" || status=1
    record total 0 "$status"
    printf '\n%-20s %7s %7s\n' step began seconds
    cat "$logs/times"
    rm -rf "$logs"
    exit "$status"
}
trap finish EXIT
