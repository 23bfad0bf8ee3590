# shellcheck shell=bash
# A benchmark sources this from the repository's root, and works in $WORK, which is removed afterwards.
set -euo pipefail
export LC_ALL=C BUILD=${BUILD:-$PWD/build}
export PATH=$BUILD:$BUILD/tests/bench:$PATH
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

# row WORK OURS PEER THEIRS TARGET DIVISOR UNIT: the target may be `none`.
row() {
    awk -v work="$1" -v ours="$2" -v peer="$3" -v theirs="$4" -v target="$5" -v divisor="$6" -v unit="$7" 'BEGIN {
        if (ours == "" || theirs == "") exit 1
        printf "%s: %.1f %s; %s: %.1f %s; ratio %.3f", work, ours / divisor, unit, peer, theirs / divisor, unit, ours / theirs
        print target == "none" ? "" : " (target " target ": " (ours / theirs <= target ? "met" : "MISSED") ")" }'
}

# ratio WORK OURS PEER THEIRS TARGET [MEMORY_TARGET]: of two results of `measure`, or of two bare times.
ratio() {
    row "$1" "${2% *}" "$3" "${4% *}" "$5" 1000 ms
    [[ $2 != *' '* || $4 != *' '* ]] || row "    peak memory" "${2#* }" "$3" "${4#* }" "${6:-none}" 1024 MiB
}

# versus RUNS WORK PEER 'TARGET [MEMORY_TARGET]' COMMAND... -- PEER_COMMAND...: the median of paired runs.
# If OLD names another build's folder, the command is also paired with itself in that build.
versus() {
    local results words=("${@:5}") count=0
    results=$(measure "$1" "${words[@]}")
    # shellcheck disable=SC2086 # one or two targets
    ratio "$2" "${results%$'\n'*}" "$3" "${results#*$'\n'}" $4
    while [ "${words[count]}" != -- ]; do count=$((count + 1)); done
    against_old "$1" "$2" "${words[@]:0:count}"
}

# against_old RUNS WORK COMMAND...
against_old() {
    local results ours=("$BUILD/$3") old=("${OLD:-}/$3")
    [ -n "${OLD:-}" ] || return 0
    [ "$3" = scenetool ] || ours=(env "PATH=$PATH" "$3") old=(env "PATH=$OLD:$PATH" "$3")
    results=$(measure "$1" "${ours[@]}" "${@:4}" -- "${old[@]}" "${@:4}")
    ratio "    $2" "${results%$'\n'*}" "the old build" "${results#*$'\n'}" 1.1 1.1
}
