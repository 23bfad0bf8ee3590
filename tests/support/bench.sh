# shellcheck shell=bash
# A benchmark sources this from the repository's root, and works in $WORK, which is removed afterwards.
set -euo pipefail
export LC_ALL=C BUILD=${BUILD:-$PWD/build}
export PATH=$BUILD:$BUILD/tests/bench:$PATH
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

# best RUNS COMMAND...: the shortest wall time of a whole process, in microseconds. It may exit 0 or 1.
best() {
    local runs=$1 shortest='' start taken
    shift
    while ((runs--)); do
        start=${EPOCHREALTIME/./}
        "$@" >/dev/null 2>&1 || [ $? -eq 1 ] || { echo "failed: $*" >&2 && exit 1; }
        taken=$((${EPOCHREALTIME/./} - start))
        if [ -z "$shortest" ] || ((taken < shortest)); then shortest=$taken; fi
    done
    echo "$shortest"
}

# ratio WORK OURS PEER THEIRS TARGET: prints one row. The times are in microseconds.
ratio() {
    awk -v work="$1" -v ours="$2" -v peer="$3" -v theirs="$4" -v target="$5" 'BEGIN {
        printf "%s: %.1f ms; %s: %.1f ms; ratio %.3f (target %s: %s)\n", work, ours / 1000, peer, theirs / 1000,
            ours / theirs, target, ours / theirs <= target ? "met" : "MISSED" }'
}
