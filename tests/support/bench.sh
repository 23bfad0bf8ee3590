# shellcheck shell=bash
# A benchmark sources this from the repository's root, and works in $WORK, which is removed afterwards.
set -euo pipefail
export LC_ALL=C BUILD=${BUILD:-$PWD/build}
export PATH=$BUILD:$BUILD/tests/bench:$PATH
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

# best RUNS COMMAND...: the shortest wall time of a whole process in microseconds, and its peak memory in KiB.
best() {
    measure "$1" "$(type -P "$2")" "${@:3}"
}

# row WORK OURS PEER THEIRS TARGET DIVISOR UNIT: the target may be `none`.
row() {
    awk -v work="$1" -v ours="$2" -v peer="$3" -v theirs="$4" -v target="$5" -v divisor="$6" -v unit="$7" 'BEGIN {
        if (ours == "" || theirs == "") exit 1
        printf "%s: %.1f %s; %s: %.1f %s; ratio %.3f", work, ours / divisor, unit, peer, theirs / divisor, unit, ours / theirs
        print target == "none" ? "" : " (target " target ": " (ours / theirs <= target ? "met" : "MISSED") ")" }'
}

# ratio WORK OURS PEER THEIRS TARGET [MEMORY_TARGET]: of two results of `best`, or of two bare times.
ratio() {
    row "$1" "${2% *}" "$3" "${4% *}" "$5" 1000 ms
    [[ $2 != *' '* || $4 != *' '* ]] || row "    peak memory" "${2#* }" "$3" "${4#* }" "${6:-none}" 1024 MiB
}
